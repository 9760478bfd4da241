"""Scopes, filters and paginated feedback lists."""
