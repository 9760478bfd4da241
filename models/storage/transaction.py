"""The transaction object that use cases receive."""

import socket
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Executable, Row

from models.domain.limits import Limits
from models.storage.compaction import REQUEST_COMPACTION_SQL
from models.storage.statements import Statement, Values


class Transaction:
    def __init__(self, connection: Connection, limits: Limits, *, writable: bool) -> None:
        self.limits = limits
        self.writable = writable
        self.dialect = connection.dialect
        self.cache: dict[object, Any] = {}  # Values that stay valid until the transaction ends.
        self.notified_jobs: set[str] = set()
        self._write_count = 0
        self._connection = connection
        self._cursor = connection.connection.cursor()
        self._deferred_rows: dict[Statement, list[Sequence[Any]]] = {}
        self._deferred_tables: set[object] = set()
        self._deferred_keys: set[object] = set()

    def call_catching_error[T, E: Exception](
        self, error_type: type[E], operation: Callable[..., T], *arguments: Any
    ) -> T | E:
        """Return the result of `operation(self, *arguments)`, or the `error_type` that it raises.

        Use cases validate before they write, so they need no savepoint. An error that is raised
        after a write propagates and rolls back the transaction, so no partial change is committed.
        """
        write_count = self._write_count
        try:
            return operation(self, *arguments)
        except error_type as error:
            if self._write_count != write_count:
                raise
            return error

    def notify_job(self, name: str) -> None:
        """Wake the job type `name` after this transaction commits."""
        self.notified_jobs.add(name)

    def request_compaction(self) -> None:
        """Have the next clean stop remove the remains of deleted rows from the SQLite file.

        The request commits or rolls back with this transaction. It does nothing on PostgreSQL.
        """
        if self.dialect.name == "sqlite":
            self._cursor.execute(REQUEST_COMPACTION_SQL)

    def fetch_prepared(
        self, statement: Statement, values: Values, lookup_keys: Iterable[object] | None = None
    ) -> Sequence[Any]:
        """Return the statement's rows, after flushing any deferred inserts into its tables.

        `lookup_keys` skips that flush unless it shares a key with the `lookup_keys` of a deferred
        row. It must share a key with every deferred row that the statement could match.
        """
        if not self._deferred_tables.isdisjoint(statement.tables) and (
            lookup_keys is None or not self._deferred_keys.isdisjoint(lookup_keys)
        ):
            self.flush()
        self._cursor.execute(*statement.bind(self.dialect, values))
        return self._cursor.fetchall()

    def execute_prepared(self, statement: Statement, values: Values) -> None:
        self.flush()
        self._write_count += 1
        self._cursor.execute(*statement.bind(self.dialect, values))

    def execute_prepared_many(self, statement: Statement, rows: Sequence[Sequence[Any]]) -> None:
        """Execute the statement once for each row of positional parameters."""
        self.flush()
        self._write_count += len(rows)
        self._execute_many(statement, rows)

    def defer_insert(
        self, insert: Statement, row: Sequence[Any], lookup_keys: Iterable[object] = ()
    ) -> None:
        """Buffer an insert until the commit, or until a statement could observe it.

        Batching saves round trips to PostgreSQL, during which the project row is locked.
        """
        self._write_count += 1
        self._deferred_rows.setdefault(insert, []).append(row)
        self._deferred_tables |= insert.tables
        self._deferred_keys.update(lookup_keys)

    def flush(self) -> None:
        if self._deferred_rows:
            for insert, rows in self._deferred_rows.items():
                self._execute_many(insert, rows)
            self._deferred_rows.clear()
            self._deferred_tables.clear()
            self._deferred_keys.clear()

    def query(self, statement: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        """Return the rows of a SQLAlchemy statement. Use this outside the hot path."""
        self.flush()
        return self._connection.execute(statement).all()

    def execute(self, statement: Executable) -> None:
        self.flush()
        self._write_count += 1
        self._connection.execute(statement)

    def duplicate_socket(self) -> socket.socket:
        """Return a new handle on the PostgreSQL connection's socket, which the caller closes."""
        return socket.socket(fileno=socket.dup(self._connection.connection.fileno()))

    def _execute_many(self, statement: Statement, rows: Sequence[Sequence[Any]]) -> None:
        if len(rows) == 1:
            self._cursor.execute(statement.get_sql(self.dialect), rows[0])
        elif rows:
            self._cursor.executemany(statement.get_sql(self.dialect), rows)
