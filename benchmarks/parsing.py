"""Whether our own parsers take linear time: each is given long runs of each piece, and of each pair of pieces."""

from contextlib import suppress
from itertools import combinations
from random import Random
from time import process_time

from dicefight.core.errors import DicefightError
from tests.parsers import PARSERS, PIECES

SHORT, LONG = 4_000, 16_000  # both within the limit on a move


def seconds(parse, piece, length):
    times = []
    for run in range(3):
        text, start = piece * (length // len(piece) + run), process_time()  # never the same, so never cached
        with suppress(DicefightError):
            parse(text)
        times.append(process_time() - start)
    return min(times)


def run():
    pieces = [*PIECES, *map("".join, Random(1).sample(list(combinations(PIECES, 2)), 150))]
    for name, parse in PARSERS.items():
        slowest, piece = max((seconds(parse, piece, LONG), piece) for piece in pieces)
        growth = slowest / seconds(parse, piece, SHORT)
        print(f"  {name}: at worst {slowest * 1000:.1f} ms, on {piece!r}; {growth:.1f} times that of a quarter as much")
