"""Workloads and templates."""
