"""Weighted voting games, and the integer program of their minimum weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bench.problems.sample import Array


@dataclass(frozen=True)
class Game:
    quota: int
    weights: list[int]

    def to_specifier(self) -> str:
        return f"game:[{self.quota};{','.join(map(str, self.weights))}]"

    def enumerate_boundary_coalitions(self) -> tuple[Array, Array]:
        """The minimal winning and the maximal losing coalitions, as rows of 0 and 1."""
        voters = np.arange(len(self.weights))
        members = (np.arange(2 ** len(voters))[:, np.newaxis] >> voters) & 1
        weights = np.array(self.weights)
        slack = (members @ weights - self.quota)[:, np.newaxis]
        is_minimal_winning = (slack[:, 0] >= 0) & ((members == 0) | (slack < weights)).all(axis=1)
        is_maximal_losing = (slack[:, 0] < 0) & ((members == 1) | (slack + weights >= 0)).all(
            axis=1
        )
        return members[is_minimal_winning], members[is_maximal_losing]


Generate = Callable[[Generator], Game]


def make_fixed_game(quota: int, *weights: int) -> Generate:
    return lambda _: Game(quota, list(weights))


def make_random_game(voter_count: int, max_weight: int, fraction: float = 0.5) -> Generate:
    """Weights from 1 to `max_weight`; more than `fraction` of their sum wins."""

    def draw_game(random: Generator) -> Game:
        weights = [
            int(weight) for weight in random.integers(1, max_weight, voter_count, endpoint=True)
        ]
        return Game(int(sum(weights) * fraction) + 1, weights)

    return draw_game
