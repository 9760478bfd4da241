"""The permissions of each role. Anything not listed is denied."""

from enum import StrEnum, auto


class Role(StrEnum):
    PUBLIC = "PUBLIC"  # The public key.
    RATER = "RATER"  # A token. Its claims confine every permission to one rater's feedback.
    WRITE_ONLY_RATER = "WRITE_ONLY_RATER"  # A token with the claim `writeOnly`.
    ADMIN = "ADMIN"
    REVIEWER = "REVIEWER"
    VIEWER = "VIEWER"
    INGEST = "INGEST"


class ApiKeyRole(StrEnum):
    """The members of Role that an API key can have."""

    ADMIN = "ADMIN"
    REVIEWER = "REVIEWER"
    VIEWER = "VIEWER"
    INGEST = "INGEST"


class Permission(StrEnum):
    REASONS_READ = auto()
    PROJECT_READ = auto()
    PROJECT_UPDATE = auto()
    API_KEY_MANAGE = auto()

    FEEDBACK_SUBMIT = auto()
    FEEDBACK_SUBMIT_BATCH = auto()
    FEEDBACK_EDIT = auto()  # Update or delete by id.
    FEEDBACK_OVERWRITE_PROTECTED = auto()  # Change rows that a token or an API key wrote.
    FEEDBACK_SET_CREATED_AT = auto()
    FEEDBACK_READ = auto()  # By id or turn. Without it, mutation results are redacted.
    FEEDBACK_READ_ALL = auto()  # Lists, heatmaps and links.
    FEEDBACK_EXPORT = auto()
    FEEDBACK_IMPORT = auto()
    FEEDBACK_DELETE_MANY = auto()  # By scope and filter.
    RATER_ERASE = auto()

    REPORT_READ = auto()
    ANSWER_RECORD = auto()
    REQUEST_LOG_RECORD = auto()
    WORKLOAD_READ = auto()
    WORKLOAD_MANAGE = auto()
    TOKEN_MINT = auto()
    INTEGRITY_CHECK = auto()
    CLIENT_LIMITS_BYPASS = auto()  # The rate and response limits for credentials in browsers.


_WRITE_FEEDBACK = frozenset(
    {Permission.REASONS_READ, Permission.FEEDBACK_SUBMIT, Permission.FEEDBACK_EDIT}
)
_WRITE_AS_RATER = _WRITE_FEEDBACK | {Permission.FEEDBACK_OVERWRITE_PROTECTED}
_READ_PROJECT = frozenset(
    {
        Permission.REASONS_READ,
        Permission.PROJECT_READ,
        Permission.FEEDBACK_READ,
        Permission.FEEDBACK_READ_ALL,
        Permission.FEEDBACK_EXPORT,
        Permission.REPORT_READ,
        Permission.WORKLOAD_READ,
        Permission.CLIENT_LIMITS_BYPASS,
    }
)

ROLE_PERMISSIONS: dict[Role, frozenset[Permission]] = {
    Role.PUBLIC: _WRITE_FEEDBACK | {Permission.REQUEST_LOG_RECORD},
    Role.RATER: _WRITE_AS_RATER | {Permission.FEEDBACK_READ},
    Role.WRITE_ONLY_RATER: _WRITE_AS_RATER,
    Role.ADMIN: frozenset(Permission),
    Role.REVIEWER: _READ_PROJECT,
    Role.VIEWER: _READ_PROJECT,
    Role.INGEST: frozenset(
        {
            Permission.REASONS_READ,
            Permission.FEEDBACK_SUBMIT,
            Permission.FEEDBACK_SUBMIT_BATCH,
            Permission.FEEDBACK_OVERWRITE_PROTECTED,
            Permission.FEEDBACK_SET_CREATED_AT,
            Permission.ANSWER_RECORD,
            Permission.REQUEST_LOG_RECORD,
            Permission.TOKEN_MINT,
            Permission.CLIENT_LIMITS_BYPASS,
        }
    ),
}
