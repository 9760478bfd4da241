"""Connection parameters and per-connection set-up for PostgreSQL."""

import re
from typing import Any

from psycopg import Connection, ProgrammingError
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Engine, event

from models.domain.errors import UnsupportedError
from models.storage.postgres_liveness import LivenessMonitor

_DEFAULT_PARAMETERS = {"connect_timeout": "2", "tcp_user_timeout": "5000", "keepalives_idle": "5"}
_CREDENTIALS = re.compile(r"^[^:/@]*:[^@?]*@")


def parse_connection_parameters(database_url: str) -> dict[str, Any]:
    """Return the libpq parameters of `database_url`, with defaults for those that it omits."""
    # Generated passwords often contain a slash, which libpq would take for the end of the host.
    location = _CREDENTIALS.sub(
        lambda match: match[0].replace("/", "%2F"), database_url.partition("://")[2]
    )
    try:
        parameters = conninfo_to_dict(f"postgresql://{location}")
    except ProgrammingError, UnicodeError:
        # libpq's message may quote the password.
        raise UnsupportedError(
            "THUMBNOTE_DATABASE_URL is not a valid libpq URL. Check the names of its parameters,"
            " and percent-encode special characters."
        ) from None
    if "," in str(parameters.get("host") or parameters.get("hostaddr")):
        # libpq's default is the first host that accepts a connection, even if it is a standby.
        parameters.setdefault("target_session_attrs", "read-write")
    return _DEFAULT_PARAMETERS | parameters | {"client_encoding": "utf8"}


def install_connection_hooks(engine: Engine) -> None:
    monitor = LivenessMonitor()

    @event.listens_for(engine, "do_connect")
    def open_connection(
        _dialect: object, _record: object, _arguments: object, parameters: dict[str, Any]
    ) -> Connection[Any]:
        connection = monitor.connect(**parameters, autocommit=True)
        if _is_behind_pooler(connection):
            # Prepared statements belong to a session, which may change with each transaction.
            connection.prepare_threshold = None
        return connection


def _is_behind_pooler(connection: Connection[Any]) -> bool:
    """Detect a pooler such as PgBouncer by the synthetic process id in its handshake."""
    row = connection.execute("SELECT pg_backend_pid()").fetchone()
    return row != (connection.info.backend_pid,)
