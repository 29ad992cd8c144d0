"""Judging pairs of answers, in both orders."""
