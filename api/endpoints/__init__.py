"""HTTP endpoints outside GraphQL and REST."""
