"""Record ids."""

import secrets

from models.domain.timestamps import now


def generate_id() -> str:
    """Return a timestamp prefix, for sequential index inserts, and 72 unguessable random bits."""
    return f"{now():014x}{secrets.token_hex(9)}"
