"""Request bodies are UTF-8 JSON objects."""

import pytest

from api.server.json_io import MalformedRequestError, parse_json_object


def test_byte_order_mark_is_ignored():
    assert parse_json_object('{"a": "é"}'.encode("utf-8-sig")) == {"a": "é"}


@pytest.mark.parametrize("body", [rb'{"a": "\ud83d"}', b'{"a": "\xed\xa0\xbd"}'])
def test_lone_surrogate_is_accepted(body):
    assert parse_json_object(body) == {"a": "\ud83d"}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_other_encodings_are_rejected(encoding):
    with pytest.raises(MalformedRequestError, match="not valid JSON"):
        parse_json_object('{"a": "é"}'.encode(encoding))
