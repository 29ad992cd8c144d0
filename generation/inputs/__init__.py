"""The files that a study names, read into questions and raw tables."""
