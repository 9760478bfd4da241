"""Output fields bind to domain attributes by name, which mypy cannot check."""

import graphql

from api.graphql.schema import schema
from models.domain.dimensions import Dimension

SCHEMA = graphql.build_schema(schema.as_str())
REQUIRED_ARGUMENTS = {
    "groups": f"(by: [{' '.join(dimension.name for dimension in Dimension)}])",
    "byMetadata": '(key: "plan")',
    "segments": "(by: WORKLOAD)",
}
CONTEXT = {
    "subjectId": "subject",
    "capability": "summarise",
    "channel": "TEXT",
    "surface": "APP",
    "locale": "en-US",
    "brand": "brand",
    "model": "a",
    "promptFingerprint": "prompts",
    "conversationId": "conversation",
    "traceId": "trace",
    "metadata": [{"key": "plan", "value": "pro"}],
    "overriddenPromptIds": ["prompt"],
}


def build_full_selection(output_type, ancestors=()):
    """Return a selection of every field, following a recursive field once."""
    named_type = graphql.get_named_type(output_type)
    if graphql.is_leaf_type(named_type):
        return ""
    selections = [
        name
        + REQUIRED_ARGUMENTS.get(name, "")
        + build_full_selection(field.type, (*ancestors, field))
        for name, field in named_type.fields.items()
        if not any(field is ancestor for ancestor in ancestors)
    ]
    return f"{{ __typename {' '.join(selections)} }}"


def iter_populated_fields(value):
    if isinstance(value, list):
        for item in value:
            yield from iter_populated_fields(item)
    elif isinstance(value, dict) and "__typename" in value:
        for name, child in value.items():
            if child not in (None, []) and name != "__typename":
                yield f"{value['__typename']}.{name}"
                yield from iter_populated_fields(child)


def iter_comparison_items():
    """Yield ratings whose locale mix and brand differ between two models, and a judge's."""
    for model, main_locale in (("c", "en"), ("d", "de")):
        for index in range(40):
            locale = main_locale if index < 32 else {"en": "de", "de": "en"}[main_locale]
            rating = {
                "turnId": f"{model}-{index}",
                "like": index % (3 if model == "c" else 5) > 0,
                "context": {"model": model, "locale": locale, "brand": model},
            }
            yield {"feedback": rating | {"creatorUniqueId": f"{model}-rater-{index}"}}
            yield {"feedback": rating | {"creatorUniqueId": "judge", "creatorType": "AGENT"}}


def test_every_output_field_returns_a_value(api):
    populated_fields = set()

    def execute_root_field(name, arguments="", **variables):
        root = SCHEMA.query_type if name in SCHEMA.query_type.fields else SCHEMA.mutation_type
        field = root.fields[name]
        definitions = " ".join(f"${key}: {field.args[key].type}" for key in variables)
        arguments += " ".join(f"{key}: ${key}" for key in variables)
        document = (
            f"{root.name.lower()} {definitions and f'({definitions})'}"
            f" {{ {name} {arguments and f'({arguments})'} {build_full_selection(field.type)} }}"
        )
        result = api.execute_query(document, **variables)[name]
        populated_fields.update(iter_populated_fields(result))
        return result

    url = "https://example.com/{subjectId}"
    execute_root_field(
        "updateProject",
        input={f"{name}UrlTemplate": url for name in ("subject", "replay", "trace")},
    )
    execute_root_field("mintTurn", input={"prompts": [{"id": "prompt", "version": "1"}]})
    ids = {"providerUniqueId": "provider", "clientUniqueId": "client"}
    # Each NUL character produces a warning.
    log = ids | {"output": "One. Two.", "templateKey": "template\0", "workloadKey": "target"}
    target = execute_root_field("recordRequestLog", input=log)["requestLog"]["workload"]
    source = execute_root_field("upsertWorkload", key="source")["workload"]
    execute_root_field("mergeWorkload", id=source["id"], into=target["id"])

    rater = {"turnId": "turn", "creatorUniqueId": "ada", "fingerprintId": "device"}
    content = {"question": "Why?", "answer": "One. Two.", "lookups": ["row"]}
    vote = {"rating": "DOWN", "reasons": ["other"], "note": "Note\0", "content": content}
    execute_root_field("submitVote", input=rater | vote | {"context": CONTEXT})
    execute_root_field("submitFeedback", input=rater | ids | {"revisedOutput": "Three."})
    partial = {"focusSection": "Two", "focusRange": {"start": 5, "end": 8}, "sentiment": "DISLIKE"}
    execute_root_field("submitPartial", input=rater | partial | {"explanation": "Wrong\0"})
    answer = {"turnId": "turn", "content": content, "providerUniqueId": "provider\0"}
    execute_root_field("recordAnswer", input=answer)
    execute_root_field("recordAnswer", input={"turnId": " "})
    other_vote = {"turnId": "other\0", "rating": "UP", "context": {"model": "b"}}
    execute_root_field("submitBatch", items=[{"vote": other_vote}, {"vote": {"turnId": "other"}}])

    api.submit_batch([*iter_comparison_items()])
    api.wait_for_rollups()
    execute_root_field("feedbacks")
    execute_root_field("report")
    execute_root_field("compare", a={"model": "a"}, b={"model": "b"})
    execute_root_field("compare", a={"model": "c"}, b={"model": "d"})

    execute_root_field("submitVote", input={"turnId": " ", "rating": "UP"})
    execute_root_field("deletePartial", id="unknown")
    execute_root_field("recordRequestLog", input={"workloadKey": "x" * 10_000})
    execute_root_field("upsertWorkload", key=" ")
    execute_root_field("updateProject", input={"timeZone": "unknown"})
    execute_root_field("eraseRater")
    execute_root_field("deleteFeedbacks")
    key = {"name": "Reader", "role": "VIEWER", "expiresAt": "2099-01-01"}
    execute_root_field("createApiKey", input=key)
    execute_root_field("revokeApiKey", id="unknown")

    expected_fields = {
        f"{named_type.name}.{name}"
        for named_type in SCHEMA.type_map.values()
        if graphql.is_object_type(named_type)
        and not graphql.is_introspection_type(named_type)
        and named_type not in (SCHEMA.query_type, SCHEMA.mutation_type)
        for name in named_type.fields
    }
    assert sorted(expected_fields ^ populated_fields) == []
