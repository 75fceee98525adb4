"""Single and double elimination, and the contest of one bout for all."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dicefight.brackets.pairings import NOBODY, UNKNOWN, Layout, Pairing, Verdicts, ranked, tallied

# An entrant, and the pairing that they have just won, if any.
_Comer = tuple[int, str]


def seeding(count: int) -> list[int]:
    """The first round from top to bottom. The best two can meet only in the final, and byes go to the best."""
    order = [0]
    while len(order) < count:
        order = [place for seed in order for place in (seed, 2 * len(order) - 1 - seed)]
    return [place if place < count else NOBODY for place in order]


@dataclass
class _Tree:
    verdicts: Verdicts
    pairings: list[Pairing] = field(default_factory=list)

    def column(self, key: str, round_: int, title: str, section: str, comers: Sequence[_Comer]) -> list[Pairing]:
        """Pairs them off in order."""
        made = []
        for number, (one, other) in enumerate(zip(comers[::2], comers[1::2], strict=True), 1):
            own_key = f"{key}-{number}" if key[-1].isdigit() else key
            pairing = Pairing.of(own_key, round_, title, (one[0], other[0]), self.verdicts)
            pairing.section, pairing.fed_by = section, tuple(filter(None, (one[1], other[1])))
            made.append(pairing)
        self.pairings += made
        return made

    def knock_out(self, count: int, key: str, prefix: str) -> list[list[Pairing]]:
        columns: list[list[Pairing]] = []
        comers = [(place, "") for place in seeding(count)]
        while len(comers) > 1:
            number = len(columns) + 1
            title = {2: "final", 4: "semi-final", 8: "quarter-final"}.get(len(comers), f"round {number}")
            columns.append(self.column(f"{key}{number}", number, f"{prefix}{title}".capitalize(), "main", comers))
            comers = _winners(columns[-1])
        return columns

    def layout(self, count: int, champion: int, third: Pairing | None = None) -> Layout:
        reached = dict.fromkeys(range(count), 0.0)
        for pairing in self.pairings:
            for place in pairing.places:
                if place >= 0 and pairing is not third:
                    goes_on = pairing.winner in (place, UNKNOWN)
                    reached[place] = float("inf") if goes_on else pairing.round
        merit = {place: (far, bool(third and third.winner == place)) for place, far in reached.items()}
        standings = ranked(tallied(count, self.pairings), merit)
        return Layout(self.pairings, UNKNOWN if third and third.winner == UNKNOWN else champion, standings)


def _winners(column: Sequence[Pairing]) -> list[_Comer]:
    return [(each.winner, each.key) for each in column]


def _losers(column: Sequence[Pairing]) -> list[_Comer]:
    return [(each.loser, "") for each in column]


def single(count: int, verdicts: Verdicts, third_place: bool = False) -> Layout:
    tree = _Tree(verdicts)
    columns = tree.knock_out(count, "R", "")
    third = None
    if third_place and count > 3:
        [third] = tree.column("third", len(columns), "Third place", "third", _losers(columns[-2]))
    return tree.layout(count, columns[-1][0].winner, third)


def double(count: int, verdicts: Verdicts) -> Layout:
    tree = _Tree(verdicts)
    upper = tree.knock_out(count, "W", "winners' ")

    def lower(number: int, comers: Sequence[_Comer]) -> list[_Comer]:
        return _winners(tree.column(f"L{number}", number + 1, f"Losers' round {number}", "losers", comers))

    survivors = _losers(upper[0])
    for step, column in enumerate(upper[1:], 1):
        survivors = lower(2 * step - 1, survivors)
        # They drop in from alternate ends, which puts rematches off.
        dropping = _losers(column)[:: -1 if step % 2 else 1]
        survivors = lower(2 * step, [each for pair in zip(dropping, survivors, strict=True) for each in pair])
    last = 2 * len(upper)
    [final] = tree.column("final", last, "Grand final", "main", [*_winners(upper[-1]), (survivors[0][0], "")])
    if final.is_bout and final.winner == final.places[1]:  # the unbeaten finalist has now lost once, like the other
        again = [(final.places[0], ""), (final.places[1], final.key)]
        [final] = tree.column("reset", last + 1, "Grand final, reset", "main", again)
    return tree.layout(count, final.winner)


def contest(count: int, verdicts: Verdicts) -> Layout:
    only = Pairing.of("contest", 1, "The contest", tuple(range(count)), verdicts)
    merit = {place: (float(place == only.winner),) for place in only.places}
    return Layout([only], only.winner, ranked(tallied(count, [only]), merit))
