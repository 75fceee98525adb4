"""`dicefight serve`."""

import logging
from contextlib import closing
from urllib.parse import urlsplit

from dicefight.core.errors import DicefightError
from dicefight.core.words import quoted
from dicefight.service.fights import Fights
from dicefight.store.database import configured_url
from dicefight.store.upgrade import open_database
from dicefight.web.server import Server, address, listen
from dicefight.web.site import Site


def serve_site(host: str, port: int, public_url: str) -> None:
    _check_public(public_url)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)
    with listen(host, port) as listener, closing(open_database(configured_url())) as database:
        print(f"dicefight is at {address(listener)}", f"Fights are kept in {database}", sep="\n", flush=True)
        if public_url:
            print(f"Shared links start with {public_url}", flush=True)
        Server(Site(Fights(database), public_url)).run([listener])


def _check_public(url: str) -> None:
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/") or parts.query):
        raise DicefightError(
            f"--public-url must look like https://fights.example.org, with no path, not {quoted(url)}."
        )
