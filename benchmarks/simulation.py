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


def rates():
    """Ours and the peers', one after another, so that all meet the same machine."""
    their_duels, their_moves = boardgame_io()
    fights, _, seconds = mirror("drache-armed", {}, 3000, augment=False)
    found = {"duels": fights / seconds, "boardgame.io duels": their_duels, "boardgame.io": their_moves}
    found["d20"] = 1500 / timed(lambda: [with_d20.duel() for _ in range(1500)], 3)[1]
    for rules in ("nwn", "shinobi"):
        runs = [mirror(rules, sheet, 100) for sheet in rulebook(rules).ready_made.values()]
        found[rules] = sum(each[1] for each in runs) / sum(each[2] for each in runs)
    return found


def run():
    rounds = [rates() for _ in range(3)]
    best = {key: max(each[key] for each in rounds) for key in rounds[0]}
    peers = f"d20 {best['d20']:,.0f}, boardgame.io {best['boardgame.io duels']:,.0f}"
    report("duels a second", f"{best['duels']:,.0f}", peers, best["duels"] / best["d20"], 2)
    for rules in ("nwn", "shinobi"):
        peer = best["boardgame.io"]
        report(f"{rules} moves a second", f"{best[rules]:,.0f}", f"boardgame.io {peer:,.0f}", best[rules] / peer, 2)
