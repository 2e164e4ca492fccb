"""Rows reduced to weighted moments, for the sample and for its resamples.

`columns` arrays are [column, row], and their first column is the constant 1, so that a moment
matrix holds the means in its first row.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shapley_core.common import progress
from shapley_core.engine import pool
from shapley_core.engine.kernels import Flags, Floats, Ints, add_scaled, kernel

MAX_UNITS = 2000
"""More people than this are dealt at random into this many groups, which are resampled whole.

Random groups are independent and alike, as people are, so the intervals mean the same, while the
cost of a resample no longer grows with the rows.
"""
_FEWEST_UNITS, _UNIT_CELLS = 400, 2**24
"""Each unit keeps a matrix, so over 90 columns get fewer. 400 give a standard error to 4%."""
_BLOCK_CELLS = 2**19
_BATCH_CELLS = 2**22


@dataclass(frozen=True)
class Draws:
    """Resamples of people, with replacement."""

    place: Ints
    """For each row, its person's place in a random order."""
    counts: NDArray[np.uint8]
    """[resample, unit]: how often each unit was drawn."""

    @classmethod
    def of(cls, person: Ints, resamples: int, seed: int, columns: int = 1) -> "Draws":
        """`person` numbers the people from 0, without gaps. `columns` is the model's width."""
        rng = np.random.default_rng(seed)
        people = int(person.max()) + 1
        units = min(people, MAX_UNITS, max(_UNIT_CELLS // columns**2, _FEWEST_UNITS))
        counts = np.empty((resamples, units), dtype=np.uint8)
        for batch in pool.slices(resamples, 32):
            size = batch.stop - batch.start
            drawn = rng.integers(units, size=(size, units)) + units * np.arange(size)[:, None]
            counts[batch] = np.bincount(drawn.ravel(), minlength=size * units).reshape(size, units)
        return cls(rng.permutation(people)[person], counts)

    @property
    def unit(self) -> Ints:
        return self.place % int(self.counts.shape[1])

    def totals(self, values: Iterable[Floats]) -> Floats:
        """Each resample's sum of each column of values, as [resample, column]."""
        unit, units = self.unit, self.counts.shape[1]
        return np.asarray(self.counts @ np.array([np.bincount(unit, v, units) for v in values]).T)


def moments(columns: Floats | Flags, weights: Floats) -> Floats:
    """Σ w z zᵀ, in blocks of rows so that memory stays flat."""

    def block(rows: slice) -> Floats:
        scaled = columns[:, rows] * np.sqrt(weights[rows])
        return np.asarray(scaled @ scaled.T)

    return np.asarray(sum(pool.run(block, pool.slices(len(weights), _BLOCK_CELLS // len(columns)))))


@kernel
def _unit_products(
    columns: Floats, weights: Floats, unit: Ints, order: Ints, out: Floats, row: Floats
) -> None:
    """Add each row's w z zᵀ, as a packed upper triangle, to its unit's."""
    size = len(columns)
    for i in order:
        for a in range(size):
            row[a] = columns[a, i]
        at = unit[i] * (size * (size + 1) // 2)
        for a in range(size):
            add_scaled(out, at, row, a, size - a, weights[i] * row[a])
            at += size - a


def batches(resamples: int, size: int) -> list[slice]:
    """Resamples in runs whose size × size matrices take little memory."""
    return pool.slices(resamples, max(_BATCH_CELLS // size**2 // 64, 1) * 64)


def resampled_moments(
    columns: Floats, weights: Floats, draws: Draws
) -> Iterator[tuple[slice, Floats]]:
    """Batches of [resample, column, column]: each is counts × the units' products."""
    size, (resamples, units) = len(columns), draws.counts.shape
    upper = np.triu_indices(size)
    products = np.zeros((units, len(upper[0])))
    unit = draws.unit
    # Wide products do not stay in the cache, so each unit's rows then come together.
    order = np.argsort(unit, kind="stable") if size > 90 else np.arange(len(unit))
    _unit_products(columns, weights, unit, order, products.ravel(), np.empty(size))
    square = np.empty((size, size), dtype=np.int64)
    square[upper] = square.T[upper] = np.arange(len(upper[0]))

    def total(job: tuple[NDArray[np.uint8], Floats]) -> None:
        np.take(job[0].astype(float) @ products, square, axis=1, out=job[1], mode="clip")

    for batch in progress.stages(batches(resamples, size)):
        counts = draws.counts[batch]
        sums = np.empty((len(counts), size, size))
        parts = np.array_split(counts, pool.WORKERS), np.array_split(sums, pool.WORKERS)
        with progress.watching(None):
            list(pool.run(total, list(zip(*parts, strict=True))))
        yield batch, sums


def covariance(sums: Floats) -> Floats:
    """The covariances of the columns after the constant."""
    means = sums[..., 0, 1:] / sums[..., 0, :1]
    found = sums[..., 1:, :1] * -means[..., None, :]
    found += sums[..., 1:, 1:]
    found /= sums[..., :1, :1]
    return found


def correlation(covariances: Floats) -> Floats:
    """Columns are on a scale of about 1. One that does not vary becomes zeros."""
    variance = np.diagonal(covariances, axis1=-2, axis2=-1)
    scale = np.where(variance > 1e-12, 1 / np.sqrt(np.maximum(variance, 1e-12)), 0.0)
    found = scale[..., :, None] * scale[..., None, :]
    found *= covariances
    return np.asarray(found)
