"""The outcome that goes with other driver scores, from a fitted model and never from the shares.

The model is a cumulative logit of the outcome's answers, so a prediction cannot leave the scale,
and a 0–10 outcome yields its promoters and detractors too.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.ordinal import MAX_LEVELS
from shapley_core.analysis.uncertainty import ENDS
from shapley_core.engine import logit, pool, regression
from shapley_core.engine.kernels import Floats
from shapley_core.errors import ChoiceError

_BLOCK = 2**15


@dataclass(frozen=True)
class Estimate:
    now: float
    expected: float
    low: float
    high: float
    """The 95% range of `expected`, taking `now` as given."""


@dataclass(frozen=True)
class Prediction:
    scores: dict[str, float]
    outcome: Estimate
    """The outcome's mean."""
    nps: Estimate | None
    """For a 0–10 outcome: percent at 9 or 10, less percent at 0 to 6."""


class Predictor:
    def __init__(self, fit: Fit) -> None:
        base, filled = fit.base, fit.filled
        self._base, self._x = base, filled.columns[1:-1]
        self._weights = filled.weights / filled.weights.sum()
        scores = base.scores(base.roles.outcome)[filled.source]
        cuts = np.unique(scores)
        if len(cuts) > MAX_LEVELS:
            cuts = np.quantile(scores, np.linspace(0, 1, MAX_LEVELS + 1)[1:], method="lower")
            cuts = np.unique([scores.min(), *cuts])
        level = np.searchsorted(cuts, scores)
        self._shares = np.bincount(level, self._weights)
        self._values = np.bincount(level, self._weights * scores) / self._shares
        self._nps = None
        if base.roles.outcome.column.scale == (0, 10) and (scores % 1 == 0).all():
            self._nps = 100.0 * (cuts >= 9) - 100.0 * (cuts <= 6)

        model = logit.Logit(self._x, level, filled.weights)
        self._parameters = model.full().parameters[0]
        information, scored = model.information(self._parameters)
        person = base.person[filled.source]
        by_person = np.array(
            [np.bincount(person, row[model.distinct] * self._weights) for row in scored]
        )
        inverse = regression.power(information, -1)
        self._variance = inverse @ (by_person @ by_person.T) @ inverse
        self._before = self._cumulative({})
        self.means = {
            term.name: priorities.mean(base.scores(term), base.weights)
            for term, direction in zip(base.roles.drivers, fit.direction, strict=True)
            if direction
        }
        """The mean score of each driver that can be moved."""

    def predict(self, scores: Mapping[str, float]) -> Prediction:
        """Everyone moves the same part of their way to the scale's end, so nobody leaves it."""
        base, moves = self._base, {}
        for name, score in scores.items():
            if name not in self.means:
                raise ChoiceError(f"“{name}” is not a driver with a score that can be moved.")
            place = base.spec.drivers.index(name)
            low, high = priorities.ends(base.roles.drivers[place])
            if not low <= score <= high:
                raise ChoiceError(
                    f"“{name}” runs from {low:g} to {high:g}, so it cannot be {score:g}."
                )
            column, now = base.first_columns[place], self.means[name]
            end = high if score > now else low
            if score != now:
                target = (end - base.centre[column]) / base.spread[column]
                moves[column - 1] = (target, (score - now) / (end - now))
        change = self._cumulative(moves) - self._before
        nps = None if self._nps is None else self._estimate(self._nps, change)
        return Prediction(dict(scores), self._estimate(self._values, change), nps)

    def _cumulative(self, moves: Mapping[int, tuple[float, float]]) -> Floats:
        """Per threshold: the mean chance of being at or below it, and then that mean's gradient."""

        def block(rows: slice) -> Floats:
            x, weights = self._x[:, rows].copy(), self._weights[rows]
            for column, (target, part) in moves.items():
                x[column] += part * (target - x[column])
            chance = logit.at_most(self._parameters, x)[1:-1]
            slope = chance * (1 - chance) * weights
            return np.column_stack([chance @ weights, np.diag(slope.sum(axis=1)), -slope @ x.T])

        return np.asarray(sum(pool.run(block, pool.slices(len(self._weights), _BLOCK))))

    def _estimate(self, values: Floats, change: Floats) -> Estimate:
        """The observed mean of `values` plus the modelled change, with a delta-method range."""
        moved, *gradient = -np.diff(values) @ change
        margin = ndtri(ENDS[1]) * np.sqrt(max(gradient @ self._variance @ gradient, 0.0))
        now = float(self._shares @ values)
        found = np.clip(now + moved + margin * np.array([0, -1, 1]), values.min(), values.max())
        return Estimate(now, *found.tolist())
