"""The log of a command that keeps running."""

import logging


def start_logging() -> None:
    logging._srcfile = None  # the logging manual's way not to look up each caller
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = (
        False  # unused, and paid for by each request
    )
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", level=logging.WARNING
    )
    for name in ("uvicorn.access", "dicefight"):
        logging.getLogger(name).setLevel(logging.INFO)
