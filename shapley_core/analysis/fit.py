"""A base taken through the engine: its importances, and the same for resamples of its people."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.actions import better_end
from shapley_core.analysis.base import Base
from shapley_core.analysis.spec import Missing
from shapley_core.engine import linear, missing, moments, pool, regression, subsets
from shapley_core.engine.em import EM
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Floats, Ints, given
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_shapley import LogitGame, root_change
from shapley_core.engine.moments import Draws
from shapley_core.engine.sampling import proportions
from shapley_core.errors import DataError


def estimator(method: Missing, columns: Floats, weights: Floats) -> missing.Estimator:
    if method == "listwise" or not np.isnan(columns).any():
        return missing.Complete(columns, weights)
    return (EM if method == "em" else missing.Pairwise)(columns, weights)


@dataclass(frozen=True)
class Filled:
    """A base with no blanks. An incomplete row appears once per imputation."""

    columns: Floats
    weights: Floats
    source: Ints


@dataclass(frozen=True)
class Resamples:
    """One row per resample."""

    importance: Floats
    link: Floats
    """Each driver column's covariance with the outcome, controls held fixed."""
    coefficient: Floats

    @cached_property
    def shares(self) -> Floats:
        return 100 * proportions(self.importance)


class Fit:
    def __init__(self, base: Base, *, whole: "Fit | None" = None, rough: bool = False) -> None:
        """A segment's fit takes from the `whole` which way is better, unless its own rows clearly
        say otherwise.
        A `rough` fit is quicker, and is precise enough to test another against."""
        self.base, self._whole = base, whole
        self.estimator = estimator(base.missing, base.columns, base.weights)
        self.matrix = self._held_fixed(self.estimator.covariance)
        """Of the drivers' columns and the outcome, controls held fixed."""
        self.logit: LogitGame | None = None
        if base.model == "linear":
            self.solution = linear.solve(self.matrix, base.game, base.spec.seed, rough)
            self.r2_controls = max(1 - float(self.matrix[-1, -1]), 0.0) if base.fixed else 0.0
        else:
            filled = self.filled
            level = np.unique(filled.columns[-1], return_inverse=True)[1]
            model = Logit(filled.columns[1:-1], level, filled.weights)
            self.logit = LogitGame(model, base.game, base.fixed)
            self.solution, self._credited = self.logit.solve(self.matrix, base.spec.seed, rough)
            self.r2_controls = max(float(self.logit.ends()[0]), 0.0)
        self.r2 = min(self.r2_controls + float(self.solution.importance.sum()), 1.0)
        if not self.solution.importance.sum() > 1e-9:
            raise DataError(
                f"The drivers explain none of {base.roles.outcome.mention}"
                f"{', once the controls are held constant' * bool(base.fixed)}, so there is "
                "nothing to share out. Check that their answers vary, or choose others."
            )
        self.shares = 100 * proportions(self.solution.importance)

    def _held_fixed(self, covariances: Floats) -> Floats:
        return given(moments.correlation(covariances), self.base.fixed)

    @cached_property
    def filled(self) -> Filled:
        base, method = self.base, self.estimator
        if isinstance(method, missing.Complete):
            return Filled(base.columns, base.weights, np.arange(base.n))
        if isinstance(method, EM):
            return Filled(*method.imputed(base.spec.seed))
        rows = np.flatnonzero(~np.isnan(base.columns[-1]))
        em = EM(np.take(base.columns, rows, axis=1), base.weights[rows])
        columns, weights, source = em.imputed(base.spec.seed)
        return Filled(columns, weights, rows[source])

    @cached_property
    def direction(self) -> Ints:
        """The sign of each driver's link with the outcome; 0 for a categorical or constant."""
        first = self.base.game.starts[:-1]
        scored = [not driver.categorical for driver in self.base.roles.drivers]
        signed = (np.diag(self.matrix)[first] > 1e-10) & scored
        return np.where(signed, np.where(self.matrix[first, -1] < 0, -1, 1), 0)

    @cached_property
    def lower_is_better(self) -> bool:
        if self._whole:
            return self._whole.lower_is_better
        return better_end.lower_is_better(self.base, better_end.clear_signs(self.base, self.matrix))

    @cached_property
    def better_end(self) -> Ints:
        """Of each driver's scale: +1 for its top, −1 for its bottom, 0 where it has neither."""
        signs = better_end.clear_signs(self.base, self.matrix)
        ends = better_end.better_ends(self.base, signs, self.lower_is_better)
        if self._whole:
            return np.where(signs == 0, self._whole.better_end, ends)
        return np.where(self.direction == 0, 0, ends)

    @property
    def is_weak(self) -> bool:
        """Whether the drivers leave nearly all of the outcome unexplained."""
        return bool(self.solution.importance.sum() < (0.15 if self.logit is None else 0.07))

    @cached_property
    def comparable_shares(self) -> Floats:
        """The shares with themes set aside: an item's Owen value depends on its theme's size."""
        game = self.base.game
        if game.is_plain:
            return self.shares
        return Fit(replace(self.base, game=Game.plain(game.widths))).shares

    @cached_property
    def alone_and_unique(self) -> tuple[Floats, Floats]:
        """The linear R² that each driver adds to no other driver, and to all the others."""
        size = self.base.game.size
        models = np.concatenate([np.zeros((1, size), dtype=bool), ~np.eye(size, dtype=bool)])
        gain = subsets.additions(self.matrix, self.base.game, models).gain
        return gain[0], np.diag(gain[1:])

    @cached_property
    def unexplained(self) -> float:
        """One minus the linear model's R²."""
        return max(float(self.matrix[-1, -1]) - linear.explained(self.matrix), 1e-15)

    def resample(self, count: int, seed: int) -> Resamples:
        draws = Draws.of(self.base.person, count, seed)
        if self.logit is None:
            return self._resample_linear(self.estimator, draws, self.solution.importance)
        filled = self.filled
        filled_draws = Draws(draws.place[filled.source], draws.counts)
        root = np.sqrt(self.solution.importance)
        own = root * root_change(self.logit.model, self._credited, filled.weights, filled_draws)
        # That is right to first order. The linear game, which is refitted, supplies what it
        # misses: curvature, and the movement of the EM fit behind any imputed answers.
        found, refitted = self._linear_roots(self.estimator, draws)
        fixed = refitted
        if not isinstance(self.estimator, missing.Complete):
            still = missing.Complete(filled.columns, filled.weights)
            fixed = self._linear_roots(still, filled_draws)[1]
        centred = own - own.mean(axis=0)
        slope = (centred * fixed).sum(axis=0) / (np.square(centred).sum(axis=0) + 1e-18)
        return replace(found, importance=np.square(root + own + refitted - slope * own))

    def _linear_roots(self, method: missing.Estimator, draws: Draws) -> tuple[Resamples, Floats]:
        """The linear resamples, and how they move the importances' roots, on this model's scale."""
        matrix = self._held_fixed(method.covariance)
        importance = linear.solve(matrix, self.base.game, self.base.spec.seed, True).importance
        found = self._resample_linear(method, draws, importance)
        scale = self.solution.importance.sum() / max(importance.sum(), 1e-9)
        return found, np.sqrt(scale * found.importance) - np.sqrt(scale * importance)

    def _resample_linear(
        self, method: missing.Estimator, draws: Draws, importance: Floats
    ) -> Resamples:
        game, seed, parts = self.base.game, self.base.spec.seed, []
        matrix = self._held_fixed(method.covariance)
        with pool.one_blas_thread:
            for covariances in method.resampled(draws):
                matrices = self._held_fixed(covariances)
                values = linear.resampled(matrices, matrix, game, importance, seed)
                links = matrices[:, :-1, -1].copy()
                parts.append((values, links, regression.coefficients(matrices)))
        return Resamples(*map(np.concatenate, zip(*parts, strict=True)))
