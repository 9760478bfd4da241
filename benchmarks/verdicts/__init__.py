"""Seeded simulations of the comparison's error rates. Run `python -m benchmarks.verdicts`."""
