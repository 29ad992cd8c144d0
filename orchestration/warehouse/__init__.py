"""From the store to the published warehouse: raw tables, dbt, the fits and publishing."""
