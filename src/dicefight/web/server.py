"""Running the site under uvicorn."""

import logging
import re
import socket
from collections.abc import Sequence
from types import FrameType

import uvicorn

from dicefight.core.errors import DicefightError
from dicefight.web.app import create_app
from dicefight.web.site import Site

_SECRET = re.compile(r"[\w-]{20,}")  # any token, wherever it stands, and even if it was cut short


class _WithoutSecrets(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        if isinstance(record.args, tuple):
            record.args = tuple(_SECRET.sub("…", a) if isinstance(a, str) else a for a in record.args)
        return True


class Server(uvicorn.Server):
    def __init__(self, site: Site, proxies: Sequence[str] = (), workers: int = 1) -> None:
        """Sets the server up. Only `proxies` are believed about a client's address, and about HTTPS."""
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            timeout_graceful_shutdown=3,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=list(proxies),
            workers=workers,  # on Windows, it must know that the socket is shared
        )
        super().__init__(config)
        self._site = site
        logging.getLogger("uvicorn.access").addFilter(_WithoutSecrets())

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.fights.community.watchers.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise DicefightError(f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
