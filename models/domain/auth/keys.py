"""A project's keys and signing secret."""

import hashlib
import secrets

MIN_KEY_LENGTH = 24


def generate_public_key() -> str:
    return f"tn_pub_{secrets.token_hex(16)}"


def generate_private_key() -> str:
    return f"tn_priv_{secrets.token_hex(24)}"


def generate_signing_secret() -> str:
    return f"tn_sign_{secrets.token_hex(32)}"


def hash_key(key: str) -> str:
    """Return the key's SHA-256. Keys are long and random, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()
