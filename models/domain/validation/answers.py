"""Validates a recorded answer."""

from dataclasses import dataclass
from typing import cast

from models.domain.auth.principal import Principal
from models.domain.commands import RecordAnswer
from models.domain.validation.submissions import (
    RecordAttributes,
    ValidatedSubmission,
    add_content,
    resolve_created_at,
)
from models.domain.validation.validator import InputValidator, drop_none_values


@dataclass(slots=True, kw_only=True)
class ValidatedAnswer(ValidatedSubmission):
    """Its `attributes` are Answer columns, and its `texts` AnswerText columns."""

    workload_key: str | None


def validate_answer(
    validator: InputValidator, principal: Principal, command: RecordAnswer
) -> ValidatedAnswer:
    clean = validator.clean_identifier
    attributes = validator.clean_context(command.context) | drop_none_values(
        {
            "turn_id": validator.require_identifier(command.turn_id, "turn_id"),
            "creator_unique_id": clean(command.creator_unique_id, "creator_unique_id"),
            "provider_unique_id": clean(command.provider_unique_id, "provider_unique_id"),
        }
    )
    answer = ValidatedAnswer(
        attributes=cast(RecordAttributes, attributes),
        has_consent=command.include_content,
        created_at=resolve_created_at(validator, principal, command.created_at),
        workload_key=clean(command.workload_key, "workload_key"),
    )
    add_content(validator, answer, command.content)
    answer.attributes.pop("question_hash", None)  # Only the lookup of feedback uses it.
    return answer
