"""What each `asch` command does. `cli` imports one only when it is called, so that the rest start quickly."""
