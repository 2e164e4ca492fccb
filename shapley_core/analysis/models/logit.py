"""What the logistic and ordinal models share: a cumulative logit, and McFadden's R²."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from shapley_core.analysis.models.linear import SolvedLinear
from shapley_core.analysis.models.protocol import Resamples, Solved, SubsetFits
from shapley_core.analysis.models.sample import COMPLETED_ROWS, Sample
from shapley_core.analysis.spec.modelling import Model
from shapley_core.common import progress
from shapley_core.engine.em import IMPUTATIONS
from shapley_core.engine.game import Game, subset_count
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.linear import Effort
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_shapley import LogitGame, root_change
from shapley_core.engine.moments import Draws
from shapley_core.engine.subsets import Additions, dominance

_ROUGH_COMPLETED_ROWS = 4000
_ALWAYS_EVERY_IMPUTATION = 2**10
"""A game with no more subsets than this may be exact, and so have no guide to correct it."""


class SolvedLogit:
    """Blanks are completed from the EM fit, and the completed rows are fitted together."""

    def __init__(self, sample: Sample, effort: Effort) -> None:
        self._sample = sample
        copies = IMPUTATIONS
        if subset_count(sample.game) > _ALWAYS_EVERY_IMPUTATION:
            copies = sample.imputations(
                _ROUGH_COMPLETED_ROWS if effort == "rough" else COMPLETED_ROWS
            )
        self._filled = filled = sample.completed(copies)
        self._still = sample
        """The completed rows, taken as if they were answers."""
        if filled.columns is not sample.columns:
            self._still = replace(sample, columns=filled.columns, weights=filled.weights)
        level = np.unique(filled.columns[-1], return_inverse=True)[1]
        model = Logit(filled.columns[1:-1], level, filled.weights)
        self._game = LogitGame(model, sample.game, sample.fixed)
        self._straight = cache(partial(SolvedLinear, effort="rough"))
        if self._game.can_enumerate(sample.game, effort):
            values = self._game.exact()
        else:
            # Fewer completions leave more chance in the rows. The linear game on them has the same
            # chance in it, so guiding by the EM fit's values, which have none, takes it out again.
            with progress.part(0.0, 0.05):
                guide = self._straight(sample if copies < IMPUTATIONS else self._still).solution
                matrix = self._still.matrix
            with progress.part(0.05, 1.0):
                values = self._game.sample(matrix, guide, sample.seed, effort)
        self.solution, self.r2_controls = values.solution, values.start
        self._credited = cache(values.credited)

    def resample(self, draws: Draws) -> Resamples:
        sample, filled = self._sample, self._filled
        filled_draws = Draws(draws.place[filled.source], draws.counts)
        root = np.sqrt(self.solution.importance)
        with progress.part(0.0, 0.3):
            change = root_change(self._game.model, self._credited(), filled.weights, filled_draws)
        own = root * change
        # That is right to first order. The linear game, which is refitted, supplies what it
        # misses: curvature, and the movement of the EM fit behind any imputed answers.
        with progress.part(0.3, 1.0 if self._still is sample else 0.8):
            found, refitted = self._linear_roots(sample, draws)
        fixed = refitted
        if self._still is not sample:
            with progress.part(0.8, 1.0):
                fixed = self._linear_roots(self._still, filled_draws)[1]
        centred = own - own.mean(axis=0)
        slope = (centred * fixed).sum(axis=0) / (np.square(centred).sum(axis=0) + 1e-18)
        return replace(found, importance=np.square(root + own + refitted - slope * own))

    def _linear_roots(self, sample: Sample, draws: Draws) -> tuple[Resamples, Floats]:
        """The linear resamples, and how they move the importances' roots, on this model's scale."""
        straight = self._straight(sample)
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

        pairs, units = partial(dominance, look_up, game.size), np.ones(len(self._sample.columns))
        return SubsetFits(look_up, pairs, self.r2_controls, units, False)

    def separating(self) -> Flags:
        return self._game.model.separating()[self._sample.fixed :]


class CumulativeLogit:
    fit_name, explains = "McFadden’s R²", "uncertainty"
    weak_below = 0.07
    takes_pairwise = False

    def alternative(self, binary: bool) -> Model:
        return "linear"

    def solve(self, sample: Sample, effort: Effort) -> Solved:
        return SolvedLogit(sample, effort)
