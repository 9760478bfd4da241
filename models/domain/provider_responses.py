"""Extracts the answer and its ids from a model provider's response, streamed or not.

The input is whatever a client captured, so any part may be missing or of another type.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_SSE_DATA_PATTERN = re.compile(r"^data: ?(\{.*)", re.MULTILINE)
_JSON_SEPARATOR_PATTERN = re.compile(r"[\s,\[\]]*+(?=\{)")
_JSON_DECODER = json.JSONDecoder()
_REQUEST_ID_HEADERS = ("x-request-id", "request-id", "x-amzn-requestid")
_RESPONSE_ID_PATHS = (
    ("id",),
    ("responseId",),
    ("response", "id"),
    ("message", "id"),
    ("interaction", "id"),
)
_INTERACTION_CONTENT_TYPES = ("text", "image", "audio", "video", "document")

type _Chunk = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ProviderResponse:
    text: str | None
    id: str | None
    request_id: str | None


def parse_provider_response(body: object, headers: object) -> ProviderResponse:
    """Return the answer text and ids. Reasoning and tool calls are excluded: no rater saw them."""
    chunks = _parse_chunks(body)
    texts = (_join_strings(extract_texts(chunks)) for extract_texts in _TEXT_EXTRACTORS)
    return ProviderResponse(
        next(filter(None, texts), None),
        _find_string(chunks, _RESPONSE_ID_PATHS),
        _extract_request_id(headers) or _find_string(chunks, [("ResponseMetadata", "RequestId")]),
    )


def _parse_chunks(body: object) -> list[_Chunk]:
    """Return the body as one chunk, or one chunk per event if it is a stream."""
    if isinstance(body, str):
        body = _parse_json_sequence(body) or [
            _try_parse_json(data) for data in _SSE_DATA_PATTERN.findall(body)
        ]
    return _filter_objects(body if isinstance(body, list) else [body])


def _parse_json_sequence(text: str) -> list[object]:
    """Return the objects in JSON, newline-delimited JSON or arrays, up to the first invalid one."""
    values: list[object] = []
    offset = 0
    with suppress(ValueError, RecursionError):
        while separator := _JSON_SEPARATOR_PATTERN.match(text, offset):
            value, offset = _JSON_DECODER.raw_decode(text, separator.end())
            values.append(value)
    return values


def _extract_openai_chat_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        for choice in _select_first_alternative(chunk.get("choices")):
            content = _get_nested(choice, "message", "content") or _get_nested(
                choice, "delta", "content"
            )
            yield content
            yield from _extract_block_texts(content, "text")


def _extract_openai_responses_texts(chunks: list[_Chunk]) -> Iterator[object]:
    """Yield the final answer, or the commentary if the response has no other text."""
    # A stream may report an item's phase only in the event that completes the item.
    commentary_indexes = {
        chunk["output_index"]
        for chunk in chunks
        if _get_nested(chunk, "item", "phase") == "commentary"
        and isinstance(chunk.get("output_index"), int)
    }
    answer: list[object] = []
    commentary: list[object] = []
    for chunk in chunks:
        # A stream's last event repeats the text, nested one level deeper.
        for item in _filter_objects(chunk.get("output")):
            texts = commentary if item.get("phase") == "commentary" else answer
            texts.extend(_extract_block_texts(item.get("content"), "output_text"))
        if chunk.get("type") == "response.output_text.delta":
            index = chunk.get("output_index")
            is_commentary = isinstance(index, int) and index in commentary_indexes
            (commentary if is_commentary else answer).append(chunk.get("delta"))
    yield _join_strings(answer) or _join_strings(commentary)


def _extract_anthropic_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        yield from _extract_block_texts(chunk.get("content"), "text")
        yield from _extract_block_texts([chunk.get("content_block")], "text")
        yield from _extract_block_texts([chunk.get("delta")], "text_delta")


def _extract_gemini_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        for candidate in _select_first_alternative(chunk.get("candidates")):
            parts = _filter_objects(_get_nested(candidate, "content", "parts"))
            yield from (part.get("text") for part in parts if not part.get("thought"))


def _extract_gemini_interaction_texts(chunks: list[_Chunk]) -> Iterator[object]:
    """Yield the last run of text after the last user input, like the SDK's `output_text`."""
    texts: list[object] = []
    for step in reversed(_collect_interaction_steps(chunks)):
        step_type = step.get("type")
        if step_type == "user_input" or (texts and step_type not in ("model_output", "thought")):
            break
        if step_type == "model_output":
            for block in reversed(_filter_objects(step.get("content"))):
                if block.get("type") == "text":
                    texts.append(block.get("text"))
                elif texts:
                    return reversed(texts)
    return reversed(texts)


