"""A cumulative logit of the outcome, with a variance that allows for weights and for people.

It is the scale on which a straight line is straight: a yes/no outcome, or one near its ceiling,
bends in its own units whatever the drivers do.
"""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.ordinal import MAX_LEVELS
from shapley_core.engine import logit, regression
from shapley_core.engine.kernels import Floats, Ints


@dataclass(frozen=True, eq=False)
class OutcomeModel:
    level: Ints
    """For each row of `fit.filled`: its answer, or for a quantity its band, counted from 0."""
    parameters: Floats
    """The thresholds, and then one coefficient per column."""
    variance: Floats
    error: Floats
    """Per coefficient. The larger of the robust and textbook errors: the first runs low on a
    column that rests on few people."""

    @property
    def cuts(self) -> int:
        return len(self.parameters) - len(self.error)

    @property
    def coefficients(self) -> Floats:
        return self.parameters[self.cuts :]

    @classmethod
    def of(cls, fit: Fit, x: Floats) -> "OutcomeModel":
        """`x` is [column, row of `fit.filled`], on a scale of about 1."""
        base, filled = fit.base, fit.filled
        level = _levels(base.scores(base.roles.outcome)[filled.source])
        model = logit.Logit(x, level, filled.weights)
        parameters = model.full().parameters[0]
        information, scored = model.information(parameters)
        # The fit gives all of two duplicates' effect to the first. This gives each half.
        spans = regression.power(information[model.cuts :, model.cuts :], 0)
        if np.trace(spans) < len(x) - 0.5:
            products = (x * filled.weights) @ x.T / filled.weights.sum()
            parameters[model.cuts :] = regression.power(products, 0) @ parameters[model.cuts :]
        person, weights = base.person[filled.source], filled.weights / filled.weights.sum()
        by_person = np.array([np.bincount(person, row[model.distinct] * weights) for row in scored])
        inverse = regression.power(information, -1)
        variance = inverse @ (by_person @ by_person.T) @ inverse
        larger = np.maximum(np.diag(variance), np.diag(inverse) / base.effective_n)
        return cls(level, parameters, variance, np.sqrt(larger[model.cuts :]) + 1e-12)


def _levels(scores: Floats) -> Ints:
    cuts = np.unique(scores)
    if len(cuts) > MAX_LEVELS:
        cuts = np.quantile(scores, np.linspace(0, 1, MAX_LEVELS + 1)[1:], method="lower")
        cuts = np.unique([scores.min(), *cuts])
    return np.searchsorted(cuts, scores)
