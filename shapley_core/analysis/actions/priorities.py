"""What to do first: the drivers in order of share × room to improve, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.scoreboard import Scoreboard
from shapley_core.analysis.actions.what_if import Prediction, Predictor
from shapley_core.analysis.diagnostics.links import Links
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import Roles
from shapley_core.engine.kernels import Flags, Floats, Ints

STEP = 0.2
"""A gain is for closing this part of the room."""
_CLEARLY = 0.98
"""Ahead in this part of the resamples, one of two equal drivers wins one study in twenty."""
_BENEFIT_OF_DOUBT = 1.25
"""Standard errors added to an unclear effect, before asking if it could account for its share."""
FIX_FIRST, FIX_NEXT, FIX_LATER = "Fix first", "Fix next", "Fix later"
KEEP_UP, MAINTAIN, NO_GAP, NO_ADVICE = "Keep it up", "Maintain", "No clear gap", "No advice"
NOT_ACTIONABLE, TWIN, NOISE, OPPOSITE, BORROWED, UNPROVEN = REASONS = (
    "not actionable", "twin", "noise", "opposite", "borrowed", "unproven",
)  # fmt: skip
"""Why a driver gets no advice. Where several apply, the first is given."""


@dataclass(frozen=True, eq=False)
class Priorities:
    """Arrays are by driver, in the order given. Shares have any themes set aside."""

    fit: Fit
    roles: Roles
    shares: Floats
    resampled_shares: Floats
    directions: Directions
    board: Scoreboard
    predictor: Predictor
    barred: pd.DataFrame
    """By driver: a column of flags for each of the reasons that the checks and the user give."""

    @cached_property
    def _scored(self) -> Flags:
        return ~np.isnan(self.board.room)

    @cached_property
    def reasons(self) -> np.ndarray:
        """ "" for a driver that may be advised on."""
        flags = self.barred.assign(**{UNPROVEN: self._unproven})
        return np.select([flags[reason].to_numpy() for reason in REASONS], REASONS, "")

    @property
    def _unproven(self) -> Flags:
        """Its own effect runs the wrong way; or is within chance, and too small for its share."""
        model, columns = self.predictor.model, self.fit.base.first_columns - 1
        aim = -1 if self.directions.lower_is_better else 1
        helps = aim * self.directions.better * (model.coefficients / model.error)[columns]
        overstated = Links.of(self.fit).own_share(_BENEFIT_OF_DOUBT) < self.shares
        return np.asarray((helps <= 0) | ((helps < 2) & overstated))

    @cached_property
    def advisable(self) -> Flags:
        return np.asarray(self._scored & (self.reasons == ""))

    @cached_property
    def priority(self) -> Floats:
        return self.shares * self.board.room / 100

    @cached_property
    def order(self) -> Ints:
        """The drivers with a score: those that may be advised on, and then the others."""
        keys = (-self.shares.round(9), -self.priority.round(9), ~self.advisable)
        order = np.lexsort(keys)
        return order[self._scored[order]]

    @cached_property
    def _resampled(self) -> Floats:
        """[resample, driver]: the priorities, and 0 for a driver that may not be advised on."""
        room = self.board.resampled_room(len(self.resampled_shares), self.fit.base.spec.seed)
        return self.resampled_shares * room * self.advisable

    @cached_property
    def chance_first(self) -> Floats:
        best = self._resampled.max(axis=1, keepdims=True)
        first = (self._resampled >= best - 1e-9) & (best > 0)
        return np.asarray((first / np.maximum(first.sum(axis=1, keepdims=True), 1)).mean(axis=0))

    @cached_property
    def tied(self) -> Ints:
        """The top of the order, down to the last driver that is not clearly behind the first.

        It is empty where there is nothing to advise on, or no gap to a rival beyond chance.
        """
        open_to = self.advisable & (self.priority > 0)
        order = self.order[open_to[self.order]]
        if not (open_to & self.board.is_clear if self.board.has_rivals else open_to).any():
            return order[:0]
        behind = (self._resampled[:, order[:1]] > self._resampled[:, order]).mean(axis=0) > _CLEARLY
        return order[: np.flatnonzero(~behind)[-1] + 1]

    @property
    def is_wide_open(self) -> bool:
        """Whether most of the drivers are tied, so that to name a few would mislead."""
        return len(self.tied) > max(3, 0.6 * len(self.order))

    @cached_property
    def first(self) -> Ints:
        """Those to start with: of several that are tied, as many as hold nine chances in ten."""
        if self.is_wide_open:
            return self.tied
        short = int((np.cumsum(self.chance_first[self.tied]) < 0.9).sum())
        return self.tied[: max(short + 1, 2)]

    @cached_property
    def targets(self) -> Floats:
        """Each mean score at its benchmark. One that is already ahead stays where it is."""
        board = self.board
        behind = (board.benchmark_mean - board.mean) * self.directions.better > 0
        return np.where(behind & (board.room > 0), board.benchmark_mean, board.mean)

    @cached_property
    def gains(self) -> Floats:
        """[driver, the change in the level and the two ends of its interval]."""
        found = np.full((len(self.shares), 3), np.nan)
        for at in self.order:
            level = self.closing(STEP, [at]).level
            found[at] = np.array([level.expected, level.low, level.high]) - level.now
        return found

    def closing(self, part: float, drivers: Sequence[int]) -> Prediction:
        """What if these closed a part of their room? The room is itself an estimate, and its error
        is passed on in proportion to each driver's effect on the log odds."""
        board, base, at = self.board, self.fit.base, np.array(drivers, dtype=np.int64)
        steps, columns = part * (self.targets - board.mean)[at], base.first_columns[at]
        effects = self.predictor.model.coefficients[columns - 1] * steps / base.spread[columns]
        per_point = effects / np.maximum(board.room[at], 1e-9)
        error = np.sqrt(per_point @ board.covariance[np.ix_(at, at)] @ per_point + 1e-300)
        names = [self.roles.drivers[one].name for one in at]
        scores = dict(zip(names, (board.mean[at] + steps).tolist(), strict=True))
        return self.predictor.predict(scores, float(error / max(abs(effects.sum()), 1e-12)))

    @cached_property
    def standing(self) -> Floats:
        """Along the map: the score, or with rivals the lead over the benchmark."""
        board = self.board
        return board.performance - board.benchmark if board.has_rivals else board.performance

    @cached_property
    def split(self) -> tuple[float, float]:
        """Where the map's lines meet: level with the benchmark or at the median score, and at the
        mean share. Each moves, if it must, to keep the first priorities at the top left."""
        standing, shares = self.standing[self._scored], self.shares[self._scored]
        across = 0.0 if self.board.has_rivals else _middle(standing)
        up = float(shares.mean())
        if len(self.first):
            across = _past(across, self.standing[self.first].max(), standing)
            up = -_past(-up, -self.shares[self.first].min(), -shares)
        return across, up

    @cached_property
    def actions(self) -> np.ndarray:
        """Those after the first are next while they are tied with it, or have half its priority."""
        places, (across, _) = np.arange(len(self.shares)), self.split
        top = self.priority[self.first[0]] if len(self.first) else np.inf
        weak = self.standing < across
        rules = {
            NO_ADVICE: ~self.advisable,
            FIX_FIRST: np.isin(places, self.first),
            FIX_NEXT: (self.priority >= top / 2) | np.isin(places, self.tied),
            NO_GAP: weak & self.board.has_rivals & ~self.board.is_clear,
            FIX_LATER: weak,
            KEEP_UP: self.shares >= self.shares[self._scored].mean(),
        }
        return np.select(list(rules.values()), list(rules), MAINTAIN)

    @cached_property
    def table(self) -> pd.DataFrame:
        board, drivers, anything = self.board, self.roles.drivers, self._scored.any()
        columns = {
            "label": [term.label for term in drivers],
            "share": self.shares,
            "direction": self.directions.sign * (-1 if self.directions.lower_is_better else 1),
            "mean": board.mean,
            "performance": board.performance,
            "quadrant": self.actions if anything else NO_ADVICE,
            "priority": self.priority,
            "room": board.room,
            "gain": self.gains[:, 0],
            "gain_low": self.gains[:, 1],
            "gain_high": self.gains[:, 2],
            "chance_first": self.chance_first,
            "reason": self.reasons,
            "answered": board.answered,
        }
        if board.has_rivals:
            columns |= {"benchmark": board.benchmark, "rival": board.rival}
            columns |= {"gap_significant": board.is_clear}
        index = pd.Index([term.name for term in drivers], name="driver")
        return pd.DataFrame(columns, index).iloc[self.order]


def _middle(values: Floats) -> float:
    """The median, kept off any point: 2, 3, 9 give 6, so that 3 is low, as the mean has it."""
    middle = float(np.median(values))
    beyond = values[(values - middle) * (values.mean() - middle) > 0]
    if (values == middle).any() and len(beyond):
        return float(middle + beyond[np.abs(beyond - middle).argmin()]) / 2
    return middle


def _past(line: float, point: float, values: Floats) -> float:
    """The line, or if the point is not below it, a line halfway from there to the next value."""
    if point < line:
        return line
    beyond = values[values > point]
    return (
        float(point + beyond.min()) / 2
        if len(beyond)
        else float(point + max(np.ptp(values), 1) / 10)
    )
