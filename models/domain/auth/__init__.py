"""Principals, permissions, keys and tokens."""
