"""Shapley and Owen values of McFadden's R², and their resamples without refitting."""

from dataclasses import dataclass

import numpy as np

from shapley_core.engine import linear, pool, sampling, subsets
from shapley_core.engine.game import (
    Design,
    Game,
    entry_orders,
    exact_design,
    order_design,
    subset_count,
)
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.linear import Solution
from shapley_core.engine.logit import Fits, Logit
from shapley_core.engine.moments import Draws

ENOUGH_ERROR = 0.25
"""Where the linear target would take long, sampling stops under this many points."""

_EXACT_SUBSETS = 2**14
_EXACT_WORK = 4e7
"""In subsets × distinct rows: a few seconds."""
_QUICK_WORK, _MOST_WORK = 1e7, 6e8


@dataclass(frozen=True)
class LogitGame:
    """The first `fixed` columns of the model are controls; the rest are the game's."""

    model: Logit
    game: Game
    fixed: int

    def fit(self, drivers: Flags, credit: Floats | None = None, tolerance: float = 1e-9) -> Fits:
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

    def solve(self, matrix: Floats, seed: int) -> tuple[Solution, Floats]:
        """The values, and each distinct row's own part in them as [driver, row].

        `matrix` holds the same columns' correlations, for the linear game that guides sampling.
        """
        if not self.can_enumerate(self.game):
            return self._sample(matrix, seed)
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

    def _sample(self, matrix: Floats, seed: int) -> tuple[Solution, Floats]:
        """Sample orders of entry. Linear gains on the same orders are a control variate: they rise
        and fall with the logit gains and their mean is known, so only the difference is sampled."""
        game, rng = self.game, np.random.default_rng(seed)
        guide, total = linear.solve(matrix, game, seed), float(np.diff(self.ends())[0])
        ratio = total / max(guide.importance.sum(), 1e-300)

        def walk(design: Design) -> tuple[Floats, Floats]:
            fits = self.fit(design.subsets, design.credit, 1e-6)
            straight = subsets.additions(matrix, game, design.subsets).fit
            return (fits.r2 - ratio * straight) @ design.credit, fits.credited

        differences, noise = [], []
        credited = np.zeros((game.size, len(self.model.weights)))
        while True:
            orders = entry_orders(game, rng)
            square = np.empty((game.size, game.size))
            walks = pool.run(lambda order: walk(order_design(order)), list(orders))
            for row, (difference, rows) in enumerate(walks):
                square[row] = difference
                credited += rows
            differences.append(square)
            if game.is_plain:
                # Every driver meets every place once, so a place's own effect is no error.
                by_place = np.take_along_axis(square, orders, axis=1).mean(axis=0)
                square = square - by_place[np.argsort(orders, axis=1)]
            noise.append(square)
            count = game.size * len(noise)
            values = np.maximum(ratio * guide.importance + np.mean(differences, axis=(0, 1)), 0.0)
            error = float(
                np.hypot(sampling.worst_error(np.concatenate(noise), values), guide.error)
            )
            work = count * game.size * len(self.model.weights)
            enough = ENOUGH_ERROR if work > _QUICK_WORK else linear.TARGET_ERROR
            if (count >= 30 and error < enough) or work > _MOST_WORK or count > 20_000:
                solution = Solution(total * sampling.proportions(values), False, error)
                return solution, credited / count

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


def root_change(model: Logit, credited: Floats, weights: Floats, draws: Draws) -> Floats:
    """The factor by which each resample moves the root of each importance.

    To first order, a respondent moves a fitted log-likelihood by their own term in it, so a
    resample moves the values as it moves the weighted mean of `credited`. An importance is roughly
    a square, so the shift goes to its root: squaring that restores the second-order term, which
    matters near zero, and never goes negative.
    """
    mean, share = credited @ model.weights, weights / weights.sum()
    shift = draws.totals((credited[j, model.distinct] - mean[j]) * share for j in range(len(mean)))
    return np.asarray(1 + shift / np.where(mean > 1e-12, 2 * mean, np.inf))
