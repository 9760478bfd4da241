"""Reads the credential from a request and resolves it to a principal."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from starlette.datastructures import Headers

from models.domain.auth import tokens
from models.domain.auth.principal import Principal
from models.domain.errors import UnauthenticatedError
from models.domain.limits import Limits
from models.services.auth import authorization
from models.storage.transaction import Transaction
from models.tables import Project

MAX_CACHE_SIZE = 4096


class TransactionRunner(Protocol):
    def __call__[T](self, work: Callable[[Transaction], T], /) -> Awaitable[T]: ...


def get_credential(headers: Headers) -> str:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    bearer = value.strip() if scheme.lower() == "bearer" else ""
    if credential := bearer or headers.get("x-api-key", "").strip():
        return credential
    raise UnauthenticatedError("Send a key or token as `Authorization: Bearer` or `X-API-Key`.")


class Authenticator:
    """Caches successful lookups. A stale entry is safe: each transaction verifies the secret."""

    def __init__(
        self, read: TransactionRunner, limits: Limits, max_cache_size: int = MAX_CACHE_SIZE
    ) -> None:
        self._read = read
        self._limits = limits
        self._max_cache_size = max_cache_size
        self._principals_by_key: dict[str, Principal] = {}
        self._projects_by_issuer: dict[str, Project] = {}

    async def authenticate_credential(self, credential: str) -> Principal:
        if principal := self._principals_by_key.get(credential):
            return principal
        if issuer := tokens.read_unverified_issuer(credential):
            return await self._authenticate_token(issuer, credential)
        principal = await self._read(partial(authorization.authenticate_key, key=credential))
        self._store_entry(self._principals_by_key, credential, principal)
        return principal

    async def _authenticate_token(self, issuer: str, token: str) -> Principal:
        if project := self._projects_by_issuer.get(issuer):
            with suppress(UnauthenticatedError):  # The cached signing secret may be stale.
                return authorization.authenticate_token(project, token, self._limits)
        project = await self._read(partial(authorization.find_token_issuer, public_id=issuer))
        self._store_entry(self._projects_by_issuer, issuer, project)
        return authorization.authenticate_token(project, token, self._limits)

    def _store_entry[T](self, cache: dict[str, T], key: str, value: T) -> None:
        """Store the value, evicting in insertion order so that a hit needs no bookkeeping."""
        cache[key] = value
        if len(cache) > self._max_cache_size:
            del cache[next(iter(cache))]
