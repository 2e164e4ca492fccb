"""Weighted least squares, and its R²."""

from functools import partial

import numpy as np

from shapley_core.analysis.models.protocol import ModelKind, Resamples, Solved, SubsetFits
from shapley_core.analysis.models.sample import Sample
from shapley_core.analysis.spec.modelling import Model
from shapley_core.engine import linear, pool, regression, subsets
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.linear import Effort
from shapley_core.engine.moments import Draws


class SolvedLinear:
    def __init__(self, sample: Sample, effort: Effort) -> None:
        self._sample = sample
        self.solution = linear.solve(sample.matrix, sample.game, sample.seed, effort)
        self.r2_controls = max(1 - float(sample.matrix[-1, -1]), 0.0) if sample.fixed else 0.0

    def resample(self, draws: Draws) -> Resamples:
        sample, parts = self._sample, []
        with pool.one_blas_thread:
            for covariances in sample.estimator.resampled(draws):
                matrices = sample.held_fixed(covariances)
                values = linear.resampled(
                    matrices, sample.matrix, sample.game, self.solution.importance, sample.seed
                )
                links = matrices[:, :-1, -1].copy()
                parts.append((values, links, regression.coefficients(matrices)))
        return Resamples(*map(np.concatenate, zip(*parts, strict=True)))

    def subset_fits(self) -> SubsetFits:
        return linear_subsets(self._sample, self.solution.gains)

    def separating(self) -> Flags:
        return np.zeros(len(self._sample.matrix) - 1, dtype=bool)


def linear_subsets(sample: Sample, known: Floats | None = None) -> SubsetFits:
    """`known` holds the mean gains by size, where the shares came with them."""
    game = Game.plain(sample.game.widths)

    def gains() -> Floats:
        found = linear.solve(sample.matrix, game, sample.seed).gains if known is None else known
        assert found is not None
        return found

    deviation = np.sqrt(np.append(1.0, np.diag(sample.estimator.covariance)).clip(1e-12))
    add = partial(subsets.additions, sample.matrix, game)
    pairs = partial(subsets.dominance, add, game.size)
    if game.size > subsets.EXACT_DRIVERS:
        pairs = partial(subsets.sampled_dominance, sample.matrix, game, sample.seed)
    start = 1 - float(sample.matrix[-1, -1])
    return SubsetFits(add, pairs, start, deviation[-1] / deviation, True, gains)


class Linear:
    title, phrase = "Linear", "linear"
    fit_name, explains = "R²", "variation"
    weak_below, rarer_per_column = 0.15, 0
    takes_pairwise = True

    def is_made_for(self, levels: int) -> bool:
        return False

    def check(self, levels: int, outcome: str) -> None:
        """It takes any outcome."""

    def alternative(self, binary: bool) -> Model:
        return "logistic" if binary else "ordinal"

    def solve(self, sample: Sample, effort: Effort) -> Solved:
        return SolvedLinear(sample, effort)


MODEL: ModelKind = Linear()
