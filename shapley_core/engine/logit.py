"""Weighted cumulative-logit fits of many subsets. Logistic regression is the case of two levels.

P(y ≤ k) = F(θ_k − η), with F the logistic function and η = x·β. For a row at level k, write
a = F(θ_k − η), b = F(θ_{k−1} − η) and d = θ_k − θ_{k−1}. Its likelihood is a (1 − b) (1 − e^−d), so

    ∂/∂η = a + b − 1          ∂²/∂η²    = −a(1−a) − b(1−b)
    ∂/∂θ_k = 1 − a + q        ∂/∂θ_{k−1} = −b − q,     where q = 1 / (e^d − 1)

Parameters are the thresholds and then the coefficients. Each subset starts from the last one's fit.
"""

import math
from dataclasses import dataclass

import numpy as np

from shapley_core.common import progress
from shapley_core.engine.kernels import Flags, Floats, Ints, add_scaled, eliminate, kernel, step
from shapley_core.engine.kernels import unsigned as u

TOLERANCE = 3e-8
"""The last step's promised gain is added to the fit, which leaves a hundredth of this as error."""
_BLOCK = 256
_MAX_STEPS = 60


@step
def _dot(left: Floats, right: Floats, count: int) -> float:
    total = 0.0
    for i in range(u(count)):
        total += left[i] * right[i]
    return total


@kernel
def _evaluate(
    x: Floats, weights: Floats, ends: Ints, active: Ints, theta: Floats, curvature: bool,
    gradient: Floats, hessian: Floats, terms: Floats, scratch: Floats,
) -> float:  # fmt: skip
    """The log-likelihood, with each row's term, the gradient and, if asked, minus the Hessian."""
    cuts, m = len(ends) - 2, len(active)
    eta, slope, upper, lower, bent = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for a in range(cuts + m):
        gradient[a] = 0.0
        for b in range(cuts + m if curvature else 0):
            hessian[a, b] = 0.0
    total = 0.0
    for level in range(cuts + 1):
        top, bottom = level == cuts, level == 0
        high = 0.0 if top else math.exp(-theta[level])
        low = 0.0 if bottom else math.exp(theta[level - 1])
        if high * low >= 1.0:
            return -math.inf
        q, constant = high * low / (1.0 - high * low), math.log1p(-high * low)
        for start in range(ends[level], ends[level + 1], _BLOCK):
            n = min(_BLOCK, ends[level + 1] - start)
            w, own = weights[start:], terms[start:]
            for i in range(u(n)):
                eta[i] = 0.0
            for a in range(m):
                add_scaled(eta, 0, x[active[a]], start, n, theta[cuts + a])
            for i in range(u(n)):
                eta[i] = math.exp(min(max(eta[i], -300.0), 300.0))
            mass = above = below = bend_up = bend_down = 0.0
            for i in range(u(n)):
                share = 1.0 / ((1.0 + eta[i] * high) * (eta[i] + low))
                at_most, at_least = (eta[i] + low) * share, eta[i] * (1.0 + eta[i] * high) * share
                own[i] = eta[i] * share
                slope[i] = w[i] * (at_most - at_least)
                upper[i] = w[i] * at_most * (1.0 - at_most)
                lower[i] = w[i] * at_least * (1.0 - at_least)
                mass += w[i]
                above += w[i] * (1.0 - at_most)
                below += w[i] * (1.0 - at_least)
                bend_up += upper[i]
                bend_down += lower[i]
            for i in range(u(n)):
                own[i] = math.log(own[i]) + constant
            total += _dot(w, own, n)
            if not top:
                gradient[level] += above + mass * q
            if not bottom:
                gradient[level - 1] -= below + mass * q
            for a in range(m):
                gradient[cuts + a] += _dot(slope, x[active[a], start:], n)
            if not curvature:
                continue
            gap = mass * q * (1.0 + q)
            if not top:
                hessian[level, level] += bend_up + gap
            if not bottom:
                hessian[level - 1, level - 1] += bend_down + gap
                if not top:
                    hessian[level - 1, level] -= gap
            for a in range(m):
                column = x[active[a], start:]
                up = down = 0.0
                for i in range(u(n)):
                    up += upper[i] * column[i]
                    down += lower[i] * column[i]
                    bent[i] = (upper[i] + lower[i]) * column[i]
                if not top:
                    hessian[level, cuts + a] -= up
                if not bottom:
                    hessian[level - 1, cuts + a] -= down
                for b in range(a, m):
                    hessian[cuts + a, cuts + b] += _dot(bent, x[active[b], start:], n)
    return total


