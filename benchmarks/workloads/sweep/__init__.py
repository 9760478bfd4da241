"""Measures the latency of every feature through every interface, one request at a time."""
