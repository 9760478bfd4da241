"""Benchmarks of Thumbnote and its peers, for Linux. Run `python -m benchmarks --help`."""
