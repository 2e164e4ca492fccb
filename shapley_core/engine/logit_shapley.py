"""Shapley and Owen values of McFadden's R², and their resamples without refitting."""

from dataclasses import dataclass

import numpy as np

from shapley_core.engine import linear, pool, sampling, subsets
from shapley_core.engine.game import Game, entry_orders, exact_design, order_design, subset_count
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.linear import Solution
from shapley_core.engine.logit import TOLERANCE, Fits, Logit
from shapley_core.engine.moments import Draws

ENOUGH_ERROR = 0.25
"""Where the linear target would take long, sampling stops under this many points."""

_EXACT_SUBSETS = 2**14
_EXACT_WORK = 4e7
"""In subsets × distinct rows: a few seconds."""
_QUICK_WORK, _MOST_WORK = 2e6, 6e8
_LEAST_ORDERS = 25


@dataclass(frozen=True)
class LogitGame:
    """The first `fixed` columns of the model are controls; the rest are the game's."""

    model: Logit
    game: Game
    fixed: int

    def fit(
        self, drivers: Flags, credit: Floats | None = None, tolerance: float = TOLERANCE
    ) -> Fits:
        columns = np.repeat(drivers, self.game.widths, axis=1)
        held = np.ones((len(drivers), self.fixed), dtype=bool)
        return self.model.fit(np.concatenate([held, columns], axis=1), credit, tolerance)

    def ends(self) -> Floats:
        """The fit with no driver, and with all."""
        return self.fit(np.arange(2)[:, None] > np.zeros(self.game.size)).r2

    def can_enumerate(self, game: Game) -> bool:
        count = subset_count(game)
        affordable = count <= _EXACT_SUBSETS and count * len(self.model.weights) <= _EXACT_WORK
        return affordable or count <= 2**8

    def solve(self, matrix: Floats, seed: int, rough: bool = False) -> tuple[Solution, Floats]:
        """The values, and each distinct row's own part in them as [driver, row].

        `matrix` holds the same columns' correlations, for the linear game that guides sampling.
        A `rough` answer takes the fewest orders, whatever its error.
        """
        if not self.can_enumerate(self.game) or (rough and subset_count(self.game) > 2**9):
            return self._sample(matrix, seed, rough)
        design = exact_design(self.game)
        importance = np.zeros(self.game.size)
        credited = np.zeros((self.game.size, len(self.model.weights)))
        batches = self._batches(len(design.subsets))
        parts = pool.run(lambda b: self.fit(design.subsets[b], design.credit[b]), batches)
        for batch, fits in zip(batches, parts, strict=True):
            importance += fits.r2 @ design.credit[batch]
            credited += fits.credited
        return Solution(np.maximum(importance, 0.0)), credited

    def _batches(self, count: int) -> list[slice]:
        return pool.slices(count, int(np.clip(2**18 // len(self.model.weights), 16, 128)))

    def _sample(self, matrix: Floats, seed: int, rough: bool) -> tuple[Solution, Floats]:
        """Sample orders of entry, a Latin square at a time, until the error is small enough."""
        game, rng = self.game, np.random.default_rng(seed)
        guide, total = linear.solve(matrix, game, seed, rough), float(np.diff(self.ends())[0])

        def walk(order: Ints) -> tuple[Floats, Floats]:
            design = order_design(order)
            fits = self.fit(design.subsets, design.credit, 1e-6)
            straight = subsets.additions(matrix, game, design.subsets).fit
            gains = np.array([fits.r2, straight]) @ design.credit
            return np.vstack([gains, np.argsort(order)]), fits.credited

        walks, credited = [], np.zeros((game.size, len(self.model.weights)))
        while True:
            for gains, rows in pool.run(walk, list(entry_orders(game, rng))):
                walks.append(gains)
                credited += rows
            if len(walks) < _LEAST_ORDERS:
                continue
            values, errors = _guided(np.array(walks), guide.importance, game.is_plain)
            error = float(np.hypot(sampling.bound(errors / total, len(walks) - 3), guide.error))
            work = len(walks) * game.size * len(self.model.weights)
            enough = ENOUGH_ERROR if work > _QUICK_WORK else linear.TARGET_ERROR
            if rough or not error >= enough or work > _MOST_WORK or len(walks) > 20_000:
                solution = Solution(total * sampling.proportions(values), False, error)
                return solution, credited / len(walks)

    def additions(self) -> subsets.Additions:
        """Every subset's fit and additions, indexed by the subset's bits; themes aside."""
        size = self.game.size
        order = exact_design(Game.plain(self.game.widths)).subsets
        parts = list(pool.run(lambda batch: self.fit(order[batch]), self._batches(len(order))))
        back = np.argsort(order @ (1 << np.arange(size)))
        fit = np.concatenate([part.r2 for part in parts])[back]
        first = self.model.cuts + self.fixed + self.game.starts[:-1]
        coefficient = np.concatenate([part.parameters[:, first] for part in parts])[back]
        added = np.arange(2**size)[:, None] | (1 << np.arange(size))
        blank = np.where(order[back], np.nan, 0.0)
        gain = np.maximum(fit[added] - fit[:, None], 0.0)
        return subsets.Additions(fit, gain + blank, coefficient[added, np.arange(size)] + blank)


def _guided(walks: Floats, known: Floats, balanced: bool) -> tuple[Floats, Floats]:
    """Mean logit gains and their standard errors, from [order, logit or linear or place, driver].

    A driver's linear gains rise and fall with its logit gains, and their true mean is `known`, so
    they are a control variate. In `balanced` orders every driver meets every place equally often,
    so only the scatter between neighbouring places is error; the first place has none.
    """
    gains = walks[:, :2]
    scatter = gains - gains.mean(axis=0)
    if balanced:
        by_place = np.take_along_axis(gains, np.argsort(walks[:, 2:], axis=0, kind="stable"), 0)
        scatter = np.diff(by_place[len(walks) // len(known) :], axis=0) / np.sqrt(2)
    own, guide = scatter[:, 0], scatter[:, 1]
    slope = (own * guide).sum(axis=0) / (np.square(guide).sum(axis=0) + 1e-18)
    values = gains[:, 0].mean(axis=0) - slope * (gains[:, 1].mean(axis=0) - known)
    return values.clip(0.0), np.sqrt(np.square(own - slope * guide).mean(axis=0) / len(walks))


def root_change(model: Logit, credited: Floats, weights: Floats, draws: Draws) -> Floats:
    """By what part each resample changes the root of each importance.

    To first order, a respondent moves a fitted log-likelihood by their own term in it, so a
    resample moves the values as it moves the weighted mean of `credited`. An importance is roughly
    a square, so the shift goes to its root, which keeps it from going negative.
    """
    mean, share = credited @ model.weights, weights / weights.sum()
    shift = draws.totals((credited[j, model.distinct] - mean[j]) * share for j in range(len(mean)))
    return np.asarray(np.abs(1 + shift / np.where(mean > 1e-12, 2 * mean, np.inf)) - 1)
