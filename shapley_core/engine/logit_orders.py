"""Every cumulative-logit model along many orders of entry, fitted side by side.

A row's likelihood is F(θ_k − η) · F(η − θ_{k−1}) · (1 − e^−d), as in `logit`, and each F is that of
a linear function of the parameters: a "side" of the row. So one matrix product gives every side
under every model, and a second gives every gradient. Single precision is enough for both.

No model gets a Hessian of its own. Each lies between the empty model and the full one, whose
Hessians are known, and one Cholesky factor per order inverts a Hessian for all that order's models.
A model starts at, and steps by, a blend of the two, by how much of the full fit it has. Most settle
after one pass over the rows. Any that has not after a few is left to Newton's method.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shapley_core.engine import pool
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.logit import Logit

TOLERANCE = 1e-3
"""Of the drivers' whole fit. A model has settled when its next step promises less than this, which
is then added: what is left moves a share by about a hundredth of a point."""
_MAX_PASSES = 8
_BLOCK_CELLS = 2**16
_RIDGE = 1e-8
"""Keeps the Hessians of twins invertible."""


@dataclass(frozen=True)
class Walks:
    """The models with no driver, with one, and so on to all, as [order, drivers in it]."""

    orders: Ints
    r2: Floats
    parameters: NDArray[np.float32]


class _NestedInverse:
    """Inverts a Hessian for each model along each order.

    With H = L Lᵀ in an order's sequence, the model of its first m parameters has the inverse MᵀM,
    where M is the first m rows of L⁻¹.
    """

    def __init__(self, hessian: Floats, sequences: Ints, inside: Flags) -> None:
        ridged = hessian + _RIDGE * np.eye(len(hessian))
        factors = np.linalg.cholesky(ridged[sequences[:, :, None], sequences[:, None, :]])
        back = np.argsort(sequences)[:, None, :]
        self._rows = np.take_along_axis(np.tril(np.linalg.inv(factors)), back, axis=2)
        self._inside = inside

    def solve(self, gradients: Floats) -> tuple[Floats, Floats]:
        """Newton's step for each [order, model], and the gain that it promises."""
        scores = (gradients @ self._rows.swapaxes(1, 2)) * self._inside
        return scores @ self._rows, 0.5 * np.einsum("omp,omp->om", scores, scores)


class _Pilot:
    """How far one order's fits lay from their starts: in their coefficients' overall size, and in
    their thresholds. Other models with as much of the full fit are off in much the same way."""

    def __init__(
        self, part: Floats, start: Floats, fitted: Floats, hessian: Floats, cuts: int
    ) -> None:
        self._part, self._cuts = part, cuts
        pull = start[:, cuts:] @ hessian[cuts:, cuts:]
        extra, size = (np.sum(pull * one[:, cuts:], axis=1) for one in (fitted - start, start))
        self._changes = [extra / (size + 1e-9), *(fitted - start)[:, :cuts].T]

    def corrected(self, starts: Floats, part: Floats) -> Floats:
        changes = np.stack([np.interp(part, self._part, one) for one in self._changes], axis=-1)
        thresholds, coefficients = np.split(starts, [self._cuts], axis=-1)
        return np.concatenate(
            [thresholds + changes[..., 1:], coefficients * (1 + changes[..., :1])], axis=-1
        )


