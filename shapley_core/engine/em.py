"""EM for the mean and covariance of columns with blanks, and imputations from its fit.

It works on second moments with the constant as a column, so the mean needs no step of its own.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from shapley_core.common import progress
from shapley_core.engine import moments, pool
from shapley_core.engine.kernels import Floats, Ints, add_scaled, kernel, step
from shapley_core.engine.kernels import unsigned as u
from shapley_core.engine.missing import Refitted
from shapley_core.engine.moments import Draws

IMPUTATIONS = 5
_MAX_ROUNDS, _MAX_RESAMPLE_ROUNDS = 2000, 100
_RESAMPLE_SLACK = 0.01
"""A resample starts from the sample's fit, and stops this near to its own."""
_RIDGE = 1e-9
"""Keeps the moments of twins invertible."""
_Arguments = tuple[Floats, Floats, Ints, Ints, Ints, Floats, Floats, Floats]


@step
def _invert(matrix: Floats, m: int) -> None:
    """Gauss-Jordan inversion in place, of a flat positive definite matrix."""
    for a in range(m):
        inverse = 1.0 / max(matrix[u(a * m + a)], _RIDGE * _RIDGE)
        matrix[u(a * m + a)] = 1.0
        for b in range(u(m)):
            matrix[u(a * m) + b] *= inverse
        for b in range(m):
            if b != a:
                factor = matrix[u(b * m + a)]
                matrix[u(b * m + a)] = 0.0
                add_scaled(matrix, b * m, matrix, a * m, m, -factor)


@kernel
def _expect(
    rows: Floats, weights: Floats, ends: Ints, blanks: Ints, pattern: Ints,
    current: Floats, filled: Floats, scratch: Floats,
) -> None:  # fmt: skip
    """The E step under the `current` moments. `rows` has zeros for blanks.

    With K the moments' inverse, a row's blanks m have covariance C = K[m, m]⁻¹ and mean
    f = −C K[m, :] z, which goes to `filled`. They add w (f zᵀ + z fᵀ + f fᵀ + C) to the moments.
    The first row of `scratch` gets half of that sum: the other half is its transpose.
    """
    size, known = rows.shape[1], -1
    added, precision, spread, pull = scratch[0], scratch[1], scratch[2], scratch[3]
    for a in range(size):
        for b in range(size):
            added[a * size + b] = 0.0
            precision[a * size + b] = current[a, b] + _RIDGE * (a == b)
    _invert(precision, size)
    for i in range(len(rows)):
        if weights[i] == 0.0:
            continue
        own, row = blanks[ends[i] : ends[i + 1]], rows[i]
        mean, m = filled[ends[i] : ends[i + 1]], len(own)
        if pattern[i] != known:
            known = pattern[i]
            for a in range(m):
                for b in range(m):
                    spread[u(a * m + b)] = precision[u(own[u(a)] * size + own[u(b)])]
            _invert(spread, m)
        for a in range(m):
            total, at = 0.0, u(own[a] * size)
            for c in range(u(size)):
                total += precision[at + c] * row[c]
            pull[a] = total
        for a in range(m):
            total = 0.0
            for b in range(m):
                total -= spread[u(a * m + b)] * pull[u(b)]
            mean[a] = total
        for a in range(m):
            start = own[a] * size
            add_scaled(added, start, row, 0, size, weights[i] * mean[a])
            for b in range(m):
                both = mean[a] * mean[u(b)] + spread[u(a * m + b)]
                added[u(start + own[u(b)])] += 0.5 * weights[i] * both


@kernel
def _converge(
    rows: Floats, weights: Floats, ends: Ints, blanks: Ints, pattern: Ints, current: Floats,
    filled: Floats, scratch: Floats, sums: Floats, start: Floats, slack: float, rounds: int,
) -> bool:  # fmt: skip
    """Whether, within `rounds`, what remains fell under `slack` times the distance from `start`.

    The steps shrink by a steady rate, so what remains is a geometric series.
    """
    size, before = len(sums), 0.0
    for _ in range(rounds):
        _expect(rows, weights, ends, blanks, pattern, current, filled, scratch)
        change = distance = 0.0
        for a in range(size):
            for b in range(size):
                new = (sums[a, b] + scratch[0, a * size + b] + scratch[0, b * size + a]) / sums[
                    0, 0
                ]
                change += (new - current[a, b]) ** 2
                distance += (new - start[a, b]) ** 2
                current[a, b] = new
        rate = min(np.sqrt(change / before), 0.99) if before else 0.99
        if np.sqrt(change) * rate / (1 - rate) < max(slack * np.sqrt(distance), 1e-9):
            return True
        before = change
    return False


