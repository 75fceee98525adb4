import icepool

from benchmarks.peers.rules import over, score


def step(first, second, firsts_turn, scored):
    if over(first, second):
        return first, second, firsts_turn
    gains = scored if firsts_turn else scored[::-1]
    first, second = first + gains[0], second + gains[1]
    return (6, 6, not firsts_turn) if first == second > 6 else (first, second, not firsts_turn)


def solve():
    exchange = icepool.map(lambda blow, guard: score(blow, guard) or icepool.Reroll, icepool.d20, icepool.d20)
    ending = icepool.Die([(0, 0, True)]).map(step, exchange, star=True, repeat="inf")
    return float(ending.map(lambda first, second, _: first > second, star=True).probability(True))
