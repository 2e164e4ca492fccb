"""A base taken through the engine: its importances, and the same for resamples of its people."""

from functools import cached_property

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.models import MODELS
from shapley_core.analysis.models.protocol import Resamples
from shapley_core.analysis.models.sample import Filled, Sample
from shapley_core.engine import linear, subsets
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.linear import Effort
from shapley_core.engine.moments import Draws
from shapley_core.engine.pool import one_blas_thread
from shapley_core.engine.sampling import proportions
from shapley_core.errors import DataError


class Fit:
    @one_blas_thread
    def __init__(self, base: Base, effort: Effort = "full") -> None:
        self.base = base
        self.kind = MODELS[base.model]
        self.sample = Sample(
            base.columns, base.weights, base.fixed, base.game, base.missing, base.spec.seed
        )
        self.estimator, self.matrix = self.sample.estimator, self.sample.matrix
        self.solved = self.kind.solve(self.sample, effort)
        self.solution, self.r2_controls = self.solved.solution, self.solved.r2_controls
        self.r2 = min(self.r2_controls + float(self.solution.importance.sum()), 1.0)
        if not self.solution.importance.sum() > 1e-9:
            raise DataError(
                f"The drivers explain none of {base.roles.outcome.mention}"
                f"{', once the controls are held constant' * bool(base.fixed)}, so there is "
                "nothing to share out. Check that their answers vary, or choose others."
            )
        self.shares = 100 * proportions(self.solution.importance)

    def group(self, base: Base) -> "Fit":
        """The same analysis on some of its rows, from `Base.where`."""
        return Fit(base, "group")

    def rest(self, base: Base) -> "Fit":
        """As `group`, for the rows that a group is tested against: quicker, and never shown."""
        return Fit(base, "rough")

    @property
    def filled(self) -> Filled:
        return self.sample.filled

    @property
    def is_weak(self) -> bool:
        """Whether the drivers leave nearly all of the outcome unexplained."""
        return bool(self.solution.importance.sum() < self.kind.weak_below)

    def separating(self) -> Flags:
        """Per driver, whether its answers predict some outcomes perfectly."""
        return np.logical_or.reduceat(self.solved.separating(), self.base.game.starts[:-1])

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

    def draws(self, count: int, seed: int) -> Draws:
        """The people in each of the resamples that `resample` fits."""
        return Draws.of(self.base.person, count, seed, len(self.base.columns))

    @one_blas_thread
    def resample(self, count: int, seed: int) -> Resamples:
        return self.solved.resample(self.draws(count, seed))
