"""The prompt set fingerprint. Clients also compute it, so the algorithm must not change."""

import hashlib
import json
from collections.abc import Iterable


def compute_prompt_fingerprint(versions: Iterable[tuple[str, str]]) -> str:
    compact_json = json.dumps(sorted(versions), separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(compact_json.encode()).hexdigest()[:16]
