"""Validates a FeedbackFilter and translates it into SQL conditions.

A filter that compares the feedback column of the same name for equality needs no code here.
Any other filter needs an entry in `_CONDITION_BUILDERS`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_origin

from sqlalchemy import ColumnElement, between

from models.domain.analytics.scoring import BAND_RANGES
from models.domain.commands import FeedbackFilter
from models.domain.enums import ScoreBand
from models.domain.fields import FieldSpec, get_field_specs
from models.domain.reasons import pack_reasons
from models.domain.text.normalization import normalize_for_search
from models.domain.validation.validator import InputValidator
from models.services.search.judges import build_disagreement_condition
from models.storage.statements import Conditions, contains
from models.storage.table_gateway import FEEDBACK
from models.tables.feedback import HAS_MIXED_SCORE, HAS_PARTIALS

# These have the length limit of a note; other string filters have that of an identifier.
_FREE_TEXT_FILTERS = frozenset({"search", "explanation"})
# Listing plans the search, and merges the others with its other bounds on `created_at`.
_LISTING_FILTERS = frozenset({"search", "created_from", "created_to"})
_LEADING_INDEX_COLUMNS = frozenset(index.columns[0].name for index in FEEDBACK.table.indexes)


def _build_band_condition(band: ScoreBand) -> ColumnElement[bool]:
    if band == ScoreBand.MIXED:
        return FEEDBACK.build_index_condition(HAS_MIXED_SCORE)
    scores = BAND_RANGES[band]
    return between(FEEDBACK.c.score, scores[0], scores[-1])


_CONDITION_BUILDERS: dict[str, Callable[[Any], ColumnElement[bool]]] = {
    "sentiments": FEEDBACK.c.sentiment.in_,
    "credential_types": FEEDBACK.c.author.in_,
    "reason": lambda reason: contains(FEEDBACK.c.reasons, pack_reasons([reason])),
    "disagrees_with_judge": build_disagreement_condition,
    "band": _build_band_condition,
    "has_partials": lambda has_partials: (
        FEEDBACK.build_index_condition(HAS_PARTIALS)
        if has_partials
        else FEEDBACK.c.partial_count == 0
    ),
    "has_request_log": lambda has_log: (
        FEEDBACK.c.request_log_id.is_not(None) if has_log else FEEDBACK.c.request_log_id.is_(None)
    ),
    "explanation": lambda text: contains(FEEDBACK.c.explanation_folded, normalize_for_search(text)),
}


def validate_filter(
    validator: InputValidator, feedback_filter: FeedbackFilter | None
) -> FeedbackFilter:
    """Return a normalized copy, in which blank strings and empty lists are None."""
    feedback_filter = feedback_filter or FeedbackFilter()
    cleaned_values = {
        spec.name: _clean_value(validator, spec, value)
        for spec, value in _list_active_filters(feedback_filter)
    }
    return replace(feedback_filter, **cleaned_values)


def build_filter_conditions(feedback_filter: FeedbackFilter) -> Conditions:
    """Return the conditions for a validated filter, except its search and time range."""
    return [
        _build_condition(spec.name, value)
        for spec, value in _list_active_filters(feedback_filter)
        if spec.name not in _LISTING_FILTERS
    ]


def get_filter_values(feedback_filter: FeedbackFilter) -> dict[str, Any]:
    """Return the values of the active filters by field name."""
    return {spec.name: value for spec, value in _list_active_filters(feedback_filter)}


def has_dedicated_index(feedback_filter: FeedbackFilter) -> bool:
    """Return whether an index finds the matches without scanning all of the project's records."""
    return (
        bool(feedback_filter.has_partials)
        or feedback_filter.disagrees_with_judge is not None
        or feedback_filter.band == ScoreBand.MIXED
        or any(
            spec.name in _LEADING_INDEX_COLUMNS for spec, _ in _list_active_filters(feedback_filter)
        )
    )


def _list_active_filters(feedback_filter: FeedbackFilter) -> list[tuple[FieldSpec, Any]]:
    filter_class: type = type(feedback_filter)
    return [
        (spec, value)
        for spec in get_field_specs(filter_class)
        if (value := getattr(feedback_filter, spec.name)) is not None
    ]


def _clean_value(validator: InputValidator, spec: FieldSpec, value: Any) -> Any:
    path = f"filter.{spec.name}"
    if spec.name in _FREE_TEXT_FILTERS:
        return validator.clean_note(value, path)
    if spec.value_type is str:
        return validator.clean_identifier(value, path)
    if get_origin(spec.value_type) is list:
        return sorted(set(value)) or None
    return value


def _build_condition(name: str, value: Any) -> ColumnElement[bool]:
    if builder := _CONDITION_BUILDERS.get(name):
        return builder(value)
    condition: ColumnElement[bool] = FEEDBACK.c[name] == value
    return condition
