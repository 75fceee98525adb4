"""The duel with augments as a Python game, solved by OpenSpiel's own value iteration."""

import sys
import threading
from collections import Counter
from functools import cache
from itertools import product

import pyspiel
from open_spiel.python.algorithms import value_iteration

from benchmarks.peers.rules import over, score

DICE = [[0.05] * 20, [(2 * face - 1) / 400 for face in range(1, 21)]]
KIND = pyspiel.GameType(
    short_name="drache",
    long_name="Drache duel",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
SIZE = pyspiel.GameInfo(2, 20, 2, min_utility=-1.0, max_utility=1.0, utility_sum=0.0, max_game_length=10_000)


@cache
def scores(blow, attack_augmented, defence_augmented):
    again, found = Counter(), Counter()
    for (x, first), (y, second) in product(enumerate(DICE[attack_augmented], 1), enumerate(DICE[defence_augmented], 1)):
        again[score(x, y)] += first * second
        found[score(x, y)] += second * (x == blow)
    del again[None]
    return [(2 * a + d, found[a, d] + found[None] * share / again.total()) for (a, d), share in again.items()]


class Game(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(KIND, SIZE, params or {})

    def new_initial_state(self):
        return State(self)


class State(pyspiel.State):
    """`said` grows through an exchange: attack augmented, attack die, defence augmented."""

    def __init__(self, game):
        super().__init__(game)
        self.points, self.augments, self.attacker, self.said = [0, 0], [1, 1], 0, []

    def current_player(self):
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if len(self.said) % 2 else self.attacker ^ (len(self.said) // 2)

    def _legal_actions(self, player):
        return list(range(1 + self.augments[player]))

    def chance_outcomes(self):
        if len(self.said) == 1:
            return list(enumerate(DICE[self.said[0]]))
        return scores(self.said[1] + 1, self.said[0], self.said[2])

    def _apply_action(self, action):
        if len(self.said) % 2 == 0:
            self.augments[self.current_player()] -= action
        self.said.append(action)
        if len(self.said) == 4:
            self.points[self.attacker] += action // 2
            self.points[1 - self.attacker] += action % 2
            self.points = [6, 6] if self.points == [7, 7] else self.points
            self.attacker, self.said = 1 - self.attacker, []

    def is_terminal(self):
        return over(*self.points)

    def returns(self):
        lead = (self.points[0] > self.points[1]) * 2 - 1 if self.is_terminal() else 0
        return [lead, -lead]

    def __str__(self):
        return f"{self.points}{self.augments}{self.attacker}{self.said}"


def solve():
    found = []
    sys.setrecursionlimit(100_000)
    threading.stack_size(256 << 20)  # it finds the states by recursion
    thread = threading.Thread(target=lambda: found.append(value_iteration.value_iteration(Game(), -1, 1e-10, True)))
    thread.start()
    thread.join()
    return (found[0][str(Game().new_initial_state())] + 1) / 2


pyspiel.register_game(KIND, Game)
