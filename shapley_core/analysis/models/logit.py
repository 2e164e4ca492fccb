"""What the logistic and ordinal models share: a cumulative logit, and McFadden's R²."""

from dataclasses import replace
from functools import cache

import numpy as np

from shapley_core.analysis.models.linear import SolvedLinear
from shapley_core.analysis.models.protocol import Resamples, Solved, SubsetFits
from shapley_core.analysis.models.sample import Sample
from shapley_core.analysis.spec.modelling import Model
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_shapley import LogitGame, root_change
from shapley_core.engine.missing import Complete
from shapley_core.engine.moments import Draws
from shapley_core.engine.subsets import Additions


class SolvedLogit:
    def __init__(self, sample: Sample, rough: bool) -> None:
        self._sample, filled = sample, sample.filled
        level = np.unique(filled.columns[-1], return_inverse=True)[1]
        model = Logit(filled.columns[1:-1], level, filled.weights)
        self._game = LogitGame(model, sample.game, sample.fixed)
        self.solution, self._credited = self._game.solve(sample.matrix, sample.seed, rough)
        self.r2_controls = max(float(self._game.ends()[0]), 0.0)

    def resample(self, draws: Draws) -> Resamples:
        sample, filled = self._sample, self._sample.filled
        filled_draws = Draws(draws.place[filled.source], draws.counts)
        root = np.sqrt(self.solution.importance)
        own = root * root_change(self._game.model, self._credited, filled.weights, filled_draws)
        # That is right to first order. The linear game, which is refitted, supplies what it
        # misses: curvature, and the movement of the EM fit behind any imputed answers.
        found, refitted = self._linear_roots(sample, draws)
        fixed = refitted
        if not isinstance(sample.estimator, Complete):
            still = replace(sample, columns=filled.columns, weights=filled.weights)
            fixed = self._linear_roots(still, filled_draws)[1]
        centred = own - own.mean(axis=0)
        slope = (centred * fixed).sum(axis=0) / (np.square(centred).sum(axis=0) + 1e-18)
        return replace(found, importance=np.square(root + own + refitted - slope * own))

    def _linear_roots(self, sample: Sample, draws: Draws) -> tuple[Resamples, Floats]:
        """The linear resamples, and how they move the importances' roots, on this model's scale."""
        straight = SolvedLinear(sample, rough=True)
        found, importance = straight.resample(draws), straight.solution.importance
        scale = self.solution.importance.sum() / max(importance.sum(), 1e-9)
        return found, np.sqrt(scale * found.importance) - np.sqrt(scale * importance)

    def subset_fits(self) -> SubsetFits | None:
        game = Game.plain(self._sample.game.widths)
        if not self._game.can_enumerate(game):
            return None
        every, bits = cache(self._game.additions), 1 << np.arange(game.size)

        def look_up(models: Flags) -> Additions:
            found, at = every(), models @ bits
            return Additions(found.fit[at] - found.fit[0], found.gain[at], found.coefficient[at])

        return SubsetFits(look_up, self.r2_controls, np.ones(len(self._sample.columns)), False)

    def separating(self) -> Flags:
        return self._game.model.separating()[self._sample.fixed :]


class CumulativeLogit:
    fit_name, explains = "McFadden’s R²", "uncertainty"
    weak_below = 0.07
    takes_pairwise = False

    def alternative(self, binary: bool) -> Model:
        return "linear"

    def solve(self, sample: Sample, rough: bool) -> Solved:
        return SolvedLogit(sample, rough)
