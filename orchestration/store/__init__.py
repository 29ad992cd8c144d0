"""The store: every call of a study, kept for good."""
