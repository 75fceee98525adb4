"""Value iteration over every state at once, with each sweep vectorised over scores and dice."""

from functools import cache
from itertools import product

import numpy as np

from benchmarks.peers.rules import over, score

SCORES = list(product(range(3), range(2)))
STANCES = [(style, changes) for style in (-1, 0, 1) for changes in range(3)]
RESERVES = list(product(STANCES, (0, 1)))
DICE = [np.full(20, 0.05), (2 * np.arange(1, 21) - 1) / 400]


def options(reserves):
    (style, changes), augment = reserves
    stances = [(style, changes), *((s, changes - 1) for s in (style - 1, style + 1) if changes and abs(s) < 2)]
    return [
        (RESERVES.index((stance, augment - used)), stance[0], used) for stance in stances for used in range(augment + 1)
    ]


@cache
def by_attack_die(lead, attack_augmented, defence_augmented):
    table = np.zeros((20, 20, len(SCORES)))
    for blow, guard in product(range(20), repeat=2):
        if scored := score(blow + 1, guard + 1, lead):
            table[blow, guard, SCORES.index(scored)] = 1
    again = np.einsum("x,y,xys->s", DICE[attack_augmented], DICE[defence_augmented], table)
    table[table.sum(axis=2) == 0] = again / again.sum()
    return np.einsum("y,xys->sx", DICE[defence_augmented], table)


def solve():
    value = np.full((7, 7, len(RESERVES), len(RESERVES)), 0.5)
    while True:
        after = np.empty((len(RESERVES), len(RESERVES), 7, 7, len(SCORES)))
        for one, other, (at, scored) in product(range(7), range(7), enumerate(SCORES)):
            a, d = one + scored[0], other + scored[1]
            after[:, :, one, other, at] = a > d if over(a, d) else 1 - value[min(d, 6), min(a, 6)].T
        better = np.empty_like(value)
        for (i, attacker), (j, defender) in product(enumerate(RESERVES), repeat=2):
            attacks = []
            for left, style, used in options(attacker):
                answers = [
                    after[left, rest] @ by_attack_die(3 * (style + s), used, u) for rest, s, u in options(defender)
                ]
                attacks.append(np.min(answers, axis=0) @ DICE[used])
            better[:, :, i, j] = np.max(attacks, axis=0)
        moved, value = np.abs(better - value).max(), better
        if moved < 1e-12:
            start = RESERVES.index(((0, 2), 1))
            return value[0, 0, start, start]
