"""The Strawberry schema. `make schema` prints it to schema.graphql."""

from strawberry.schema.config import StrawberryConfig

from api.graphql.execution.schema import FastPathSchema
from api.graphql.mutations import Mutation
from api.graphql.query import Query
from api.graphql.scalars import SCALARS

schema = FastPathSchema(Query, Mutation, config=StrawberryConfig(scalar_map=SCALARS))

if __name__ == "__main__":
    print(schema.as_str())
