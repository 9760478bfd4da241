"""Batch submission."""
