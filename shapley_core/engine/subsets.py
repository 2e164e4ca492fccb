"""What each driver would add to given subsets: the source of the dominance tables."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shapley_core.engine import pool
from shapley_core.engine.game import Game, all_subsets
from shapley_core.engine.kernels import (
    Flags,
    Floats,
    Ints,
    block_gain,
    eliminate,
    gather,
    kernel,
    reciprocal,
)

EXACT_DRIVERS = 20
"""Above this, pairs of drivers are compared on a sample of subsets."""
SAMPLED_SUBSETS = 20_000
_SAME_GAIN = 1e-12


@dataclass(frozen=True)
class Additions:
    """Per subset: its fit, and for each driver outside it, its gain and coefficient if added."""

    fit: Floats
    gain: Floats
    coefficient: Floats


@kernel
def _add_each(
    source: Floats, subsets: Flags, starts: Ints, fit: Floats, gain: Floats, coefficient: Floats,
    columns: Ints, matrix: Floats, block: Floats,
) -> None:  # fmt: skip
    size = len(source)
    for row in range(len(subsets)):
        count, inside = 0, 0
        for wanted in (True, False):
            inside = count
            for driver in range(subsets.shape[1]):
                if subsets[row, driver] == wanted:
                    for column in range(starts[driver], starts[driver + 1]):
                        columns[count] = column
                        count += 1
        columns[count] = count
        gather(source, columns, size, matrix)
        eliminate(matrix, size, 0, inside)
        fit[row] = source[-1, -1] - matrix[size * size - 1]
        for driver in range(subsets.shape[1]):
            if not subsets[row, driver]:
                width, at = starts[driver + 1] - starts[driver], inside * size
                gain[row, driver] = block_gain(matrix, size, inside, width, block)
                coefficient[row, driver] = matrix[at + size - 1] * reciprocal(matrix[at + inside])
                inside += width


def additions(matrix: Floats, game: Game, subsets: Flags) -> Additions:
    """Least squares on each subset. Coefficients are in standard deviations."""
    fit, (gain, coefficient) = np.empty(len(subsets)), np.full((2, *subsets.shape), np.nan)
    columns, scratch = np.empty(len(matrix), dtype=np.int64), np.empty((2, matrix.size))
    _add_each(
        matrix, np.ascontiguousarray(subsets), game.starts, fit, gain, coefficient,
        columns, scratch[0], scratch[1],
    )  # fmt: skip
    return Additions(fit, gain, coefficient)


@dataclass(frozen=True)
class Dominance:
    gain_by_size: Floats
    coefficient_by_size: Floats
    wins: Floats
    """[row, column]: the fraction of subsets of the others to which the row adds more."""


def dominance(add: Callable[[Flags], Additions], drivers: int, seed: int) -> Dominance:
    exact = drivers <= EXACT_DRIVERS
    chunk = 2**14 if exact else max(2**22 // drivers**2, 2 * drivers)

    def tally(batch: slice) -> Floats:
        if exact:
            by_size = uniform = all_subsets(drivers, batch.start, batch.stop)
        else:
            # Sizes near 0 and p are too rare among uniform subsets, so they get their own sample.
            chances = np.random.default_rng([seed, batch.start]).random((chunk, drivers))
            uniform = chances < 0.5
            windows = (np.argsort(chances[0]) + np.arange(chunk)[:, None] // drivers) % drivers
            by_size = np.argsort(chances, axis=1) < (np.arange(chunk) % drivers)[:, None]
            by_size[drivers - 1 :: drivers] = windows[drivers - 1 :: drivers] > 0
        found = add(by_size)
        sizes = by_size.sum(axis=1)[:, None] == np.arange(drivers)
        gain = (found if exact else add(uniform)).gain.T.copy()
        outside = (~uniform).astype(float)
        return np.array(
            [
                np.nan_to_num(found.gain).T @ sizes,
                np.nan_to_num(found.coefficient).T @ sizes,
                (~by_size).T.astype(float) @ sizes,
                [np.count_nonzero(own > gain + _SAME_GAIN, axis=1) for own in gain],
                outside.T @ outside,
            ]
        )

    batches = pool.slices(2**drivers if exact else SAMPLED_SUBSETS, chunk)
    gains, coefficients, models, wins, contests = np.sum(list(pool.run(tally, batches)), axis=0)
    np.fill_diagonal(contests, np.nan)
    models[models == 0] = np.nan
    return Dominance(gains / models, coefficients / models, wins / contests)


def fit_by_size(gains: Floats, start: float) -> Floats:
    """The mean fit of the models of each size that hold each driver, from the mean gains.

    The mean fit A(s) of all models of size s rises by the drivers' mean gain, and it splits as
    p·A(s) = s·holding(s) + (p − s)·without(s), where holding(s) = without(s − 1) + gain(s).
    The recursion is stable towards the middle, so it is run from both ends.
    """
    p = len(gains)
    mean = start + np.concatenate([[0.0], np.cumsum(gains.mean(axis=0))])
    holding = np.empty((p, p))
    without = np.full(p, mean[0])
    for size in range(1, p // 2 + 1):
        holding[:, size - 1] = without + gains[:, size - 1]
        without = (p * mean[size] - size * holding[:, size - 1]) / (p - size)
    without = np.zeros(p)
    for size in range(p, p // 2, -1):
        holding[:, size - 1] = (p * mean[size] - (p - size) * without) / size
        without = holding[:, size - 1] - gains[:, size - 1]
    return holding
