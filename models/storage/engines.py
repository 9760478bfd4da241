"""Parses the database URL, and configures connections and transactions for each dialect."""

import os
import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from models.domain.errors import UnsupportedError
from models.storage import full_text

LOCK_TIMEOUT_SECONDS = 30
NO_DATABASE = "none"
# On macOS, fsync leaves data in the drive's cache. Other systems ignore fullfsync.
SQLITE_DURABILITY_PRAGMAS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"

_POSTGRESQL_SCHEME = re.compile(r"postgres(?:ql)?(?:\+\w+)?://")
_ENGINE_OPTIONS: dict[str, Any] = {
    "isolation_level": "AUTOCOMMIT",  # Database issues BEGIN itself, to set the transaction mode.
    "hide_parameters": True,
    "pool_use_lifo": True,  # The most recently used connection has the warmest cache.
    "pool_size": 10,
    "max_overflow": 40,
}


@dataclass(frozen=True, slots=True)
class EngineConfig:
    engine: Engine
    begin_read_sql: str
    begin_write_sql: str


def build_database_required_error() -> UnsupportedError:
    return UnsupportedError(
        "This needs a database. With THUMBNOTE_DATABASE_URL=none, the server only writes votes"
        " to standard output."
    )


def parse_url(database_url: str) -> URL:
    """Return the parsed URL. For PostgreSQL it holds only the dialect, as libpq parses the rest."""
    if database_url == NO_DATABASE:
        raise build_database_required_error()
    if _POSTGRESQL_SCHEME.match(database_url):
        return URL.create("postgresql+psycopg")
    try:
        return make_url(database_url)
    except ArgumentError, ValueError:
        raise UnsupportedError("THUMBNOTE_DATABASE_URL is not a URL.") from None


def create_engine_config(database_url: str) -> EngineConfig:
    url = parse_url(database_url)
    if url.get_backend_name() == "sqlite":
        return _create_sqlite_config(url)
    if url.get_backend_name() == "postgresql":
        return _create_postgresql_config(url, database_url)
    raise UnsupportedError("THUMBNOTE_DATABASE_URL must start with sqlite:/// or postgresql://.")


def _create_sqlite_config(url: URL) -> EngineConfig:
    path = url.database
    if not path or path == ":memory:" or url != URL.create("sqlite", database=path):
        raise UnsupportedError(
            "SQLite needs a file and nothing else, as in sqlite:///thumbnote.db."
        )
    full_text.require_trigram_tokenizer()
    if not os.path.lexists(path):
        try:  # The file will hold signing secrets and users' text, so only its owner may read it.
            os.close(os.open(path, os.O_CREAT, 0o600))
        except OSError as error:
            raise UnsupportedError(
                f"Cannot create the database {path}: {error.strerror}."
            ) from None
    _register_sqlite_adapters()
    connect_args = {"timeout": LOCK_TIMEOUT_SECONDS, "cached_statements": 512}
    engine = create_engine(url, connect_args=connect_args, **_ENGINE_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure_connection(connection: sqlite3.Connection, _record: object) -> None:
        full_text.register_functions(connection)
        connection.executescript(
            f"""
            {SQLITE_DURABILITY_PRAGMAS}
            PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = ON;
            PRAGMA cache_size = -32768;
            PRAGMA wal_autocheckpoint = 0; -- Unsafe before SQLite 3.51.3: see wal_checkpointer.
            PRAGMA temp_store = MEMORY;
            PRAGMA journal_size_limit = 67108864;
            """
        )

    return EngineConfig(engine, begin_read_sql="BEGIN", begin_write_sql="BEGIN IMMEDIATE")


def _register_sqlite_adapters() -> None:
    """Register identity adapters for None and bool.

    Without them, sqlite3 probes each such parameter for the adaptation protocol, which is a
    quarter of the cost of inserting a record.
    """
    return_none: Callable[[Any], None] = {}.get  # Cheaper to call than a lambda.
    sqlite3.register_adapter(NoneType, return_none)
    sqlite3.register_adapter(bool, int)


def _create_postgresql_config(url: URL, database_url: str) -> EngineConfig:
    try:
        from models.storage import postgres_connection
    except ImportError:
        raise UnsupportedError("PostgreSQL needs the extra: install thumbnote[postgres].") from None
    parameters = postgres_connection.parse_connection_parameters(database_url)
    engine = create_engine(
        url.set(database=parameters.get("dbname")),
        connect_args=parameters,
        paramstyle="format",
        **_ENGINE_OPTIONS,
    )
    postgres_connection.install_connection_hooks(engine)
    return EngineConfig(
        engine,
        begin_read_sql="BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off",
        # The project row lock serializes writers, and each then sees all earlier commits.
        begin_write_sql=(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on;"
            # Writes only do index lookups, even with a plan that was cached for an empty table.
            " SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off;"
            " SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;"
            f" SET LOCAL lock_timeout = '{LOCK_TIMEOUT_SECONDS}s';"
            f" SET LOCAL idle_in_transaction_session_timeout = '{LOCK_TIMEOUT_SECONDS}s'"
        ),
    )
