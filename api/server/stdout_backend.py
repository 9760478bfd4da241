"""The backend for THUMBNOTE_DATABASE_URL=none: it writes each vote to standard output."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hmac import compare_digest
from threading import Lock
from typing import Any, NoReturn

from api.server.backend import READ_THREADS, Backend, UseCase
from api.server.rate_limiter import RateLimiter
from api.server.vote_serializer import serialize_vote
from api.settings import Settings
from models.domain.auth.permissions import Role
from models.domain.auth.principal import Principal
from models.domain.commands import SubmitVote
from models.domain.enums import CredentialType
from models.domain.errors import UnauthenticatedError, UnavailableError
from models.domain.reasons import DEFAULT_REASONS, Reason
from models.domain.validation.validator import InputValidator
from models.services.feedback.results import MutationResult
from models.storage.background_pacer import BackgroundPacer
from models.storage.engines import build_database_required_error
from models.storage.table_gateway import PROJECTS
from models.storage.transaction import Transaction


class StdoutBackend(Backend):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.pacer = BackgroundPacer()
        self.rate_limiter = RateLimiter(settings.max_writes_per_minute)
        self.thread_pool = ThreadPoolExecutor(READ_THREADS, "stdout")
        self._output_lock = Lock()

    async def authenticate_credential(self, credential: str) -> Principal:
        for credential_type, role, key in (
            (CredentialType.PUBLIC_KEY, Role.PUBLIC, self.settings.public_key),
            (CredentialType.API_KEY, Role.ADMIN, self.settings.private_key),
        ):
            if key and compare_digest(credential.encode(), key.encode()):
                return Principal(0, credential_type, role, key)
        raise UnauthenticatedError("The key is not valid. Without a database there are no tokens.")

    def open_snapshot(self) -> NoReturn:
        raise build_database_required_error()

    def write(
        self, principal: Principal, use_case: UseCase[..., Any], *args: Any, **kwargs: Any
    ) -> Awaitable[Any]:
        """Handle a SubmitVote command. Use cases need a transaction, so none is run."""
        match args:
            case [SubmitVote() as vote]:
                # In a thread, so that a full pipe does not block the event loop.
                return self.run_in_thread(partial(self._write_vote, principal, vote))
            case _:
                raise build_database_required_error()

    def list_reasons(
        self, principal: Principal, get_snapshot: Callable[[], Transaction]
    ) -> Sequence[Reason]:
        return DEFAULT_REASONS

    async def check_health(self) -> None:
        """Succeed always: only a write can detect a closed standard output."""

    def translate_outage(self, error: BaseException) -> None:
        return None

    def close(self) -> None:
        self.thread_pool.shutdown()

    def _write_vote(self, principal: Principal, vote: SubmitVote) -> MutationResult:
        validator = InputValidator(self.settings)
        line = serialize_vote(validator, principal, vote)
        try:
            with self._output_lock:
                sys.stdout.write(line)
                sys.stdout.flush()
        except OSError:
            raise UnavailableError("The vote could not be written to standard output.") from None
        return MutationResult(principal, PROJECTS.new(), None, validator.warnings)
