"""Builds a record's links to the product that gave the answer, from the project's templates."""

from collections.abc import Callable, Collection

from models.domain import url_templates
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.enums import Surface
from models.tables import Feedback, Project

# A link is useless without the id that it looks up.
_ID_PLACEHOLDERS = frozenset({"turnId", "traceId", "conversationId"})


class LinkBuilder:
    """Each method returns None without a template, a required value or permission to read."""

    def __init__(
        self,
        principal: Principal,
        project: Project,
        record: Feedback,
        load_question: Callable[[], str | None],
    ) -> None:
        self._can_read = principal.has_permission(Permission.FEEDBACK_READ_ALL)
        self._project = project
        self._record = record
        self._load_question = load_question

    def build_subject_url(self) -> str | None:
        """Return the subject's URL for APP feedback only: a host's subjects are not in the app."""
        if self._record.subject_id is None or self._record.surface != Surface.APP:
            return None
        return self._render_url(self._project.subject_url_template, _ID_PLACEHOLDERS)

    def build_replay_url(self) -> str | None:
        return self._render_url(self._project.replay_url_template, {*_ID_PLACEHOLDERS, "question"})

    def build_trace_url(self) -> str | None:
        return self._render_url(self._project.trace_url_template, url_templates.PLACEHOLDER_NAMES)

    def _render_url(self, template: str | None, required_names: Collection[str]) -> str | None:
        if template is None or not self._can_read:
            return None
        record, names = self._record, url_templates.list_placeholders(template)
        values = {
            "subjectId": record.subject_id,
            "question": self._load_question() if "question" in names else None,
            "capability": record.capability,
            "turnId": record.turn_id,
            "traceId": record.trace_id,
            "conversationId": record.conversation_id,
        }
        if any(name in required_names and not values[name] for name in names):
            return None
        return url_templates.render_url_template(template, values)
