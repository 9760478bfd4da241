"""Encodes a record's dimensions, metadata and common filter values as full-text tokens.

The index can then count the matches in a scope without reading their records. The tokens are
stored, so a change here needs a migration that rebuilds the index.
"""

import struct
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from hashlib import sha256

from models.domain.analytics.aggregates import DIMENSIONS
from models.domain.analytics.scoring import BAND_RANGES
from models.domain.enums import CreatorType
from models.domain.metadata import parse_metadata, serialize_metadata
from models.domain.reasons import unpack_reasons
from models.tables import Feedback

PROJECT_FACET = "project_id"
_PRIVATE_USE_PLANE = 0xF0000

# By FeedbackFilter or Scope field: the values that a record matches.
_FILTER_FACETS: dict[str, Callable[[Feedback], Iterable[object]]] = {
    "sentiments": lambda record: [record.sentiment],
    "creator_types": lambda record: [record.creator_type or CreatorType.UNKNOWN],
    "credential_types": lambda record: [record.author],
    "reason": lambda record: unpack_reasons(record.reasons),
    "has_partials": lambda record: [record.partial_count > 0],
    "band": lambda record: [
        band
        for band, scores in BAND_RANGES.items()
        if record.score is not None and record.score in scores
    ],
}
_FACET_NAMES = frozenset([*DIMENSIONS, *_FILTER_FACETS])

type FacetGroups = list[list[str]]  # A matching document has a token from each group.


def encode_record_facets(record: Feedback) -> str:
    """Return the record's tokens, separated by spaces."""
    facets = [(name, getattr(record, name)) for name in (PROJECT_FACET, *DIMENSIONS)]
    subtags = (record.locale or "").split("-")  # A scope of `de` includes `de-DE`.
    facets += [("locale", "-".join(subtags[:count])) for count in range(1, len(subtags))]
    facets += _list_metadata_facets(parse_metadata(record.metadata_json))
    for name, list_values in _FILTER_FACETS.items():
        facets += [(name, value) for value in list_values(record)]
    return " ".join([encode_facet(name, value) for name, value in facets if value is not None])


def encode_criteria(criteria: Mapping[str, object]) -> FacetGroups:
    """Return a group for each criterion that has a facet. A list allows any of its values."""
    return [
        [encode_facet(name, item) for item in (value if isinstance(value, list) else [value])]
        for name, value in criteria.items()
        if name in _FACET_NAMES
    ]


def encode_metadata(metadata: Mapping[str, str]) -> FacetGroups:
    """Return a group for each entry."""
    return [[encode_facet(*facet)] for facet in _list_metadata_facets(metadata)]


def _list_metadata_facets(metadata: Mapping[str, str]) -> list[tuple[str, object]]:
    return [("metadata", serialize_metadata({key: value})) for key, value in metadata.items()]


@lru_cache(maxsize=4096)
def encode_facet(name: str, value: object) -> str:
    """Return a 45-bit hash as three private-use characters, which are a single trigram."""
    digest = sha256(f"{name}={value}".encode()).digest()
    parts = struct.unpack_from(">3H", digest)
    return "".join(chr(_PRIVATE_USE_PLANE + (part >> 1)) for part in parts)
