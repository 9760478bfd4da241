"""The workloads: each drives a system and returns its metrics."""
