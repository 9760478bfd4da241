"""Paginated export of a project."""
