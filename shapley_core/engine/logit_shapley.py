"""Shapley and Owen values of McFadden's R², and their resamples without refitting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from shapley_core.common import progress
from shapley_core.engine import linear, pool, sampling, subsets
from shapley_core.engine.game import Game, entry_orders, exact_design, subset_count
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.linear import Effort, Solution
from shapley_core.engine.logit import Fits, Logit
from shapley_core.engine.logit_orders import OrderFitter, Walks
from shapley_core.engine.moments import Draws

ENOUGH_ERROR = 0.25
"""Where the linear target would take long, sampling stops under this many points."""

_ALWAYS_EXACT, _NEVER_EXACT = 2**8, 2**14
_EXACT_WORK = {"full": 4e7, "group": 4e6, "rough": 1e6}
"""In subsets × distinct rows. The first is a second or two."""
_QUICK_WORK, _MOST_WORK = 2e6, 6e8
_JOB_WORK = 2**20
_LEAST_ORDERS, _MOST_ORDERS = 25, 20_000
_CREDITED_WORK = 4e6
"""The first squares, up to about this much work, give each row's own part in the values."""


@dataclass(frozen=True)
class LogitValues:
    solution: Solution
    start: float
    """The fit of the controls alone."""
    credited: Callable[[], Floats]
    """Each distinct row's own part in the values, as [driver, row]. Only resamples need it."""


@dataclass(frozen=True)
class LogitGame:
    """The first `fixed` columns of the model are controls; the rest are the game's."""

    model: Logit
    game: Game
    fixed: int

    def fit(self, drivers: Flags, credit: Floats | None = None) -> Fits:
        columns = np.repeat(drivers, self.game.widths, axis=1)
        held = np.ones((len(drivers), self.fixed), dtype=bool)
        return self.model.fit(np.concatenate([held, columns], axis=1), credit)

    def can_enumerate(self, game: Game, effort: Effort = "full") -> bool:
        count = subset_count(game)
        affordable = count * len(self.model.weights) <= _EXACT_WORK[effort]
        return count <= _ALWAYS_EXACT or (count <= _NEVER_EXACT and affordable)

    def exact(self) -> LogitValues:
        design = exact_design(self.game)
        r2 = np.empty(len(design.subsets))
        credited = np.zeros((self.game.size, len(self.model.weights)))
        batches = self._batches(len(design.subsets))
        parts = pool.run(lambda b: self.fit(design.subsets[b], design.credit[b]), batches)
        for batch, fits in zip(batches, parts, strict=True):
            r2[batch] = fits.r2
            credited += fits.credited
        solution = Solution(np.maximum(r2 @ design.credit, 0.0))
        return LogitValues(solution, max(float(r2[0]), 0.0), lambda: credited)

    def _batches(self, count: int) -> list[slice]:
        return pool.slices(count, int(np.clip(2**18 // len(self.model.weights), 16, 128)))

    def sample(self, matrix: Floats, guide: Solution, seed: int, effort: Effort) -> LogitValues:
        """Sample orders of entry, a Latin square at a time, until the error is small enough.

        `matrix` holds the same columns' correlations, and `guide` that linear game's values. Where
        the guide's total differs from the matrix's, the values' total is scaled to match.
        """
        game, rng = self.game, np.random.default_rng(seed)
        fitter = OrderFitter(self.model, self.fixed, game.widths)
        start, total = max(float(fitter.ends[0]), 0.0), float(np.diff(fitter.ends)[0])
        if not total > 1e-9:
            return LogitValues(Solution(np.zeros(game.size)), start, lambda: np.empty(0))
        straight = linear.explained(matrix)
        scaled = total * (guide.importance.sum() + 0.01) / (straight + 0.01)
        jobs = pool.slices(game.size, max(_JOB_WORK // (game.size * fitter.sides), 1))

        def walk(orders: Ints) -> tuple[Floats, Walks]:
            found, places = fitter.fit(orders), np.argsort(orders)
            own = np.take_along_axis(np.diff(found.r2), places, axis=1)
            return np.stack([own, sampling.gains_along(matrix, game, orders), places], 1), found

        gains: list[Floats] = []
        kept: list[Walks] = []
        per_order = game.size * len(self.model.weights)
        count, expected = 0, float(_LEAST_ORDERS)
        while True:
            square, expected = entry_orders(game, rng), max(expected, count + game.size)
            with progress.part(count / expected, (count + game.size) / expected):
                for rows, found in pool.run(walk, [square[job] for job in jobs]):
                    gains.append(rows)
                    if count < _LEAST_ORDERS or count * per_order < _CREDITED_WORK:
                        kept.append(found)
            count += game.size
            if count < _LEAST_ORDERS:
                continue
            values, errors = _guided(np.concatenate(gains), guide.importance, game.is_plain)
            error = float(np.hypot(sampling.bound(errors / total, count - 3), guide.error))
            work = count * per_order
            enough = ENOUGH_ERROR if work > _QUICK_WORK else linear.TARGET_ERROR
            if (
                effort == "rough"
                or not error >= enough
                or work > _MOST_WORK
                or count > _MOST_ORDERS
            ):
                solution = Solution(scaled * sampling.proportions(values), False, error)
                return LogitValues(solution, start, partial(fitter.credited, kept))
            expected = max(expected, count * (error / ENOUGH_ERROR) ** 2)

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
