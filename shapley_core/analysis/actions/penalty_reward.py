"""How much each driver's low scores hurt, against how much its high scores help."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from shapley_core.analysis.actions import scores
from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.outcome_model import OutcomeModel
from shapley_core.analysis.base import standardise
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.sample import estimator
from shapley_core.analysis.uncertainty import LEVEL, false_discovery, interval
from shapley_core.engine import pool, regression
from shapley_core.engine.kernels import Floats
from shapley_core.engine.missing import Estimator

MIN_BASE = 10
"""Fewer answers than this at either end, or in the middle, give no figure."""
RESAMPLES = 200
MUST_HAVE, DELIGHTER, EVEN = "Must-have", "Delighter", "Neither"
_COLUMNS = [
    "label", "penalty", "reward", "penalty_low", "penalty_high", "reward_low", "reward_high",
    "n_low", "n_middle", "n_high", "kind",
]  # fmt: skip


class PenaltyReward:
    """For the drivers with a middle to their scale, in the outcome's units; positive is better.

    Penalty and reward are the two bands against the middle, all drivers in one regression. They
    differ even on a straight line, where answers are skewed or the outcome is near its ceiling.
    So `kinds` comes from a test of whether the line bends on the scale of `OutcomeModel`.
    """

    def __init__(self, fit: Fit, directions: Directions) -> None:
        self._fit, self._better = fit, directions.better
        self._aim = -1 if directions.lower_is_better else 1
        base, found = fit.base, {}
        for place, term in enumerate(base.roles.drivers):
            if self._better[place] and term.column.kind != "binary":
                bands = self._bands(place)
                low, high = (bands == 1).sum(axis=1).tolist()
                if (middle := int((bands.sum(axis=0) == 0).sum())) >= MIN_BASE:
                    found[place] = (low, middle, high)
        self.places = list(found) if base.n >= 2 * (len(base.columns) + len(found)) else []
        self._sizes = np.array([found[place] for place in self.places]).reshape(-1, 3)
        self._known = np.where(self._sizes[:, ::2] >= MIN_BASE, 1.0, np.nan)

    def _position(self, place: int) -> Floats:
        base = self._fit.base
        return scores.position(base.roles.drivers[place], self._better[place])[base.rows]

    def _bands(self, place: int) -> Floats:
        """Whether each answer is in the worst 40% of the scale, and whether in the best.

        A four-point scale keeps its inner two as the middle.
        """
        placed, (low, high) = (
            self._position(place),
            scores.ends(self._fit.base.roles.drivers[place]),
        )
        edge = 0.3 if high - low == 3 else 0.4 - 1e-9
        return np.where(np.isnan(placed), np.nan, [placed < edge, placed > 1 - edge])

    def _bend(self, place: int) -> Floats:
        """Distance from the middle of the scale, less its own straight line. It is 0 for a blank,
        so an imputed answer never makes a bend."""
        placed = self._position(place)
        given, away = ~np.isnan(placed), np.abs(placed - 0.5)
        line = np.column_stack([np.ones(given.sum()), placed[given]])
        left = np.zeros(len(placed))
        left[given] = away[given] - line @ np.linalg.lstsq(line, away[given], rcond=None)[0]
        return left / max(left.std(), 1e-6)

    @cached_property
    def _regression(self) -> tuple[Estimator, Floats]:
        """The bands, with the other drivers and the controls as they are; and the bands' units."""
        base, count = self._fit.base, 2 * len(self.places)
        others = base.game.columns(i for i in range(base.game.size) if i not in self.places)
        rest = base.columns[[*range(1, 1 + base.fixed), *(1 + base.fixed + others), -1]]
        columns = np.ones((1 + count + len(rest), base.n))
        for at, place in enumerate(self.places):
            bands, route = self._bands(place), base.roles.drivers[place].route
            if route:
                bands[:, ~route.asked[base.rows]] = 0
            columns[1 + 2 * at : 3 + 2 * at] = bands
        columns[-len(rest) :] = rest
        spread = standardise(columns)[1][1 : 1 + count]
        return estimator(base.missing, columns, base.weights), self._aim * base.spread[-1] / spread

    def _effects(self, covariances: Floats) -> Floats:
        """[matrix, driver, penalty and reward]."""
        units = self._regression[1]
        found = regression.coefficients(covariances)[:, : len(units)] * units
        return np.asarray(found.reshape(len(found), -1, 2))

    @cached_property
    def _pairs(self) -> Floats:
        return np.asarray(self._effects(self._regression[0].covariance[None])[0] * self._known)

    @cached_property
    def _ends(self) -> Floats:
        """[low or high, driver, penalty and reward]."""
        draws = self._fit.draws(RESAMPLES, self._fit.base.spec.seed)
        with pool.one_blas_thread:
            resampled = np.concatenate([*map(self._effects, self._regression[0].resampled(draws))])
        return interval(resampled, self._pairs)

    @cached_property
    def kinds(self) -> np.ndarray:
        """A clear bend counts only where the penalty and reward lean the same way, and the one
        that it claims is clear of zero."""
        if not self.places:
            return np.array([], dtype=str)
        filled, count = self._fit.filled, len(self.places)
        bends = np.array([self._bend(place)[filled.source] for place in self.places])
        model = OutcomeModel.of(self._fit, np.concatenate([filled.columns[1:-1], bends]))
        bend = self._aim * (model.coefficients / model.error)[-count:] * self._known.prod(axis=1)
        p_values = 2 * ndtr(-np.abs(bend))
        if not (p_values < LEVEL).any() or not (false_discovery(p_values) < LEVEL).any():
            return np.full(count, EVEN)
        pairs = self._pairs
        clear = (false_discovery(p_values) < LEVEL) & (bend * pairs.sum(axis=1) > 0)
        low, high = self._ends
        leans = [clear & (bend < 0) & (high[:, 0] < 0), clear & (bend > 0) & (low[:, 1] > 0)]
        return np.select(leans, [MUST_HAVE, DELIGHTER], EVEN)

    @cached_property
    def table(self) -> pd.DataFrame:
        base = self._fit.base
        terms = [base.roles.drivers[place] for place in self.places]
        index = pd.Index([term.name for term in terms], name="driver")
        if not terms:
            return pd.DataFrame(columns=_COLUMNS, index=index)
        ends, labels = self._ends, [term.label for term in terms]
        values = (
            labels,
            *self._pairs.T,
            *ends[:, :, 0],
            *ends[:, :, 1],
            *self._sizes.T,
            self.kinds,
        )
        return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)), index)
