"""Timings. `python -m benchmarks` runs them all, and should have the machine to itself."""
