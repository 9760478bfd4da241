"""Readers and writers for the import and export file formats."""
