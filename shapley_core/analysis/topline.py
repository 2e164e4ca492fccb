"""Weighted means of everyone who answered, whatever the model does with blanks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from shapley_core.analysis.spec import FitSpec
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.survey import Survey


@dataclass(frozen=True, eq=False)
class Mean:
    """A weighted mean, or a sum of such means: `a - b` allows for the people who are in both."""

    value: float
    """NaN where nobody answered."""
    influence: Floats
    """Per person: their part of the mean's error, Σ w (y − mean) / Σ w over their rows."""
    n: int
    """The people who answered."""
    effective: float
    """The unweighted people who would be as precise, by Kish's rule."""

    @cached_property
    def variance(self) -> float:
        return float(self.influence @ self.influence) if self.n > 1 else np.nan

    @property
    def _freedom(self) -> float:
        return max(self.effective - 1, 1.0)

    @property
    def margin(self) -> float:
        """Half of the 95% interval."""
        return float(stdtrit(self._freedom, 0.975) * np.sqrt(self.variance))

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of zero."""
        statistic = abs(self.value) / np.sqrt(self.variance + 1e-24)
        return float(2 * stdtr(self._freedom, -statistic))

    def __sub__(self, other: "Mean") -> "Mean":
        """Its `n` and `effective` are those of the smaller side."""
        return Mean(
            self.value - other.value,
            self.influence - other.influence,
            min(self.n, other.n),
            min(self.effective, other.effective),
        )


@dataclass(frozen=True, eq=False)
class Topline:
    """Every row of the prepared survey. Values and selections are arrays of that length."""

    weights: Floats
    """Zero for a row that is left out, such as a straight-liner."""
    person: Ints

    @cached_property
    def people(self) -> int:
        return int(self.person.max()) + 1

    def counted(self, values: Floats, rows: Flags | None = None) -> Ints:
        """Those of the rows that have a value and a weight."""
        given = (self.weights > 0) & ~np.isnan(values)
        return np.flatnonzero(given if rows is None else given & rows)

    def people_in(self, rows: Flags) -> int:
        return int(np.count_nonzero(np.bincount(self.person[rows & (self.weights > 0)])))

    def value(self, values: Floats, rows: Flags | None = None) -> float:
        """The mean alone, which is quicker."""
        used = self.counted(values, rows)
        return float(np.average(values[used], weights=self.weights[used])) if len(used) else np.nan

    def mean(self, values: Floats, rows: Flags | None = None) -> Mean:
        """The variance is the survey sampler's, with people as clusters: n / (n − 1) Σ z²."""
        used = self.counted(values, rows)
        if not len(used):
            return Mean(np.nan, np.zeros(self.people), 0, 0.0)
        weights, person, given = self.weights[used], self.person[used], values[used]
        weights /= weights.sum()
        value = float(weights @ given)
        own = np.bincount(person, weights)
        n = int(np.count_nonzero(own))
        errors = np.bincount(person, weights * (given - value), self.people)
        return Mean(value, errors * np.sqrt(n / max(n - 1, 1)), n, float(1 / (own @ own)))


def persons(survey: Survey, spec: FitSpec) -> Ints:
    """Each row's person, numbered from 0. A row with no ID is a person of its own."""
    own = np.arange(survey.n_rows) if survey.person is None else survey.person
    if spec.respondent:
        ids = survey[spec.respondent].groups()[0]
        own = np.where(ids < 0, -1 - own.astype(np.int64), ids)
    elif survey.person is None:
        return np.asarray(own, dtype=np.int64)
    return np.asarray(pd.factorize(own)[0], dtype=np.int64)
