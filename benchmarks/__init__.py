"""Timings and long statistical checks. `python -m benchmarks` runs them all."""
