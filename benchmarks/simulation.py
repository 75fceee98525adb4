import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measuring import report, timed
from benchmarks.peers import with_d20
from dicefight.core.setup import Setup
from dicefight.odds.estimates import sample
from dicefight.rulebooks import rulebook


def boardgame_io():
    """Duels and moves a second."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("peers") / "duel.cjs", folder)
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "boardgame.io@0.50"], check=True)
        return map(float, subprocess.check_output(["node", "duel.cjs"], cwd=folder).split())


def mirror(rules, sheet, fights, **options):
    """Fights played, moves made and seconds taken."""
    setup = Setup.checked(rulebook(rules), [{**sheet, "name": name} for name in ("Ana", "Bo")], options)
    found, seconds = timed(lambda: sample(setup, None, fights, "bench"), 3)
    return fights, sum(moves * times for moves, times in found.lengths.items()), seconds


def run():
    their_duels, their_moves = boardgame_io()
    fights, _, seconds = mirror("drache-armed", {}, 3000, augment=False)
    bare = 1500 / timed(lambda: [with_d20.duel() for _ in range(1500)], 3)[1]
    peers = f"d20 {bare:,.0f}, boardgame.io {their_duels:,.0f}"
    report("duels a second", f"{fights / seconds:,.0f}", peers, fights / seconds / bare, 2)
    for rules in ("nwn", "shinobi"):
        runs = [mirror(rules, sheet, 100) for sheet in rulebook(rules).ready_made.values()]
        rate = sum(each[1] for each in runs) / sum(each[2] for each in runs)
        report(f"{rules} moves a second", f"{rate:,.0f}", f"boardgame.io {their_moves:,.0f}", rate / their_moves, 2)
