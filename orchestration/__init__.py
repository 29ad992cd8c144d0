"""The Dagster graph, the store and the `asch` command."""
