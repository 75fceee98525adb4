"""`dicefight odds` and `dicefight simulate`."""

import json
import secrets
from dataclasses import asdict, replace
from pathlib import Path

from dicefight.cli.house_rules import read_under
from dicefight.core.dice.faces import Dice
from dicefight.core.engine.position import Position
from dicefight.core.text.words import harmless
from dicefight.files.fight_file import FightFile, play_file
from dicefight.files.text import write_text
from dicefight.odds.blind import blind
from dicefight.odds.chances import odds, odds_lines


def print_odds(path: Path, as_json: bool, fights: int, house_rules: str = "") -> None:
    match = play_file(read_under(path, house_rules)).to_the_end().match
    found = odds(blind(match.setup, match.position), fights=fights)
    if as_json:
        print(json.dumps({key: value for key, value in asdict(found).items() if value is not None}))
    else:
        print(harmless("\n".join(odds_lines(found))))


def _start(file: FightFile) -> Position | None:
    """Finds the position whose odds are wanted.

    A file that is only sheets, or whose fight is over, is played from the beginning.
    """
    file = file if file.moves else replace(file, dice=Dice(reported=file.dice.reported))
    match = play_file(file).to_the_end().match
    return None if match.fight.result else blind(match.setup, match.position).position


def print_simulation(
    path: Path,
    fights: int,
    seed: str | None,
    vary: str,
    as_json: bool,
    out: Path | None,
    workers: int,
    round_cap: int,
    house_rules: str = "",
) -> None:
    from dicefight.cli.progress import progress_bar
    from dicefight.odds import lab, plots

    file, seed = read_under(path, house_rules), secrets.token_hex(4) if seed is None else seed
    file = file if _start(file) else replace(file, dice=Dice(), moves=[])
    trials = [
        lab.Trial(label, setup, _start(replace(file, setup=setup))) for label, setup in lab.variants(file.setup, vary)
    ]
    with progress_bar("Fights") as report:
        findings = lab.simulate(trials, fights, seed, workers or lab.cores(), round_cap, report)
    if out:
        write_text(out, plots.plot(findings))
    if as_json:
        print(json.dumps({"seed": seed, **asdict(findings[0]), "variants": [asdict(each) for each in findings]}))
        return
    rows = [["", *(each.label for each in findings)]]
    for name in findings[0].win:
        rows.append(
            [name, *("{:.1%} ({:.1%} to {:.1%})".format(each.win[name], *each.interval[name]) for each in findings)]
        )
    rows.append(["no winner", *(f"{each.draws:.1%}" for each in findings)])
    rows.append(["median moves", *(str(each.percentiles[50]) for each in findings)])
    rows.append(["9 in 10 take", *(f"{each.percentiles[5]} to {each.percentiles[95]}" for each in findings)])
    widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    print(harmless("\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in rows)))
    print(f"\n{fights:,} fights each, by the computer on every side, with 95% intervals. Seed: {harmless(seed)}")
