"""Headers on every response."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"no-referrer"),  # a seat's link is its secret
    (b"x-content-type-options", b"nosniff"),
]


class SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caching = b"no-cache" if scope.get("path", "").startswith("/static/") else b"no-store"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = [header for header in message.get("headers", ()) if header[0] != b"cache-control"]
                message["headers"] = [*own, *_HEADERS, (b"cache-control", caching)]
            await send(message)

        await self._app(scope, receive, send_with_headers)
