"""Rejects a blank id in an export's selection. Ignoring it would export everyone's data."""

from models.domain.commands import FeedbackFilter, Scope
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.fields import get_field_specs
from models.domain.validation.validator import InputValidator

ID_FILTERS = [spec.name for spec in get_field_specs(FeedbackFilter) if spec.name.endswith("_id")]


def reject_blank_ids(
    validator: InputValidator, scope: Scope, feedback_filter: FeedbackFilter
) -> None:
    """Raise InputError for a blank id filter, or a blank metadata value, which can be an id."""
    blank_paths = [
        f"filter.{name}"
        for name in ID_FILTERS
        if (value := getattr(feedback_filter, name)) is not None
        and validator.clean_identifier(value, f"filter.{name}") is None
    ]
    if not all(
        validator.clean_metadata([entry], "scope.metadata") for entry in scope.metadata or ()
    ):
        blank_paths.append("scope.metadata")
    if blank_paths:
        message = t"{FieldRef(blank_paths[0])} is empty. Give it a value, or leave it out."
        raise InputError(ErrorCode.REQUIRED, message, blank_paths[0])
