"""Use cases, one package for each feature. pyproject.toml fixes their import order."""