def _collect_interaction_steps(chunks: list[_Chunk]) -> list[_Chunk]:
    steps: list[_Chunk] = []
    streamed_steps: dict[int, _Chunk] = {}
    for chunk in chunks:
        steps += _filter_objects(chunk.get("steps"))
        if "outputs" in chunk:  # The API's earlier format has content blocks and no steps.
            steps.append({"type": "model_output", "content": chunk["outputs"]})
        index = chunk.get("index")
        if not isinstance(index, int):
            continue
        if chunk.get("event_type") == "step.start":
            streamed_steps[index] = {
                "type": _get_nested(chunk, "step", "type"),
                "content": _filter_objects(_get_nested(chunk, "step", "content")),
            }
        elif (
            chunk.get("event_type") == "step.delta"
            and _get_nested(chunk, "delta", "type") in _INTERACTION_CONTENT_TYPES
        ):
            step = streamed_steps.setdefault(index, {"type": "model_output", "content": []})
            step["content"].append(chunk["delta"])
    return steps or list(streamed_steps.values())


def _extract_bedrock_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        for block in _filter_objects(_get_nested(chunk, "output", "message", "content")):
            yield block.get("text")
            cited_blocks = _filter_objects(_get_nested(block, "citationsContent", "content"))
            yield from (cited_block.get("text") for cited_block in cited_blocks)
        for event in _filter_objects(chunk.get("stream")) or [chunk]:
            yield _get_nested(event, "contentBlockDelta", "delta", "text")


def _extract_cohere_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        yield from _extract_block_texts(_get_nested(chunk, "message", "content"), "text")
        yield _get_nested(chunk, "delta", "message", "content", "text")


def _extract_ollama_texts(chunks: list[_Chunk]) -> Iterator[object]:
    for chunk in chunks:
        if "done" in chunk:  # Other APIs use these keys too, for example in errors.
            yield _get_nested(chunk, "message", "content")
            yield chunk.get("response")


_TEXT_EXTRACTORS = (
    _extract_openai_chat_texts,
    _extract_openai_responses_texts,
    _extract_anthropic_texts,
    _extract_gemini_texts,
    _extract_gemini_interaction_texts,
    _extract_bedrock_texts,
    _extract_cohere_texts,
    _extract_ollama_texts,
)


def _join_strings(values: Iterable[object]) -> str:
    return "".join(value for value in values if isinstance(value, str))


def _find_string(chunks: list[_Chunk], paths: Sequence[tuple[str, ...]]) -> str | None:
    candidates = (_get_nested(chunk, *path) for chunk in chunks for path in paths)
    return next((value for value in candidates if value and isinstance(value, str)), None)


def _extract_request_id(headers: object) -> str | None:
    if not isinstance(headers, dict):
        return None
    headers_by_name = {name.lower(): value for name, value in headers.items()}
    for name in _REQUEST_ID_HEADERS:
        value = headers_by_name.get(name)
        if value and isinstance(value, list):  # Some HTTP libraries list every header's values.
            value = value[0]
        if value and isinstance(value, str):
            return value
    return None


def _select_first_alternative(alternatives: object) -> list[_Chunk]:
    return [item for item in _filter_objects(alternatives) if not item.get("index")][:1]


def _extract_block_texts(blocks: object, block_type: str) -> Iterator[object]:
    return (
        block.get("text") for block in _filter_objects(blocks) if block.get("type") == block_type
    )


def _filter_objects(items: object) -> list[_Chunk]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _get_nested(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _try_parse_json(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None