class EM(Refitted):
    """The weighted maximum-likelihood mean and covariance of a normal model, from every answer."""

    def __init__(self, columns: Floats, weights: Floats) -> None:
        super().__init__(columns, weights)
        blank = np.isnan(columns)
        gaps = np.flatnonzero(blank.any(axis=0))
        packed = np.ascontiguousarray(np.packbits(blank[:, gaps], axis=0).T)
        pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
        order = np.argsort(pattern, kind="stable")
        self._gaps, self._pattern = gaps[order], pattern[order].astype(np.int64)
        self._blank = np.ascontiguousarray(blank[:, self._gaps].T)
        self._blanks = np.ascontiguousarray(np.nonzero(self._blank)[1])
        self._ends = np.concatenate([[0], np.cumsum(self._blank.sum(axis=1))])
        self._zeroed = np.where(blank, 0.0, columns)
        self._rows = np.ascontiguousarray(self._zeroed.T[self._gaps])
        sums = moments.moments(self._zeroed, weights)
        start = sums / sums[0, 0] + np.diag(blank.mean(axis=1))
        # With hardly any complete rows the likelihood has no maximum, and R² would run to 1. A few
        # imaginary rows like the start, in which blanks are unrelated to all else, prevent that.
        imaginary = max(len(columns) - (len(weights) - len(gaps)) / 2, 0.0)
        self._prior = imaginary * weights.mean() * start
        sums += self._prior
        self.moments = start.copy()
        # In short runs, so that a long fit can be stopped.
        for _ in range(_MAX_ROUNDS // 20):
            given = self._arguments(self._rows, weights[self._gaps], self.moments)
            if _converge(*given, sums, start, 0.0, 20):
                break
            progress.checkpoint()
        self.covariance = moments.covariance(self.moments)

    def _arguments(self, rows: Floats, weights: Floats, current: Floats) -> _Arguments:
        filled, scratch = np.empty(len(self._blanks)), np.empty((4, current.size))
        return rows, weights, self._ends, self._blanks, self._pattern, current, filled, scratch

    def _refit(self, draws: Draws) -> Iterator[Floats]:
        unit, weights = draws.unit[self._gaps], self.weights[self._gaps]

        def refit(job: tuple[Floats, NDArray[np.uint8]]) -> Floats:
            fits = np.repeat(self.moments[None], len(job[0]), axis=0)
            for fit, sums, counts in zip(fits, *job, strict=True):
                given = self._arguments(self._rows, weights * counts[unit], fit)
                _converge(
                    *given, sums + self._prior, self.moments, _RESAMPLE_SLACK, _MAX_RESAMPLE_ROUNDS
                )
            return fits

        for batch, sums in moments.resampled_moments(self._zeroed, self.weights, draws):
            jobs = [(sums[part], draws.counts[batch][part]) for part in pool.slices(len(sums), 16)]
            yield moments.covariance(np.concatenate(list(pool.run(refit, jobs))))

    def imputed(self, seed: int, count: int = IMPUTATIONS) -> tuple[Floats, Floats, Ints]:
        """Columns without blanks, their weights, and the row that each came from.

        An incomplete row appears once per imputation, sharing its weight. Its blanks are a draw x*
        from the fitted normal, moved by E[blanks | answers − x*], which is a conditional draw.
        """
        rng = np.random.default_rng(seed)
        eigenvalues, vectors = np.linalg.eigh(self.covariance)
        root = vectors * np.sqrt(np.maximum(eigenvalues, 0.0))
        whole = np.delete(np.arange(len(self.weights)), self._gaps)
        copies = [self.columns[:, whole]]
        for _ in range(count):
            progress.checkpoint()
            noise = np.zeros_like(self._rows)
            noise[:, 1:] = rng.standard_normal((len(noise), len(root))) @ root.T
            moved = np.where(self._blank, 0.0, self._rows - noise)
            rows = self._rows.copy()
            given = self._arguments(moved, np.ones(len(rows)), self.moments)
            _expect(*given)
            rows[self._blank] = given[-2] + noise[self._blank]
            copies.append(rows.T)
        source = np.concatenate([whole, np.tile(self._gaps, count)])
        weights = self.weights[source]
        weights[len(whole) :] /= count
        return np.ascontiguousarray(np.concatenate(copies, axis=1)), weights, source
