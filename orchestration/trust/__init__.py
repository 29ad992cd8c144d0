"""A study may come from someone else: what it needs consent for, and which of its files to believe."""
