"""A base's numbers, and what every model needs from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapley_core.analysis.spec.modelling import Missing
from shapley_core.engine import moments
from shapley_core.engine.em import EM, IMPUTATIONS
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Floats, Ints, given
from shapley_core.engine.missing import Complete, Estimator, Pairwise

COMPLETED_ROWS = 25_000
"""This many completions of incomplete rows average their chance out: 5,000 such rows are completed
five times each, and 20,000 once."""


def estimator(method: Missing, columns: Floats, weights: Floats) -> Estimator:
    if method == "listwise" or not np.isnan(columns).any():
        return Complete(columns, weights)
    return (EM if method == "em" else Pairwise)(columns, weights)


@dataclass(frozen=True)
class Filled:
    """A base with no blanks. An incomplete row appears once per imputation."""

    columns: Floats
    weights: Floats
    source: Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """The fields are those of `Base`."""

    columns: Floats
    weights: Floats
    fixed: int
    game: Game
    missing: Missing
    seed: int

    @cached_property
    def estimator(self) -> Estimator:
        return estimator(self.missing, self.columns, self.weights)

    @cached_property
    def matrix(self) -> Floats:
        """Of the drivers' columns and the outcome, controls held fixed."""
        return self.held_fixed(self.estimator.covariance)

    def held_fixed(self, covariances: Floats) -> Floats:
        return given(moments.correlation(covariances), self.fixed)

    def imputations(self, rows: int = COMPLETED_ROWS) -> int:
        """How often to complete each incomplete row, for about this many completions in all."""
        incomplete = max(int(np.isnan(self.columns).any(axis=0).sum()), 1)
        return int(np.clip(round(rows / incomplete), 1, IMPUTATIONS))

    @cached_property
    def filled(self) -> Filled:
        return self.completed(self.imputations())

    def completed(self, imputations: int) -> Filled:
        method = self.estimator
        if isinstance(method, Complete):
            return Filled(self.columns, self.weights, np.arange(len(self.weights)))
        if isinstance(method, EM):
            return Filled(*method.imputed(self.seed, imputations))
        rows = np.flatnonzero(~np.isnan(self.columns[-1]))
        em = EM(np.take(self.columns, rows, axis=1), self.weights[rows])
        columns, weights, source = em.imputed(self.seed, imputations)
        return Filled(columns, weights, rows[source])