@step
def _newton(hessian: Floats, gradient: Floats, count: int, flat: Floats, move: Floats) -> float:
    """Solve for the move, and return the gain that it promises. A dependent column stays put."""
    size = count + 1
    for a in range(count):
        move[a] = 1.0 / math.sqrt(hessian[a, a]) if hessian[a, a] > 1e-30 else 0.0
    for a in range(count):
        for b in range(a, count):
            flat[a * size + b] = hessian[a, b] * move[a] * move[b]
        flat[a * size + count] = gradient[a] * move[a]
    flat[size * size - 1] = 0.0
    eliminate(flat, size, 0, count)
    for a in range(count - 1, -1, -1):
        rest = flat[a * size + count]
        for b in range(a + 1, count):
            rest -= flat[a * size + b] * flat[b * size + count]
        flat[a * size + count] = rest / flat[a * size + a] if flat[a * size + a] > 1e-10 else 0.0
    for a in range(count):
        move[a] *= flat[a * size + count]
    return float(-0.5 * flat[size * size - 1])


@kernel
def _fit_all(
    x: Floats, weights: Floats, ends: Ints, null: Floats, null_fit: float, tolerance: float,
    subsets: Flags, credit: Floats, fits: Floats, found: Floats, credited: Floats,
    chosen: Ints, vectors: Floats, hessian: Floats, flat: Floats, terms: Floats, scratch: Floats,
) -> None:  # fmt: skip
    """Damped Newton steps, keeping the Hessian while it serves. See `Logit.fit`."""
    cuts = len(null)
    theta, gradient, move = vectors[0], vectors[1], vectors[2]
    for row in range(len(subsets)):
        m, undoes = 0, row >= 3
        for column in range(len(x)):
            if subsets[row, column]:
                chosen[m] = column
                m += 1
            if undoes:
                change = subsets[row, column] + 0 - subsets[row - 1, column]
                undoes = change == subsets[row - 3, column] + 0 - subsets[row - 2, column]
        for a in range(cuts + m):
            at = a if a < cuts else cuts + chosen[a - cuts]
            theta[a] = found[row - 1, at] if row else null[a] if a < cuts else 0.0
            if undoes:
                # In Gray-code order, every other step undoes the last but one. So does its fit.
                theta[a] += found[row - 3, at] - found[row - 2, at]
        best, promise, warm = -math.inf, 0.0, row > 0
        fresh = row >= 0  # Not the literal True, for which Numba would compile a second copy.
        for steps in range(2 * _MAX_STEPS):
            fit = _evaluate(
                x, weights, ends, chosen[:m], theta, fresh, gradient, hessian, terms, scratch
            )
            if warm and not fit > null_fit - 1e-3:
                # The last fit is a worse start than nothing, as after separation.
                for a in range(cuts + m):
                    theta[a] = null[a] if a < cuts else 0.0
            elif not fit >= best - 1e-13:
                for a in range(cuts + m):
                    move[a] *= 0.5
                    theta[a] -= move[a]
                fresh = True
            else:
                before, best = promise, fit
                promise = _newton(hessian, gradient, cuts + m, flat, move)
                if promise < tolerance or steps >= _MAX_STEPS:
                    break
                longest = 4.0
                for a in range(cuts + m):
                    longest = max(longest, abs(move[a]))
                for a in range(cuts + m):
                    move[a] *= 4.0 / longest
                    theta[a] += move[a]
                fresh = promise > 0.03 or (before > 0.0 and promise > 0.02 * before)
            warm = False
        fits[row] = best + promise * (promise < tolerance)
        for a in range(cuts + m):
            found[row, a if a < cuts else cuts + chosen[a - cuts]] = theta[a] + move[a]
        for driver in range(credit.shape[1]):
            if credit[row, driver] != 0.0:
                add_scaled(credited[driver], 0, terms, 0, len(terms), credit[row, driver])


@dataclass(frozen=True)
class Fits:
    r2: Floats
    """McFadden's R² of each subset."""
    parameters: Floats
    """[subset, thresholds then columns], zero for a column that is out."""
    credited: Floats
    """[driver, distinct row]: each row's own log-likelihood, summed by `credit`, in R² units."""


