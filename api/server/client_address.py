"""Identifies the client that per-address limits apply to."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from starlette.types import Scope

_MAX_ADDRESS_LENGTH = 64


def get_client_key(scope: Scope, trusted_proxies: str | None) -> str:
    """Return the client's IPv4 address, or its IPv6 /64 network, all of which it controls.

    If `trusted_proxies` is set, Uvicorn has already applied X-Forwarded-For. Otherwise a loopback
    peer is trusted for the last entry only: a proxy appends that one, and a client sets the rest.
    """
    peer = (scope.get("client") or ("",))[0]
    address = _parse_address(peer[:_MAX_ADDRESS_LENGTH])
    if trusted_proxies is None and address and address.is_loopback:
        for name, value in reversed(scope["headers"]):
            if name == b"x-forwarded-for":
                last_entry = value.rpartition(b",")[2].strip().decode("latin-1")
                address = _parse_address(last_entry[:_MAX_ADDRESS_LENGTH]) or address
                break
    return _format_key(address) if address else peer


@lru_cache(maxsize=4096)
def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an address, ignoring the port that some proxies append."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


@lru_cache(maxsize=4096)
def _format_key(address: IPv4Address | IPv6Address) -> str:
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))
