"""Durable, resumable tasks, for work that is too long for one transaction."""