class Logit:
    """Distinct rows, sorted by their outcome level, with weights that add up to 1."""

    def __init__(self, x: Floats, level: Ints, weights: Floats) -> None:
        """`x` is [column, row] on a scale of about 1; `level` counts from 0 without gaps."""
        first, self.distinct = _distinct_rows(x, level)
        self.x, self.level = np.take(x, first, axis=1), level[first]
        self.weights = np.bincount(self.distinct, weights) / weights.sum()
        self.level_starts = np.concatenate([[0], np.cumsum(np.bincount(self.level))])
        shares = np.bincount(level, weights) / weights.sum()
        below, above = np.cumsum(shares)[:-1], np.cumsum(shares[::-1])[::-1][1:]
        self._null, self.null_fit = np.log(below / above), float(shares @ np.log(shares))
        self.cuts = len(self._null)

    def fit(
        self, subsets: Flags, credit: Floats | None = None, tolerance: float = TOLERANCE
    ) -> Fits:
        """Fit each subset of columns until a further step would gain under `tolerance` of R²."""
        progress.checkpoint()
        credit = np.empty((len(subsets), 0)) if credit is None else np.ascontiguousarray(credit)
        size, rows = self.cuts + len(self.x), len(self.weights)
        fits, found = np.empty(len(subsets)), np.zeros((len(subsets), size))
        credited = np.zeros((credit.shape[1], rows))
        _fit_all(
            self.x, self.weights, self.level_starts, self._null, self.null_fit,
            -tolerance * self.null_fit, np.ascontiguousarray(subsets), credit, fits, found,
            credited, np.empty(size, dtype=np.int64), np.zeros((3, size)), np.empty((size, size)),
            np.empty((size + 1) ** 2), np.empty(rows), np.empty((5, _BLOCK)),
        )  # fmt: skip
        return Fits(1 - fits / self.null_fit, found, credited / -self.null_fit)

    def full(self, tolerance: float = TOLERANCE) -> Fits:
        return self.fit(np.ones((1, len(self.x)), dtype=bool), tolerance=tolerance)

    def separating(self) -> Flags:
        """The columns that predict some answers perfectly: their coefficients never settle."""
        loose, tight = (
            self.full(tolerance).parameters[0, self.cuts :] for tolerance in (1e-7, 1e-12)
        )
        drift = np.abs(tight - loose) * np.ptp(self.x, axis=1)
        return np.asarray(drift > max(1.0, 0.25 * drift.max()))

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The full model's gradient, and minus its Hessian."""
        progress.checkpoint()
        size, rows = len(parameters), len(self.weights)
        gradient, hessian = np.empty(size), np.zeros((size, size))
        _evaluate(
            self.x, self.weights, self.level_starts, np.arange(len(self.x), dtype=np.int64),
            parameters, True, gradient, hessian, np.empty(rows), np.empty((5, _BLOCK)),
        )  # fmt: skip
        return gradient, hessian + np.triu(hessian, 1).T

    def information(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Minus the full model's Hessian, and each distinct row's score as [parameter, row]."""
        level, row = self.level, np.arange(len(self.weights))
        cumulative = at_most(parameters, self.x)
        a, b = cumulative[level + 1, row], cumulative[level, row]
        q = 1 / np.expm1(np.diff([-np.inf, *parameters[: self.cuts], np.inf]))[level]
        thresholds = np.zeros((self.cuts + 2, len(row)))
        thresholds[level + 1, row], thresholds[level, row] = 1 - a + q, -b - q
        scores = np.concatenate([thresholds[1:-1], (a + b - 1) * self.x])
        return self.derivatives(parameters)[1], scores


def _distinct_rows(x: Floats, level: Ints) -> tuple[Ints, Ints]:
    """One of each set of identical rows, in order of level; and for each row, which that is."""
    rows = np.empty((len(level), 1 + len(x)))
    # Big-endian, so that sorting the rows as bytes sorts them by level.
    rows[:, 0].view(">i8")[:], rows[:, 1:] = level, x.T
    keys = rows.view(f"V{rows.shape[1] * 8}").ravel()
    _, first, distinct = np.unique(keys, return_index=True, return_inverse=True)
    return first, distinct


def at_most(parameters: Floats, x: Floats) -> Floats:
    """P(level < k) as [k, row], from 0 for the first k to 1 for the last."""
    cuts = len(parameters) - len(x)
    thresholds = np.array([-np.inf, *parameters[:cuts], np.inf])
    return np.asarray(0.5 + 0.5 * np.tanh((thresholds[:, None] - parameters[cuts:] @ x) / 2))
