"""Adapters that install, seed, start and query each system under test."""
