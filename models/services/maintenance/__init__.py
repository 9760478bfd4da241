"""Resumes the stored tasks of every feature."""
