"""Finds the answers and pairs behind a number."""
