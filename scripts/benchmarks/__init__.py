"""The rows of `scripts/benchmark.py`, in groups."""
