"""Covariances of columns with blanks: complete rows, pairwise, and what EM shares.

Each estimator takes [column, row] values on a scale of about 1, whose first column is the constant
and whose blanks are NaN. It gives the covariance matrix, and the same for resamples in batches.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from shapley_core.common import progress
from shapley_core.engine import moments, pool
from shapley_core.engine.kernels import Floats, Ints
from shapley_core.engine.moments import Draws

MAX_RESAMPLED_ROWS = 20_000
"""EM and pairwise refit every resample. Above this many rows they resample a random part of the
people, and shrink its spread by the square root of that part."""
_RESAMPLED_CELLS, _ROWS_PER_COLUMN = 400_000, 40
"""A wide survey's part is smaller still, while it keeps this many rows for each column."""


class Estimator(Protocol):
    @property
    def covariance(self) -> Floats: ...

    def resampled(self, draws: Draws) -> Iterator[Floats]: ...


class Complete:
    def __init__(self, columns: Floats, weights: Floats) -> None:
        self.columns, self.weights = columns, weights
        self.covariance = moments.covariance(moments.moments(columns, weights))

    def resampled(self, draws: Draws) -> Iterator[Floats]:
        for _, sums in moments.resampled_moments(self.columns, self.weights, draws):
            yield moments.covariance(sums)


class Refitted(ABC):
    """An estimator whose resamples are fitted afresh."""

    covariance: Floats

    def __init__(self, columns: Floats, weights: Floats) -> None:
        self.columns, self.weights = columns, weights

    @abstractmethod
    def _refit(self, draws: Draws) -> Iterator[Floats]: ...

    def resampled(self, draws: Draws) -> Iterator[Floats]:
        people = int(draws.place.max()) + 1
        size = len(self.columns)
        most = min(max(_RESAMPLED_CELLS // size, _ROWS_PER_COLUMN * size), MAX_RESAMPLED_ROWS)
        kept = max(people * most // len(self.weights), moments.MAX_UNITS)
        if kept >= people:
            yield from self._refit(draws)
            return
        rows = draws.place < kept
        part = type(self)(np.ascontiguousarray(self.columns[:, rows]), self.weights[rows])
        for found in part._refit(Draws(draws.place[rows], draws.counts)):
            yield repaired(self.covariance + np.sqrt(kept / people) * (found - part.covariance))


def repaired(covariances: Floats) -> Floats:
    """Each matrix with its negative eigenvalues, if any, set to zero."""
    eigenvalues, vectors = np.linalg.eigh(covariances)
    negative = vectors * np.minimum(eigenvalues, 0.0)[..., None, :]
    return np.asarray(covariances - negative @ np.swapaxes(vectors, -1, -2))


class Pairwise(Refitted):
    """Each correlation from the rows that have both columns."""

    _FLOOR = 0.02
    """A repair lifts eigenvalues to this, since at zero the outcome would be fully explained."""

    def __init__(self, columns: Floats, weights: Floats) -> None:
        super().__init__(columns, weights)
        self._present = ~np.isnan(columns[1:])
        self.covariance, self.was_repaired = self._estimate(weights)

    def _estimate(self, weights: Floats) -> tuple[Floats, bool]:
        size = len(self._present)
        sums = np.zeros((4, size, size))
        for block in pool.slices(len(weights), 2**14):
            rows = block.start + np.flatnonzero(weights[block])
            present = self._present[:, rows]
            x, weighted = np.where(present, self.columns[1:, rows], 0.0), present * weights[rows]
            sums[:3] += np.array([present, x, x * x]) @ weighted.T
            sums[3] += x @ (x * weighted).T
        mean, square, product = sums[1:] / np.maximum(sums[0], 1e-300)
        variance = square - mean**2
        spread = np.sqrt(np.maximum(variance * variance.T, 0.0))
        varies = np.minimum(variance, variance.T) > 1e-12
        matrix = np.divide(product - mean * mean.T, spread, out=np.zeros_like(spread), where=varies)
        eigenvalues, vectors = np.linalg.eigh(matrix)
        if invalid := bool(eigenvalues[0] < -1e-10):
            lifted = (vectors * np.maximum(eigenvalues, self._FLOOR)) @ vectors.T
            matrix = moments.correlation(lifted)
        deviation = np.sqrt(np.maximum(np.diag(variance), 0.0))
        return matrix * np.outer(deviation, deviation), invalid

    def _refit(self, draws: Draws) -> Iterator[Floats]:
        unit = draws.unit

        def refit(counts: Ints) -> Floats:
            return self._estimate(self.weights * counts[unit])[0]

        for batch in progress.stages(moments.batches(len(draws.counts), len(self.columns))):
            yield np.array(list(pool.run(refit, list(draws.counts[batch]))))
