"""Maintains the index behind the `search` filter. `models.services.search` queries it."""
