"""What each driver would add to given subsets: the source of the dominance tables."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np

from shapley_core.engine import pool, sampling
from shapley_core.engine.game import Game, all_subsets
from shapley_core.engine.kernels import (
    Flags,
    Floats,
    Ints,
    block_gain,
    factor,
    gather,
    kernel,
    reciprocal,
    shared,
    unsigned,
)

EXACT_DRIVERS = 20
"""Above this, pairs of drivers are compared on a sample of subsets."""
SAMPLED_SUBSETS, _FEWEST_SUBSETS = 20_000, 8000
"""A pair meets in a quarter of them, so its fraction of wins is good to about 0.01."""
_SAMPLED_WORK = 2e10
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
    columns: Ints, matrix: Floats, block: Floats, inverse: Floats,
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
        factor(matrix, size, inside, inverse)
        pivots = inside
        fit[row] = shared(matrix, size, inverse, 0, pivots, size - 1, size - 1)
        for driver in range(subsets.shape[1]):
            if not subsets[row, driver]:
                width, at = starts[driver + 1] - starts[driver], inside * size
                for a in range(inside, inside + width):
                    for b in range(a, inside + width):
                        matrix[a * size + b] -= shared(matrix, size, inverse, 0, pivots, a, b)
                    matrix[(a + 1) * size - 1] -= shared(
                        matrix, size, inverse, 0, pivots, a, size - 1
                    )
                gain[row, driver] = block_gain(matrix, size, inside, width, block)
                coefficient[row, driver] = matrix[at + size - 1] * reciprocal(matrix[at + inside])
                inside += width


def additions(matrix: Floats, game: Game, subsets: Flags) -> Additions:
    """Least squares on each subset. Coefficients are in standard deviations."""
    fit, (gain, coefficient) = np.empty(len(subsets)), np.full((2, *subsets.shape), np.nan)
    columns, scratch = np.empty(len(matrix), dtype=np.int64), np.zeros((3, matrix.size))
    _add_each(
        matrix, np.ascontiguousarray(subsets), game.starts, fit, gain, coefficient,
        columns, *scratch,
    )  # fmt: skip
    return Additions(fit, gain, coefficient)


@dataclass(frozen=True)
class Dominance:
    gain_by_size: Floats
    coefficient_by_size: Floats
    wins: Floats
    """[row, column]: the fraction of subsets of the others to which the row adds more."""


@kernel
def _count_wins(gain: Floats, wins: Floats) -> None:
    """A driver inside a subset has NaN for its gain, which neither wins nor loses."""
    for own in gain:
        for driver in range(len(own)):
            if own[driver] >= 0.0:
                beaten, row = own[driver] - _SAME_GAIN, wins[driver]
                for other in range(unsigned(len(own))):
                    row[other] += 1.0 if beaten > own[other] else 0.0


def _contests(models: Flags, found: Additions) -> list[Floats]:
    """Per pair of drivers: the row's wins, and the subsets that hold neither."""
    wins, outside = np.zeros((models.shape[1],) * 2), (~models).astype(float)
    _count_wins(found.gain, wins)
    return [wins, outside.T @ outside]


def _fraction(wins: Floats, contests: Floats) -> Floats:
    np.fill_diagonal(contests, np.nan)
    return wins / contests


def dominance(add: Callable[[Flags], Additions], drivers: int) -> Dominance:
    """From every subset."""

    def tally(batch: slice) -> Floats:
        models = all_subsets(drivers, batch.start, batch.stop)
        found, sizes = add(models), 1.0 * (models.sum(axis=1)[:, None] == np.arange(drivers))
        by_size = [np.where(models, 0.0, one).T @ sizes for one in (found.gain, found.coefficient)]
        return np.array([*by_size, *_contests(models, found)])

    batches = pool.slices(2**drivers, 2**14)
    gains, coefficients, *pairs = np.sum(list(pool.run(tally, batches)), axis=0)
    models = np.array([comb(drivers - 1, size) for size in range(drivers)])
    return Dominance(gains / models, coefficients / models, _fraction(*pairs))


def sampled_dominance(matrix: Floats, game: Game, seed: int) -> Dominance:
    """Pairs meet on random subsets, where sizes near 0 and p are rare. The tables by size come
    from orders of entry, each of which has a subset of every size."""
    count = int(np.clip(_SAMPLED_WORK / len(matrix) ** 3, _FEWEST_SUBSETS, SAMPLED_SUBSETS))

    def tally(batch: slice) -> list[Floats]:
        rng = np.random.default_rng([seed, batch.start])
        models = rng.random((batch.stop - batch.start, game.size)) < 0.5
        return _contests(models, additions(matrix, game, models))

    batches = pool.slices(count, max(2**24 // len(matrix) ** 2, 64))
    pairs = np.sum(list(pool.run(tally, batches)), axis=0)
    squares = -(-SAMPLED_SUBSETS // (2 * game.size**2))
    return Dominance(*sampling.means_by_size(matrix, game, seed, squares), _fraction(*pairs))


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
