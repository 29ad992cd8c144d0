"""The dbt project that defines every metric SQL can state."""
