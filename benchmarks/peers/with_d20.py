import d20

from benchmarks.peers.rules import over, score


def duel():
    attacker = defender = 0
    while not over(attacker, defender):
        if scored := score(d20.roll("1d20").total, d20.roll("1d20").total):
            attacker, defender = defender + scored[1], attacker + scored[0]
    return attacker, defender
