"""The fast path runs, matches Strawberry's default executor, and bypasses no extension."""

import gc
import weakref
from enum import Enum

import pytest
import strawberry
from graphql import NoSchemaIntrospectionCustomRule
from strawberry.extensions import AddValidationRules, SchemaExtension
from strawberry.permission import BasePermission

from api.graphql.execution.executor import DOCUMENT_KEY, FastPathExecutor
from api.graphql.execution.schema import FastPathSchema
from models.domain.errors import InputError
from models.domain.limits import Limits


@strawberry.enum
class Colour(Enum):
    RED = "red"


@strawberry.type
class Leaf:
    number: int
    colour: Colour | None = None


@strawberry.type
class Branch:
    leaves: list[Leaf]
    first: Leaf | None = None

    @strawberry.field
    def size(self, extra: int = 0) -> int:
        return len(self.leaves) + extra


VALID_LEAF = Leaf(number=1, colour=Colour.RED)
LEAVES = {
    "good": [VALID_LEAF, Leaf(number=2)],
    "empty": [],
    "null item": [VALID_LEAF, None],
    "null field": [VALID_LEAF, Leaf(number=None)],
    "wrong type": [Leaf(number="many"), VALID_LEAF],
    "too large": [Leaf(number=2**31)],
}


@strawberry.type
class Query:
    @strawberry.field
    def leaves(self, kind: str) -> list[Leaf] | None:
        return LEAVES[kind]

    @strawberry.field
    def branches(self, kind: str) -> list[Branch | None]:
        leaves = LEAVES[kind]
        return [Branch(leaves=leaves, first=next(iter(leaves), None)), Branch(leaves=[VALID_LEAF])]


CUSTOM_SCHEMA, DEFAULT_SCHEMA = (
    FastPathSchema(Query),
    strawberry.Schema(Query),
)
SELECTIONS = [
    "leaves(kind: $kind) { colour n: number __typename }",
    "leaves(kind: $kind) { __typename }",
    "leaves(kind: $kind) { ... on Leaf { number } colour @skip(if: true) number }",
    "branches(kind: $kind) { leaves { number } first { colour number } }",
    "branches(kind: $kind) { first { number } size(extra: 1) leaves { __typename } }",
]


@pytest.mark.parametrize("kind", LEAVES)
@pytest.mark.parametrize("selection", SELECTIONS)
def test_results_match_default_executor_in_content_and_order(selection, kind):
    actual, expected = (
        schema.execute_sync(f"query($kind: String!) {{ {selection} }}", {"kind": kind})
        for schema in (CUSTOM_SCHEMA, DEFAULT_SCHEMA)
    )
    assert expected.data is not None
    assert repr(actual.data) == repr(expected.data)
    assert [e.formatted for e in actual.errors or []] == [
        e.formatted for e in expected.errors or []
    ]


def test_request_context_is_freed_without_garbage_collection():
    context = Leaf(number=0)
    context_ref = weakref.ref(context)
    gc.disable()
    try:
        assert CUSTOM_SCHEMA.execute_sync(
            '{ leaves(kind: "good") { number } }', context_value=context
        ).data
        del context
        assert context_ref() is None
    finally:
        gc.enable()


def execute_prepared(schema, text, document=None, **variables):
    document = document or schema.prepare_document(Limits(), text)
    return schema.execute_sync(text, variables, operation_extensions={DOCUMENT_KEY: document})


def spy_on_executor(monkeypatch, method_name):
    """Return a list that receives the positional arguments of each call to the method."""
    calls, method = [], getattr(FastPathExecutor, method_name)

    def record_call(self, *arguments, **options):
        calls.append(arguments)
        return method(self, *arguments, **options)

    monkeypatch.setattr(FastPathExecutor, method_name, record_call)
    return calls


def test_only_fields_with_resolvers_reach_graphql_core(monkeypatch):
    calls = spy_on_executor(monkeypatch, "execute_field")
    text = '{ branches(kind: "good") { size first { number } leaves { colour } } }'
    assert execute_prepared(CUSTOM_SCHEMA, text).errors is None
    assert [details[0].node.name.value for _, _, details, *_ in calls] == [
        "branches",
        "size",
        "size",
    ]


