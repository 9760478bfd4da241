"""Reads and writes API key rows."""

from operator import attrgetter

from models.domain import timestamps
from models.storage.table_gateway import API_KEYS
from models.storage.transaction import Transaction
from models.tables import ApiKey


def is_expired(key: ApiKey) -> bool:
    return key.expires_at is not None and key.expires_at <= timestamps.now()


def is_active(key: ApiKey) -> bool:
    return key.revoked_at is None and not is_expired(key)


def find_key(tx: Transaction, **filters: str | int) -> ApiKey | None:
    """Return the key that matches `filters`. The writes of a group commit share one query."""
    cached_keys: dict[object, ApiKey | None] = tx.cache.setdefault(ApiKey, {})
    cache_key = tuple(filters.items())
    if cache_key not in cached_keys:
        cached_keys[cache_key] = API_KEYS.find(tx, **filters)
    return cached_keys[cache_key]


def list_unrevoked_keys(tx: Transaction, project_id: int) -> list[ApiKey]:
    """Return the project's active and expired keys, oldest first."""
    keys = [key for key in API_KEYS.find_all(tx, project_id=project_id) if key.revoked_at is None]
    return sorted(keys, key=attrgetter("created_at", "id"))


def save_key(tx: Transaction, before: ApiKey | None, after: ApiKey) -> None:
    """Insert or update the key, and invalidate the cache of `find_key`."""
    API_KEYS.save(tx, before, after)
    tx.cache.pop(ApiKey, None)
