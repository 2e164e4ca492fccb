"""Shapley regression on correlation matrices: exact where that is quick, sampled above.

Every matrix here holds the drivers' columns and then the outcome, with the controls eliminated.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapley_core.engine import pool, sampling, tree
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Floats, given

Effort = Literal["full", "group", "rough"]
"""A "group" is one of many, so it is sampled wherever that is much quicker than enumerating, to the
usual error. A "rough" answer is never shown, and need only do to test another against."""

EXACT_DRIVERS = 30
TARGET_ERROR = 0.05
"""Sampling stops when the 95% bound on the worst share's error is under this many points."""

_EXACT_WORK = 1.9 * tree.work(Game.plain([1] * EXACT_DRIVERS))
_EXACT_RESAMPLE_WORK = tree.work(Game.plain([1] * 16))
_SAMPLING_WORK = 2e11


@dataclass(frozen=True)
class Solution:
    importance: Floats
    exact: bool = True
    error: float = 0.0
    """A 95% bound on the worst share's error, in points."""
    gains: Floats | None = None
    """Mean gain as [driver, size], where it came with the values."""


def explained(matrix: Floats) -> float:
    """The R² that all the columns add."""
    return float(matrix[-1, -1] - given(matrix, len(matrix) - 1)[0, 0])


def solve(matrix: Floats, game: Game, seed: int, effort: Effort = "full") -> Solution:
    if tree.work(game) <= _EXACT_WORK / (1 if effort == "full" else 100):
        if not game.is_plain:
            return Solution(tree.values(matrix[None], game)[0])
        gains = tree.gains_by_size(matrix[None], game)[0]
        return Solution(gains.mean(axis=1), gains=gains)
    return sample(matrix, game, seed)


def sample(matrix: Floats, game: Game, seed: int) -> Solution:
    estimate = sampling.gains_by_size if game.is_plain else sampling.values
    least = 16 if game.size <= 64 else 8
    most = int(np.clip(_SAMPLING_WORK / (game.size * len(matrix) ** 3), 16, 20_000))
    mean, error = sampling.until_precise(
        lambda batch: estimate(matrix[None], game, batch)[0], seed, TARGET_ERROR, least, most
    )
    importance = mean.mean(axis=1) if game.is_plain else mean
    scale = explained(matrix) / max(importance.sum(), 1e-300)
    return Solution(importance * scale, False, error, mean * scale if game.is_plain else None)


def resampled(
    matrices: Floats, matrix: Floats, game: Game, importance: Floats, seed: int
) -> Floats:
    """The importances as [resample, driver].

    A large game uses the same few orders for the sample and for every resample. Their sampling
    error is then nearly the same, and cancels in the ratio that scales the precise values.
    """
    if tree.work(game) <= _EXACT_RESAMPLE_WORK * (1 if game.is_plain else 16):
        return tree.values(matrices, game)
    pairs = int(np.clip(1e7 / len(matrix) ** 3, 6 if game.size <= 150 else 4, 16))
    rough = sampling.values(matrix[None], game, seed, pairs)[0]
    scale = np.divide(importance, rough, out=np.ones_like(rough), where=rough > 1e-12)
    found = pool.run(
        lambda batch: sampling.values(matrices[batch], game, seed, pairs),
        pool.slices(len(matrices), tree.LANES),
    )
    return np.asarray(np.concatenate(list(found)) * scale)