def test_list_without_resolvers_is_serialized_in_one_step(monkeypatch):
    calls = spy_on_executor(monkeypatch, "complete_object_value")
    result = execute_prepared(CUSTOM_SCHEMA, '{ leaves(kind: "good") { number } }')
    assert (result.data, calls) == ({"leaves": [{"number": 1}, {"number": 2}]}, [])


@pytest.mark.parametrize("selection", [text for text in SELECTIONS if "@" not in text])
def test_requests_for_one_document_share_its_plans(monkeypatch, selection):
    text = f"query($kind: String!) {{ {selection} }}"
    document = CUSTOM_SCHEMA.prepare_document(Limits(), text)
    calls = spy_on_executor(monkeypatch, "_build_plan")
    execute_prepared(CUSTOM_SCHEMA, text, document, kind="good")
    assert len(calls) == len(document.plans) > 0
    calls.clear()
    for kind in LEAVES:
        actual = execute_prepared(CUSTOM_SCHEMA, text, document, kind=kind)
        assert repr(actual.data) == repr(DEFAULT_SCHEMA.execute_sync(text, {"kind": kind}).data)
    assert calls == []


def test_directive_variables_apply_per_request():
    text = 'query($skip: Boolean!) { leaves(kind: "good") { number colour @skip(if: $skip) } }'
    document = CUSTOM_SCHEMA.prepare_document(Limits(), text)
    assert [
        list(execute_prepared(CUSTOM_SCHEMA, text, document, skip=skip).data["leaves"][0])
        for skip in (True, False)
    ] == [["number"], ["number", "colour"]]


def test_resolve_extension_sees_every_field():
    paths = []

    class PathRecorder(SchemaExtension):
        def resolve(self, resolve_next, root, info, *arguments, **options):
            paths.append(".".join(map(str, info.path.as_list())))
            return resolve_next(root, info, *arguments, **options)

    text = '{ leaves(kind: "good") { number } branches(kind: "empty") { first { __typename } } }'
    result = execute_prepared(FastPathSchema(Query, extensions=[PathRecorder]), text)
    assert result.data == DEFAULT_SCHEMA.execute_sync(text).data
    assert paths == [
        "leaves",
        "leaves.0.number",
        "leaves.1.number",
        "branches",
        "branches.0.first",
        "branches.1.first",
    ]


def test_validation_extension_applies_to_prepared_document():
    text = "{ __schema { queryType { name } } }"
    schema = FastPathSchema(
        Query, extensions=[lambda: AddValidationRules([NoSchemaIntrospectionCustomRule])]
    )
    assert execute_prepared(CUSTOM_SCHEMA, text).errors is None
    assert "introspection has been disabled" in execute_prepared(schema, text).errors[0].message


def test_reparsed_document_does_not_use_shared_plans():
    schema = FastPathSchema(Query, extensions=[SchemaExtension])
    text = '{ leaves(kind: "good") { number } }'
    document = schema.prepare_document(Limits(), text)
    assert execute_prepared(schema, text, document).data["leaves"]
    assert document.plans == {}


def test_field_permission_applies_to_field_without_resolver():
    class DenyAll(BasePermission):
        message = "Denied."

        def has_permission(self, source, info, **arguments):
            return False

    @strawberry.type
    class Account:
        secret: str | None = strawberry.field(permission_classes=[DenyAll])

    @strawberry.type
    class AccountQuery:
        @strawberry.field
        def accounts(self) -> list[Account]:
            return [Account(secret="value")]

    result = execute_prepared(FastPathSchema(AccountQuery), "{ accounts { secret } }")
    assert (result.data, result.errors[0].message) == ({"accounts": [{"secret": None}]}, "Denied.")


def test_batch_is_recognized_by_argument_type():
    @strawberry.input
    class Submission:
        number: int

    @strawberry.type
    class BatchQuery:
        @strawberry.field
        def count(self, items: list[int], entries: list[Submission]) -> int:
            return len(items) + len(entries)

    text = "query($a: [Int!]!, $b: [Submission!]!) { count(items: $a, entries: $b) }"
    usage = FastPathSchema(BatchQuery).prepare_document(Limits(), text).variable_usage
    usage.check_values({"a": [0] * 1001, "b": [{}] * 1000}, Limits())
    with pytest.raises(InputError, match="limit of 1,000"):
        usage.check_values({"a": [], "b": [{}] * 1001}, Limits())
