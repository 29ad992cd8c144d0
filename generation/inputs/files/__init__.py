"""The files that users bring: one table reader, and an importer for each kind of file."""
