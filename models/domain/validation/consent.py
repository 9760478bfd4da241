"""The content rule: an embedded answer may quote its host's data, so storing it needs consent."""

from models.domain.enums import Surface
from models.domain.errors import ErrorCode, FieldRef, InputError, WarningCode
from models.domain.validation.submissions import ValidatedSubmission
from models.domain.validation.validator import InputValidator


def enforce_content_consent(
    validator: InputValidator,
    submission: ValidatedSubmission,
    stored_surface: Surface | None,
    stored_consent: bool,
) -> None:
    """Without consent, drop an EMBED's texts and reject its passage or correction."""
    is_embedded = Surface.EMBED in (submission.attributes.get("surface"), stored_surface)
    if not is_embedded or submission.has_consent or stored_consent:
        return
    if submission.passage:
        raise _build_content_error("focus_section")
    if "revised_output" in submission.texts:
        raise _build_content_error("revised_output")
    if submission.texts:
        submission.texts.clear()
        message = (
            t"The question, answer and lookups of an EMBED are kept only with"
            t" {FieldRef('include_content')}."
        )
        validator.add_warning(WarningCode.CONTENT_DROPPED, message)


def _build_content_error(path: str) -> InputError:
    message = (
        t"{FieldRef(path)} quotes the answer, which an EMBED may send only with"
        t" {FieldRef('include_content')}."
    )
    return InputError(ErrorCode.CONTENT_NOT_ALLOWED, message, path)
