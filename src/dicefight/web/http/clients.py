"""Who is asking, as far as limits care."""

import ipaddress
from contextlib import suppress

from starlette.types import Scope


def address_of(scope: Scope) -> str:
    """Gives the client's address, for its limits. One household has a whole IPv6 network."""
    host: str = scope["client"][0] if scope.get("client") else ""
    with suppress(ValueError):
        if ":" in host and not (address := ipaddress.IPv6Address(host)).is_loopback:
            return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host


def is_this_machine(address: str) -> bool:
    return address in ("127.0.0.1", "::1")
