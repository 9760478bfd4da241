"""Creates projects and rotates their keys. Only the command line can do so."""

from dataclasses import dataclass

from sqlalchemy import select, text

from models.domain import timestamps
from models.domain.auth import keys
from models.domain.errors import ErrorCode, InputError
from models.domain.ids import generate_id
from models.domain.reasons import DEFAULT_REASONS, ReasonCatalog
from models.domain.validation.validator import InputValidator
from models.services.auth.api_keys import set_private_key
from models.services.auth.authorization import load_project
from models.services.auth.key_repository import find_key
from models.storage.table_gateway import PROJECTS
from models.storage.transaction import Transaction
from models.tables import Project

DEFAULT_NAME = "default"
# Reserved for the project created as `default`, so that it can be found after it is renamed.
_DEFAULT_ID = 1


@dataclass(frozen=True, slots=True, repr=False)
class ProjectKeys:
    """`private_key` is stored hashed, so it is None unless it has just been generated."""

    id: str
    name: str
    public_key: str
    private_key: str | None
    signing_secret: str

    @classmethod
    def from_project(cls, project: Project, private_key: str | None = None) -> ProjectKeys:
        return cls(
            project.public_id, project.name, project.public_key, private_key, project.signing_secret
        )


def list_projects(tx: Transaction) -> list[Project]:
    return PROJECTS.build_rows(tx.query(select(PROJECTS.table).order_by(PROJECTS.c.id)))


def find_project(tx: Transaction, name_or_id: str | None) -> Project:
    """Return the project with this name or id; with None, the only project."""
    projects = list_projects(tx)
    # Ids take precedence, because a project can be renamed to another project's id.
    matching = [project for project in projects if name_or_id in (None, project.public_id)]
    matching = matching or [project for project in projects if project.name == name_or_id]
    if len(matching) == 1:
        return matching[0]
    names = ", ".join(repr(project.name) for project in projects)
    if not projects:
        message = "There is no project yet. Run `thumbnote project create NAME`."
    elif name_or_id is None:
        message = f"Choose a project with --project: {names}."
    else:
        message = f"No project is called {name_or_id!r}. There are: {names}."
    raise InputError(ErrorCode.NOT_FOUND, message, "project")


def create_project(
    tx: Transaction, name: str, public_key: str | None = None, private_key: str | None = None
) -> ProjectKeys:
    _lock_project_list(tx)
    private_key = private_key or keys.generate_private_key()
    name, used_ids = validate_project_name(tx, name), [project.id for project in list_projects(tx)]
    is_default = name == DEFAULT_NAME and _DEFAULT_ID not in used_ids
    project = PROJECTS.new(
        id=_DEFAULT_ID if is_default else max([_DEFAULT_ID, *used_ids]) + 1,
        public_id=generate_id(),
        name=name,
        reasons=ReasonCatalog(DEFAULT_REASONS).to_json(),
        public_key=public_key or keys.generate_public_key(),
        signing_secret=keys.generate_signing_secret(),
        created_at=timestamps.now(),
    )
    PROJECTS.insert(tx, project)
    set_private_key(tx, project.id, private_key)
    return ProjectKeys.from_project(project, private_key)


def ensure_default_project(
    tx: Transaction, public_key: str | None, private_key: str | None
) -> ProjectKeys | None:
    """Create the first project and return its keys, or apply the given keys to `default`."""
    _lock_project_list(tx)
    projects = list_projects(tx)
    if projects and not (public_key or private_key):
        return None
    api_key = find_key(tx, key_hash=keys.hash_key(private_key)) if private_key else None
    matching = (
        [
            project
            for project in projects
            if project.public_key == public_key or (api_key and api_key.project_id == project.id)
        ]
        or [project for project in projects if project.id == _DEFAULT_ID]
        or [project for project in projects if project.name == DEFAULT_NAME]
    )
    if not matching:
        return create_project(tx, DEFAULT_NAME, public_key, private_key)
    if len(matching) > 1:
        raise InputError(ErrorCode.CONFLICT, "The two keys belong to different projects.")
    replace_keys(tx, matching[0].id, public_key=public_key, private_key=private_key)
    return None


def replace_keys(
    tx: Transaction,
    project_id: int,
    *,
    public_key: str | None = None,
    private_key: str | None = None,
    signing_secret: str | None = None,
) -> ProjectKeys:
    project = load_project(tx, project_id)
    before = PROJECTS.copy(project)
    project.public_key = public_key or project.public_key
    project.signing_secret = signing_secret or project.signing_secret
    if private_key:
        set_private_key(tx, project.id, private_key)
    PROJECTS.save(tx, before, project)
    return ProjectKeys.from_project(project, private_key)


def validate_project_name(tx: Transaction, name: str | None) -> str:
    name = InputValidator(tx.limits).require_identifier(name, "name").strip()
    if PROJECTS.find(tx, name=name):
        raise InputError(ErrorCode.CONFLICT, f"A project called {name!r} exists already.", "name")
    return name


def _lock_project_list(tx: Transaction) -> None:
    if tx.dialect.name == "postgresql":  # SQLite has one writer at a time anyway.
        tx.query(text("SELECT pg_advisory_xact_lock(hashtext('thumbnote.projects'))"))
