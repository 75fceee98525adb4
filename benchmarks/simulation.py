import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measuring import report, timed
from benchmarks.peers import with_d20
from dicefight.core.rules.setup import Setup
from dicefight.odds.estimates import sample
from dicefight.rulebooks import rulebook

ROUNDS = 9


def mirror(rules, sheet, fights, **options):
    """Moves made, and seconds taken."""
    setup = Setup.checked(rulebook(rules), [{**sheet, "name": name} for name in ("Ana", "Bo")], options)
    found, seconds = timed(lambda: sample(setup, None, fights, "bench"))
    return sum(moves * times for moves, times in found.lengths.items()), seconds


def rates(folder):
    """Ours and the peers', one straight after another, so that all meet the same machine."""
    found = {"d20": 1000 / timed(lambda: [with_d20.duel() for _ in range(1000)])[1]}
    found["duels"] = 2000 / mirror("drache-armed", {}, 2000, augment=False)[1]
    found["boardgame.io"] = float(subprocess.check_output(["node", "duel.cjs"], cwd=folder).split()[1])
    for rules in ("shinobi", "nwn"):
        runs = [mirror(rules, sheet, 100) for sheet in rulebook(rules).ready_made.values()]
        found[rules] = sum(moves for moves, _ in runs) / sum(seconds for _, seconds in runs)
    return found


def run():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("peers") / "duel.cjs", folder)
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "boardgame.io@0.50"], check=True)
        rounds = [rates(folder) for _ in range(ROUNDS)]
    rate = {key: median(each[key] for each in rounds) for key in rounds[0]}
    for ours, peer in (("duels", "d20"), ("nwn", "boardgame.io"), ("shinobi", "boardgame.io")):
        what = "duels a second" if ours == "duels" else f"{ours} moves a second"
        report(what, f"{rate[ours]:,.0f}", f"{peer} {rate[peer]:,.0f}", rate[ours] / rate[peer], 2)
