"""Validation and normalization of submitted values."""
