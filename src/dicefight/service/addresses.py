"""Where the site is, for commands and bots, which have no request to go by."""

import ipaddress
from urllib.parse import urlsplit

from dicefight.service.community import Community
from dicefight.store import settings

_KEY = "site"


def remember(community: Community, url: str) -> None:
    with community.database.writing() as connection:
        settings.write(connection, _KEY, url.rstrip("/"))


def link(community: Community, path: str) -> str:
    """Gives the address of a page, or only its path if no server has run yet."""
    with community.database.reading() as connection:
        return f"{settings.read(connection, _KEY, '')}{path}"


def is_local(url: str) -> bool:
    """Whether a link works only on the computer that serves it."""
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
