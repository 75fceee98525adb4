"""The log of a command that keeps running."""

import logging


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for name in ("uvicorn.access", "dicefight"):
        logging.getLogger(name).setLevel(logging.INFO)