class OrderFitter:
    """The first `fixed` columns of the model are in every fit; each driver has `widths` more."""

    def __init__(self, model: Logit, fixed: int, widths: tuple[int, ...]) -> None:
        self._model, self._held = model, model.cuts + fixed
        self._widths = np.array(widths)
        ends = model.fit(np.arange(len(model.x)) < np.array([[fixed], [len(model.x)]]))
        self.ends, self._anchors = ends.r2, ends.parameters
        """The fit with no driver, and with all."""
        (self._slope, empty), (_, full) = map(model.derivatives, ends.parameters)
        # Under separation the full model has no curvature left in some direction.
        self._hessians = empty, full + 1e-4 * empty
        cuts, starts = model.cuts, model.level_starts
        below, above = slice(starts[-2]), slice(starts[1], None)
        self._below, self._above = below, above
        self._weights = np.append(model.weights[below], model.weights[above]).astype(np.float32)
        self._sides = np.zeros((len(self._weights), cuts + len(model.x)), dtype=np.float32)
        """[side, parameter]: a side's likelihood is 1 / (1 + e^(side · parameters))."""
        lower, upper = self._sides[: below.stop], self._sides[below.stop :]
        lower[:, cuts:], upper[:, cuts:] = model.x.T[below], -model.x.T[above]
        lower[np.arange(len(lower)), model.level[below]] = -1
        upper[np.arange(len(upper)), model.level[above] - 1] = 1
        self._inner_mass = np.bincount(model.level, model.weights)[1:-1]
        self._pilot: _Pilot | None = None
        self._pilot = self._fit(np.arange(len(widths))[None])[1]

    @property
    def sides(self) -> int:
        return len(self._weights)

    def _blocks(self, models: int) -> list[slice]:
        return pool.slices(self.sides, max(_BLOCK_CELLS // models, 128))

    def _evaluate(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Each model's log-likelihood and gradient."""
        single = parameters.astype(np.float32)
        fit, gradient = np.zeros(len(parameters)), np.zeros_like(parameters)
        for block in self._blocks(len(parameters)):
            sides, weights = self._sides[block], self._weights[block]
            odds = np.exp(single @ sides.T)
            total = odds + 1
            odds /= total
            odds *= weights
            gradient -= odds @ sides
            fit -= np.log(total, out=total) @ weights
        cuts = self._model.cuts
        gaps = np.diff(parameters[:, :cuts])
        push = self._inner_mass / np.expm1(gaps)
        gradient[:, 1:cuts] += push
        gradient[:, : cuts - 1] -= push
        return fit + np.log(-np.expm1(-gaps)) @ self._inner_mass, gradient

    def fit(self, orders: Ints) -> Walks:
        return self._fit(orders)[0]

    def _fit(self, orders: Ints) -> tuple[Walks, _Pilot]:
        model, held, (start, end) = self._model, self._held, self.ends
        entry = np.repeat(1 + np.argsort(orders), self._widths, axis=1)
        entry = np.concatenate([np.zeros((len(orders), held), dtype=np.int64), entry], axis=1)
        sizes = np.arange(orders.shape[1] + 1)[:, None]
        inside = np.sort(entry)[:, None, :] <= sizes
        sequences = np.argsort(entry, kind="stable")
        empty, full = (_NestedInverse(one, sequences, inside) for one in self._hessians)

        # The best of each model under the quadratic at the empty model, and under that at the full.
        from_empty, gain = empty.solve(self._slope[None, None])
        from_full = full.solve((self._hessians[1] @ self._anchors[1])[None, None])[0]
        part = gain / np.maximum(gain[:, -1:], 1e-300)
        nearer_full = 1 - np.square(1 - part[..., None])
        parameters = _blend(self._anchors[0] + from_empty, from_full, nearer_full)
        parameters[:, 0], parameters[:, -1] = self._anchors
        guess = parameters[0].copy()
        if self._pilot:
            parameters[:, 1:-1] = self._pilot.corrected(parameters[:, 1:-1], part[:, 1:-1])

        tolerance = -TOLERANCE * (end - start) * model.null_fit
        r2, best = np.full(part.shape, np.nan), np.full(part.shape, -np.inf)
        r2[:, 0], r2[:, -1] = start, end
        moving = np.isnan(r2)
        with np.errstate(all="ignore"):
            for _ in range(_MAX_PASSES):
                fit, gradient = np.full(part.shape, np.nan), np.zeros_like(parameters)
                fit[moving], gradient[moving] = self._evaluate(parameters[moving])
                moving, best = fit > best, fit
                gradient[~moving] = 0.0
                (short, least), (long, most) = empty.solve(gradient), full.solve(gradient)
                parameters += _blend(short, long, part[..., None])
                settled = moving & (np.maximum(least, most) < tolerance)
                r2[settled] = 1 - (fit + _blend(least, most, part))[settled] / model.null_fit
                moving &= ~settled
                if not moving.any():
                    break
        if (left := np.isnan(r2)).any():
            fits = model.fit((entry[:, None, model.cuts :] <= sizes)[left], tolerance=1e-6)
            r2[left], parameters[left] = fits.r2, fits.parameters
        pilot = _Pilot(part[0], guess, parameters[0], self._hessians[0], model.cuts)
        return Walks(orders, r2, parameters.astype(np.float32)), pilot

    def credited(self, walks: list[Walks]) -> Floats:
        """[driver, distinct row]: each row's own part in the mean gains of these walks."""
        orders = np.concatenate([one.orders for one in walks])
        parameters = np.concatenate([one.parameters for one in walks])
        model, places = self._model, np.argsort(orders)
        by_side = np.zeros((orders.shape[1], self.sides), dtype=np.float32)

        def add(block: slice) -> None:
            sides = self._sides[block].T
            for place, walk in zip(places, parameters, strict=True):
                loss = np.log(1 + np.exp(np.minimum(walk @ sides, 80)))
                by_side[:, block] += (loss[:-1] - loss[1:])[place]

        list(pool.run(add, self._blocks(orders.shape[1])))
        gaps = np.diff(parameters[..., : model.cuts].astype(float))
        inner = np.diff(np.log(-np.expm1(-gaps.clip(1e-12))), axis=1)
        by_level = np.take_along_axis(inner, places[..., None], axis=1).sum(axis=0)
        found = np.pad(by_level, ((0, 0), (1, 1)))[:, model.level]
        found[:, self._below] += by_side[:, : self._below.stop]
        found[:, self._above] += by_side[:, self._below.stop :]
        return np.asarray(found / (-model.null_fit * len(orders)))


def _blend(first: Floats, second: Floats, part: Floats) -> Floats:
    return first + part * (second - first)
