"""The outcome that goes with other driver scores, from a fitted model and never from the shares.

The model is a cumulative logit of the outcome's answers, so a prediction cannot leave the scale,
and a 0–10 outcome yields its promoters and detractors too.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri

from shapley_core.analysis.actions.outcome_model import OutcomeModel
from shapley_core.analysis.actions.scores import ends
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.level import Metric
from shapley_core.analysis.uncertainty import ENDS
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.errors import ChoiceError

_MAX_ROWS = 20_000
"""The model is fitted to every row, and its predictions are averaged over this many at most."""


@dataclass(frozen=True)
class Estimate:
    now: float
    expected: float
    low: float
    high: float
    """The 95% range of `expected`, taking `now` as given."""

    @property
    def change(self) -> float:
        return self.expected - self.now

    @property
    def within_chance(self) -> bool:
        return self.low <= self.now <= self.high


@dataclass(frozen=True)
class Prediction:
    """The outcome today and with these `scores`: as its `level`, its mean, and its NPS."""

    scores: dict[str, float]
    level: Estimate
    """In the units of `result.level`."""
    outcome: Estimate
    """The outcome's mean."""
    nps: Estimate | None
    """For a 0–10 outcome: percent at 9 or 10, less percent at 0 to 6."""


@dataclass(frozen=True)
class _Move:
    column: int
    part: float
    """How much of their way to the scale's end people go."""
    distance: Floats
    """Each row's way to that end, in standard deviations; 0 for those who were not asked."""
    all_or_nothing: bool
    """A yes/no answer cannot move part of the way: that part of the people change it."""


def outcome_model(fit: Fit) -> OutcomeModel:
    return fit.base.kept("outcome model", lambda: OutcomeModel.of(fit, fit.filled.columns[1:-1]))


class Predictor:
    def __init__(self, fit: Fit, rows: Flags, means: Mapping[str, float], metric: Metric) -> None:
        """For these rows of the survey, where the drivers that can be moved have these means."""
        base, filled = fit.base, fit.filled
        self._means, self.model, self._base = means, outcome_model(fit), base
        origin = base.rows[filled.source]
        # A group in which nobody answered everything borrows the others' pattern of answers.
        used = np.flatnonzero(rows[origin]) if rows[origin].any() else np.arange(len(origin))
        if len(used) > _MAX_ROWS:
            used = np.sort(np.random.default_rng(0).choice(used, _MAX_ROWS, replace=False))
        self._origin, self._x = origin[used], filled.columns[1:-1, used]
        self._weights = filled.weights[used] / filled.weights[used].sum()
        self._line = self.model.coefficients @ self._x
        column, level = base.roles.outcome.column, self.model.level
        answers = column.scores()
        metrics = [metric, Metric("mean", column.scale)]
        if metric.kind == "nps" or (column.scale == (0, 10) and not (answers % 1 > 0).any()):
            metrics.append(Metric("nps", column.scale))
        totals = [np.bincount(level, filled.weights * m.values(answers[origin])) for m in metrics]
        self._values = np.array(totals) / np.bincount(level, filled.weights)
        """[metric, level of the outcome]."""
        self._now = np.array([base.topline.value(m.values(answers), rows) for m in metrics])
        self._before = self._mean(0.0, self._weights, {})

    def predict(self, scores: Mapping[str, float], looseness: float = 0.0) -> Prediction:
        """Everyone moves the same part of their way to the scale's end, so nobody leaves it.

        `looseness` is the relative standard error of the move itself, where that is an estimate.
        """
        moves = [self._move(name, score) for name, score in scores.items()]
        change = self._after([move for move in moves if move.part]) - self._before
        moved, gradient = change[:, 0], change[:, 1:]
        variance = ((gradient @ self.model.variance) * gradient).sum(axis=1) + (
            looseness * moved
        ) ** 2
        margins = ndtri(ENDS[1]) * np.sqrt(variance.clip(0))
        found = []
        for now, step, margin, values in zip(self._now, moved, margins, self._values, strict=True):
            three = now + step + margin * np.array([0, -1, 1])
            three = three.clip(min(values.min(), now), max(values.max(), now))
            found.append(Estimate(float(now), *three.tolist()))
        return Prediction(dict(scores), found[0], found[1], found[2] if found[2:] else None)

    def _move(self, name: str, score: float) -> _Move:
        base = self._base
        if name not in self._means:
            raise ChoiceError(f"“{name}” is not a driver with a score that can be moved.")
        place = base.spec.drivers.index(name)
        term, column, now = base.roles.drivers[place], base.first_columns[place], self._means[name]
        low, high = ends(term)
        if not low <= score <= high:
            raise ChoiceError(f"“{name}” runs from {low:g} to {high:g}, so it cannot be {score:g}.")
        end = high if score > now else low
        distance = (end - base.centre[column]) / base.spread[column] - self._x[column - 1]
        if term.route:
            distance *= term.route.asked[self._origin]
        part = (score - now) / (end - now) if abs(score - now) > 1e-12 * (high - low) else 0.0
        return _Move(column - 1, part, distance, term.column.kind == "binary")

    def _after(self, moves: list[_Move]) -> Floats:
        """Yes/no moves make a row's log odds a matter of chance. Two points with the same mean,
        variance and skew stand for them, which is exact where there is one such move."""
        beta = self.model.coefficients
        steps = {move.column: move.part * move.distance for move in moves}
        shift = sum((beta[column] * step for column, step in steps.items()), 0 * self._line)
        flips = [move for move in moves if move.all_or_nothing]
        if not flips:
            return self._mean(shift, self._weights, steps)
        part = np.array([[move.part] for move in flips])
        distance = np.array([move.distance for move in flips])
        jump = beta[[move.column for move in flips], None] * distance
        spread = np.sqrt((part * (1 - part) * jump**2).sum(axis=0)) + 1e-9
        skew = (part * (1 - part) * (1 - 2 * part) * (jump / spread) ** 3).sum(axis=0)
        widening = part * (1 - part) * jump * distance / spread
        total = 0 * self._before
        for z in skew / 2 + np.array([[1], [-1]]) * np.sqrt(1 + skew**2 / 4):
            own = {m.column: steps[m.column] + z * w for m, w in zip(flips, widening, strict=True)}
            total += self._mean(shift + z * spread, self._weights / (1 + z**2), steps | own)
        return total

    def _mean(self, shift: Floats | float, weights: Floats, steps: Mapping[int, Floats]) -> Floats:
        """Per metric: its modelled mean, less a constant, and then that mean's gradient.

        The log odds are moved by `shift`, whose gradient in a coefficient is that column's step.
        """
        model, rises = self.model, np.diff(self._values)
        above = expit(self._line + shift - model.parameters[: model.cuts, None])
        slope = above * (1 - above) * weights
        by_row = rises @ slope
        on_coefficients = by_row @ self._x.T
        for column, step in steps.items():
            on_coefficients[:, column] += by_row @ step
        on_thresholds = -rises * slope.sum(axis=1)
        return np.column_stack([rises @ above @ weights, on_thresholds, on_coefficients])
