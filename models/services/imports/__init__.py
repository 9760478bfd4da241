"""Idempotent import of submissions, CSV rows and archives."""
