"""Document limits, and every hook into Strawberry and graphql-core."""
