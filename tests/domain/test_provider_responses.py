import json

import pytest

from models.domain.provider_responses import ProviderResponse, parse_provider_response


def make_text_block(text, block_type="text"):
    return {"type": block_type, "text": text}


def make_step(step_type, *texts):
    return {"type": step_type, "content": [make_text_block(text) for text in texts]}


def make_step_events(index, step_type, *texts):
    return [
        {"event_type": "step.start", "index": index, "step": {"type": step_type}},
        *({"event_type": "step.delta", "index": index, "delta": make_text_block(t)} for t in texts),
    ]


def make_message(phase, text):
    return {"type": "message", "phase": phase, "content": [make_text_block(text, "output_text")]}


def make_message_events(index, phase, text):
    item = make_message(phase, text)
    return [
        {"type": "response.output_text.delta", "output_index": index, "delta": text},
        {"type": "response.output_item.done", "output_index": index, "item": item},
    ]


STEPS = [
    make_step("model_output", "Earlier answer"),
    make_step("user_input", "Question"),
    make_step("model_output", "Searching"),
    {"type": "google_search_call"},
    make_step("model_output", "Hi"),
    {"type": "thought", "summary": [make_text_block("Hm")]},
    make_step("model_output", " there"),
]
BEDROCK_BLOCKS = [
    {"reasoningContent": {"reasoningText": {"text": "Hm"}}},
    {"text": "Hi"},
    {"citationsContent": {"content": [{"text": " there"}]}},
]
BEDROCK_EVENTS = [
    {"contentBlockDelta": {"contentBlockIndex": 0, "delta": delta}}
    for delta in ({"reasoningContent": {"text": "Hm"}}, {"text": "Hi"}, {"text": " there"})
]
COHERE_BLOCKS = [{"type": "thinking", "thinking": "Hm"}, make_text_block("Hi there")]
MESSAGES = [make_message("commentary", "Checking"), make_message("final_answer", "Hi there")]
BODIES = {
    "gemini interactions": {"id": "r", "steps": STEPS},
    "gemini interactions outputs": {"id": "r", "outputs": [make_text_block("Hi there")]},
    "bedrock": {"output": {"message": {"content": BEDROCK_BLOCKS}}},
    "bedrock stream object": {"stream": BEDROCK_EVENTS},
    "ollama chat": {"message": {"content": "Hi there", "thinking": "Hm"}, "done": True},
    "ollama generate": {"response": "Hi there", "thinking": "Hm", "done": True},
    "cohere": {"id": "r", "message": {"tool_plan": "Plan", "content": COHERE_BLOCKS}},
    "openai responses": {"id": "r", "output": MESSAGES},
    "openai commentary only": {"id": "r", "output": [make_message("commentary", "Hi there")]},
}
STREAMS = {
    "gemini": [
        {"responseId": "r", "candidates": [{"content": {"parts": [{"text": text}]}}]}
        for text in ("Hi", " there")
    ],
    "gemini interactions": [
        {"event_type": "interaction.created", "interaction": {"id": "r"}},
        *make_step_events(0, "model_output", "Searching"),
        *make_step_events(1, "function_call"),
        *make_step_events(2, "model_output", "Hi", " there"),
        {"event_type": "step.delta", "index": 2, "delta": {"type": "text_annotation_delta"}},
        {"event_type": "interaction.completed", "interaction": {"id": "r", "steps": STEPS}},
    ],
    "bedrock": BEDROCK_EVENTS,
    "ollama chat": [{"message": {"content": text}, "done": False} for text in ("Hi", " there")],
    "ollama generate": [{"response": text, "done": False} for text in ("Hi", " there")],
    "cohere": [
        {"type": "message-start", "id": "r", "delta": {"message": {"content": []}}},
        *(
            {"type": "content-delta", "delta": {"message": {"content": content}}}
            for content in ({"thinking": "Hm"}, {"text": "Hi"}, {"text": " there"})
        ),
    ],
    "openai responses": [
        {"type": "response.created", "response": {"id": "r"}},
        *make_message_events(0, "commentary", "Checking"),
        *make_message_events(1, "final_answer", "Hi there"),
        {"type": "response.completed", "response": {"id": "r", "output": MESSAGES}},
    ],
}
ENCODERS = {
    "list": list,
    "json array": lambda events: json.dumps(events, indent=2),
    "truncated array": lambda events: json.dumps(events)[:-1] + ', {"cand',
    "ndjson": lambda events: "\n".join(map(json.dumps, events)),
    "joined objects": lambda events: "\r\n".join(json.dumps(event, indent=2) for event in events),
    "joined arrays": lambda events: "\n".join(json.dumps([event]) for event in events),
    "sse": lambda events: "".join(f"event: e\ndata: {json.dumps(event)}\n\n" for event in events),
}


def make_expected_response(provider):
    has_id = not provider.startswith(("bedrock", "ollama"))
    return ProviderResponse("Hi there", "r" if has_id else None, None)


def generate_mutations(value):
    """Yield copies of `value` in which one node has another type."""
    yield from (None, 1, "x", [[]], {"x": {}})
    if isinstance(value, dict):
        for key, child in value.items():
            yield from ({**value, key: mutation} for mutation in generate_mutations(child))
    elif isinstance(value, list):
        for index, child in enumerate(value):
            for mutation in generate_mutations(child):
                yield [*value[:index], mutation, *value[index + 1 :]]


@pytest.mark.parametrize("provider", BODIES)
def test_body_yields_answer_and_id(provider):
    for body in (BODIES[provider], json.dumps(BODIES[provider])):
        assert parse_provider_response(body, None) == make_expected_response(provider)


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("provider", STREAMS)
def test_stream_yields_answer_and_id(provider, encoding):
    body = ENCODERS[encoding](STREAMS[provider])
    assert parse_provider_response(body, None) == make_expected_response(provider)


def test_bedrock_request_id_comes_from_header_or_response_metadata():
    body = {**BODIES["bedrock"], "ResponseMetadata": {"RequestId": "metadata"}}
    assert parse_provider_response(body, {"X-Amzn-RequestId": "header"}).request_id == "header"
    assert parse_provider_response(body, None).request_id == "metadata"


def test_interaction_without_output_after_user_input_has_no_answer():
    assert parse_provider_response({"steps": STEPS[:2]}, None).text is None


def test_values_of_unexpected_types_are_ignored():
    for body in (*BODIES.values(), *STREAMS.values()):
        for mutation in generate_mutations(body):
            assert isinstance(parse_provider_response(mutation, None).text, str | None)
