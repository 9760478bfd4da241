"""Scores, aggregates and statistics."""
