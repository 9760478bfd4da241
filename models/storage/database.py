"""Opens transactions, and translates database outages into UnavailableError."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection, exc

from models.domain.errors import UnavailableError
from models.domain.limits import Limits
from models.storage.compaction import compact_if_requested
from models.storage.engines import create_engine_config
from models.storage.transaction import Transaction
from models.storage.wal_checkpointer import Checkpointer

log = logging.getLogger("thumbnote")

# PostgreSQL localizes its messages, so match SQLSTATE codes.
_DISK_FULL = "53100"
_READ_ONLY_TRANSACTION = "25006"
_PROGRAM_LIMIT_CLASS = "54"


class Database:
    def __init__(self, url: str, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self._config = create_engine_config(url)
        self.engine = self._config.engine
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # Called after each commit, on the committing thread. They must not block or raise.
        self.commit_listeners: list[Callable[[Transaction], None]] = []
        driver = self.engine.dialect.loaded_dbapi
        self._outage_errors = (driver.OperationalError, driver.InterfaceError, exc.TimeoutError)
        self._driver_error = driver.Error
        # Writes keep their own connections: SQLite's page cache then stays valid, and PostgreSQL
        # does not reuse a plan that was cached under a read's planner settings.
        self._idle_write_connections: list[Connection] = []
        # SQLite has a single writer, and waiting on a lock is faster than its busy polling.
        self._write_lock = Lock() if self.is_sqlite else nullcontext()
        self._checkpointer = Checkpointer(self.engine) if self.is_sqlite else None

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """Open a read transaction, whose queries all see the same snapshot."""
        with self.translate_outages():
            connection = self._begin_transaction(None, self._config.begin_read_sql)
            try:
                yield Transaction(connection, self.limits, writable=False)
            finally:
                self._roll_back(connection)
                connection.close()

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Open a write transaction, which commits durably at the end of the block."""
        with self._write_lock, self.translate_outages(), self._translate_read_only_error():
            if self._checkpointer:
                self._checkpointer.prepare_write()
            connection = self._begin_transaction(
                self._pop_write_connection(), self._config.begin_write_sql
            )
            try:
                tx = Transaction(connection, self.limits, writable=True)
                yield tx
                tx.flush()
                connection.connection.cursor().execute("COMMIT")
            except BaseException:
                self._roll_back(connection)
                raise
            finally:
                self._idle_write_connections.append(connection)
        if self._checkpointer:
            self._checkpointer.notify_commit()
        for listener in self.commit_listeners:
            listener(tx)

    def check_health(self) -> None:
        """Raise UnavailableError if the database is unreachable or PostgreSQL is read-only."""
        sql = "PRAGMA schema_version" if self.is_sqlite else "SHOW transaction_read_only"
        with self.translate_outages():
            # A plain BEGIN inherits the server's access mode.
            connection = self._begin_transaction(None, "BEGIN")
            try:
                is_read_only = connection.exec_driver_sql(sql).scalar() == "on"
            finally:
                self._roll_back(connection)
                connection.close()
        if is_read_only:
            raise self._handle_read_only()

    def close(self) -> None:
        """Close all connections. The last process to close a SQLite file compacts it on request."""
        with self._write_lock:
            if self._checkpointer:
                self._checkpointer.close()
            self._close_idle_connections()
            if self.is_sqlite:
                compact_if_requested(Path(str(self.engine.url.database)))

    def translate_outage(self, error: BaseException) -> UnavailableError | None:
        """Return the UnavailableError for `error`, or None if it does not indicate an outage."""
        cause = _get_driver_error(error)
        if not isinstance(cause, self._outage_errors) or _is_statement_error(cause):
            return None
        reason = str(cause).partition("\n")[0]
        log.warning("The database failed: %s", reason)
        if "is full" in reason or get_sqlstate(cause) == _DISK_FULL:
            return UnavailableError("The database's disk is full. Try again when there is room.")
        if "disk I/O error" in reason:  # SQLite also reports a quota or file size limit this way.
            return UnavailableError("The database's disk is full or failing. Try again later.")
        return UnavailableError("The database is unavailable. Try again shortly.")

    @contextmanager
    def translate_outages(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if outage := self.translate_outage(error):
                raise outage from error
            raise

    @contextmanager
    def _translate_read_only_error(self) -> Iterator[None]:
        """Translate SQLSTATE 25006. Only for writes: in a read transaction it indicates a bug."""
        try:
            yield
        except Exception as error:
            if get_sqlstate(error) == _READ_ONLY_TRANSACTION:
                raise self._handle_read_only() from error
            raise

    def _handle_read_only(self) -> UnavailableError:
        log.warning("The database failed: it is read-only")
        # A session stays read-only, or connected to a standby, after a primary is available again.
        self._close_idle_connections()
        return UnavailableError("The database is unavailable for writes. Try again shortly.")

    def _begin_transaction(self, connection: Connection | None, begin_sql: str) -> Connection:
        """Begin on `connection` or a pooled one, and retry once on a new connection."""
        if connection is None or connection.invalidated:
            connection = self.engine.connect()
        with suppress(self._driver_error):
            return self._execute_begin(connection, begin_sql)
        return self._execute_begin(self.engine.connect(), begin_sql)

    def _execute_begin(self, connection: Connection, begin_sql: str) -> Connection:
        try:
            connection.connection.cursor().execute(begin_sql)
        except self._driver_error:
            connection.invalidate()
            connection.close()
            self._close_idle_connections()  # After a database restart, they are all broken.
            raise
        return connection

    def _roll_back(self, connection: Connection) -> None:
        try:
            if not connection.invalidated:
                connection.connection.rollback()
        except self._driver_error:
            connection.invalidate()

    def _pop_write_connection(self) -> Connection | None:
        try:
            return self._idle_write_connections.pop()
        except IndexError:
            return None

    def _close_idle_connections(self) -> None:
        while connection := self._pop_write_connection():
            connection.invalidate()
            connection.close()
        self.engine.dispose()


def _get_driver_error(error: BaseException) -> BaseException:
    return error.orig if isinstance(error, exc.DBAPIError) and error.orig else error


def get_sqlstate(error: BaseException) -> str:
    """Return PostgreSQL's error code, or an empty string for any other error."""
    return getattr(_get_driver_error(error), "sqlstate", None) or ""


def _is_statement_error(error: BaseException) -> bool:
    """Detect a faulty statement: drivers raise OperationalError for it, but no retry can help."""
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        return code & 0xFF == sqlite3.SQLITE_ERROR
    return get_sqlstate(error).startswith(_PROGRAM_LIMIT_CLASS)
