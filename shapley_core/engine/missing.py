"""Covariances of columns with blanks: complete rows, EM, or pairwise.

Each estimator takes [column, row] values on a scale of about 1, whose first column is the constant
and whose blanks are NaN. It gives the covariance matrix, and the same for resamples in batches.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

import numpy as np

from shapley_core.engine import moments, pool
from shapley_core.engine.kernels import Floats, Ints, add_scaled, kernel, step
from shapley_core.engine.kernels import unsigned as u
from shapley_core.engine.moments import Draws

MAX_RESAMPLED_ROWS = 20_000
"""EM and pairwise refit every resample. Above this many rows they resample a random part of the
people, and shrink its spread by the square root of that part."""
IMPUTATIONS = 5
_MAX_ROUNDS = 2000
_RIDGE = 1e-9
_RESAMPLE_SLACK = 0.01
"""A resample starts from the sample's fit, and stops this near to its own."""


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


class _Refitted:
    """An estimator whose resamples are fitted afresh."""

    covariance: Floats

    def __init__(self, columns: Floats, weights: Floats) -> None:
        self.columns, self.weights = columns, weights

    def _refit(self, draws: Draws) -> Iterator[Floats]:
        raise NotImplementedError

    def resampled(self, draws: Draws) -> Iterator[Floats]:
        people = int(draws.place.max()) + 1
        kept = max(people * MAX_RESAMPLED_ROWS // len(self.weights), moments.MAX_UNITS)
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


class Pairwise(_Refitted):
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

        for batch in pool.stages(moments.batches(len(draws.counts), len(self.columns))):
            yield np.array(list(pool.run(refit, list(draws.counts[batch]))))


@step
def _invert(precision: Floats, blanks: Ints, out: Floats) -> None:
    """The inverse of the blanks' block of the precision: their covariance given the answers."""
    m = len(blanks)
    for a in range(m):
        for b in range(m):
            out[u(a * m + b)] = precision[u(blanks[a]), u(blanks[b])]
    for a in range(m):
        inverse = 1.0 / out[u(a * m + a)]
        out[u(a * m + a)] = 1.0
        for b in range(m):
            out[u(a * m + b)] *= inverse
        for b in range(m):
            if b != a:
                factor = out[u(b * m + a)]
                out[u(b * m + a)] = 0.0
                add_scaled(out, b * m, out, a * m, m, -factor)


@kernel
def _expect(
    rows: Floats, weights: Floats, ends: Ints, blanks: Ints, pattern: Ints, precision: Floats,
    added: Floats, filled: Floats, spread: Floats, pull: Floats,
) -> None:  # fmt: skip
    """The E step. `rows` has zeros for blanks, and `precision` is the inverse of the moments.

    With K the precision, a row's blanks m have covariance C = K[m, m]⁻¹ and mean f = −C K[m, :] z.
    They add w (f zᵀ + z fᵀ + f fᵀ + C) to the moments; `added` gets half, to be symmetrised.
    """
    size, known = rows.shape[1], -1
    for i in range(len(rows)):
        if weights[i] == 0.0:
            continue
        own, row = blanks[ends[i] : ends[i + 1]], rows[i]
        mean, m = filled[ends[i] : ends[i + 1]], len(own)
        if pattern[i] != known:
            _invert(precision, own, spread)
            known = pattern[i]
        for a in range(m):
            total = 0.0
            for c in range(u(size)):
                total += precision[u(own[a]), c] * row[c]
            pull[a] = total
        for a in range(m):
            total = 0.0
            for b in range(m):
                total -= spread[u(a * m + b)] * pull[u(b)]
            mean[a] = total
        for a in range(m):
            at = own[a] * size
            add_scaled(added, at, row, 0, size, weights[i] * mean[a])
            for b in range(m):
                both = mean[a] * mean[u(b)] + spread[u(a * m + b)]
                added[u(at + own[u(b)])] += 0.5 * weights[i] * both


class EM(_Refitted):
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
        self.moments = self._converge(sums, weights[self._gaps], start, 0.0)
        self.covariance = moments.covariance(self.moments)

    def _step(self, rows: Floats, weights: Floats, precision: Floats) -> tuple[Floats, Floats]:
        size = len(precision)
        added, filled = np.zeros((size, size)), np.empty(len(self._blanks))
        _expect(
            rows, weights, self._ends, self._blanks, self._pattern, precision,
            added.ravel(), filled, np.empty(size * size), np.empty(size),
        )  # fmt: skip
        return added + added.T, filled

    def _converge(self, sums: Floats, weights: Floats, start: Floats, slack: float) -> Floats:
        """Iterate until what remains is under `slack` times the distance come, or negligible."""
        current, before = start, 0.0
        for _ in range(_MAX_ROUNDS // 20 if slack else _MAX_ROUNDS):
            precision = self._precision if current is start and slack else _precision(current)
            new = (sums + self._step(self._rows, weights, precision)[0]) / sums[0, 0]
            change, current = float(np.linalg.norm(new - current)), new
            rate = min(change / before, 0.99) if before else 0.99
            if change * rate / (1 - rate) < max(slack * np.linalg.norm(new - start), 1e-9):
                break
            before = change
        return current

    @cached_property
    def _precision(self) -> Floats:
        return _precision(self.moments)

    def _refit(self, draws: Draws) -> Iterator[Floats]:
        unit, weights = draws.unit[self._gaps], self.weights[self._gaps]

        def refit(job: tuple[Floats, Ints]) -> Floats:
            return self._converge(job[0], weights * job[1][unit], self.moments, _RESAMPLE_SLACK)

        for batch, sums in moments.resampled_moments(self._zeroed, self.weights, draws):
            jobs = list(zip(sums, draws.counts[batch], strict=True))
            yield moments.covariance(np.array(list(pool.run(refit, jobs))))

    def imputed(self, seed: int) -> tuple[Floats, Floats, Ints]:
        """Columns without blanks, their weights, and the row that each came from.

        An incomplete row appears once per imputation, sharing its weight. Its blanks are a draw x*
        from the fitted normal, moved by E[blanks | answers − x*], which is a conditional draw.
        """
        rng = np.random.default_rng(seed)
        eigenvalues, vectors = np.linalg.eigh(self.covariance)
        root = vectors * np.sqrt(np.maximum(eigenvalues, 0.0))
        whole = np.setdiff1d(np.arange(len(self.weights)), self._gaps)
        copies = [self.columns[:, whole]]
        for _ in range(IMPUTATIONS):
            noise = np.zeros_like(self._rows)
            noise[:, 1:] = rng.standard_normal((len(noise), len(root))) @ root.T
            moved = np.where(self._blank, 0.0, self._rows - noise)
            rows = self._rows.copy()
            means = self._step(moved, np.ones(len(rows)), self._precision)[1]
            rows[self._blank] = means + noise[self._blank]
            copies.append(rows.T)
        source = np.concatenate([whole, np.tile(self._gaps, IMPUTATIONS)])
        weights = self.weights[source]
        weights[len(whole) :] /= IMPUTATIONS
        return np.ascontiguousarray(np.concatenate(copies, axis=1)), weights, source


def _precision(second_moments: Floats) -> Floats:
    return np.asarray(np.linalg.inv(second_moments + _RIDGE * np.eye(len(second_moments))))
