"""The same analysis in each segment or wave, and tests of what really differs."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr

from shapley_core.analysis import priorities
from shapley_core.analysis.base import Base
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.priorities import Measure
from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Segments
from shapley_core.analysis.uncertainty import LEVEL
from shapley_core.engine import pool
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.errors import ChoiceError, DataError, LimitError

MAX_GROUPS = 100
RESAMPLES = 400
"""The tests need only a mean and a variance, which settle sooner than an interval's ends."""
_WAVE = re.compile(r"wave|quarter|month|year|period|welle|vague|oleada|onda|meting", re.I)


@dataclass(frozen=True)
class Group:
    """A segment that is large enough to show."""

    name: str
    keep: Flags
    """Its rows of the overall base."""
    people: int
    fit: Fit | None
    """None where it is too small to model."""
    withheld: bool
    """Its scores and base are not shown, or a hidden group's could be had by subtraction."""


@dataclass(frozen=True)
class _Estimate:
    """Shares as arcsine roots, whose variance depends little on their size, less their bias."""

    value: Floats
    variance: Floats
    people: float


def _angle(shares: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares / 100, 0, 1))))


def false_discovery(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p-values. NaN is no test."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(-p_values.flat[tested])]
    adjusted = p_values.copy()
    adjusted.flat[order] = np.minimum.accumulate(
        p_values.flat[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return adjusted


class Comparison:
    def __init__(self, overall: Result, segments: Segments) -> None:
        base = overall.base
        self.overall, self.segments = overall, segments
        self.column = base.survey[segments.by]
        if self.column.name == base.roles.outcome.column.name:
            raise ChoiceError(f"“{segments.by}” is the outcome. Compare by another column.")
        timed = self.column.kind == "date" or bool(_WAVE.search(self.column.name))
        self.waves = timed if segments.waves is None else segments.waves
        self.min_to_model = segments.min_to_model or max(50, 3 * base.game.size)
        codes, names = self._codes()
        people = {
            code: len(np.unique(base.person[codes == code])) for code in np.unique(codes).tolist()
        }
        shown = [
            code for code, count in people.items() if code >= 0 and count >= segments.min_to_show
        ]
        self.hidden = len(set(people) - {-1}) - len(shown)
        """How many groups are too small to show."""
        if len(shown) < 2:
            raise DataError(
                f"“{segments.by}” has fewer than two groups of {segments.min_to_show} or more "
                "people in the base. Compare by a column such as region, brand or wave."
            )
        unseen, withheld = sum(people.values()) - sum(people[code] for code in shown), None
        if 0 < unseen < segments.min_to_show:
            withheld = min(shown, key=people.__getitem__)
        self._grouped = codes >= 0
        self._count = min(overall.spec.resamples, RESAMPLES)
        self.groups: list[Group] = []
        self._against: list[Floats | None] = []
        estimates: list[tuple[_Estimate, _Estimate] | None] = []
        previous = None
        for code in pool.stages(shown):
            keep = codes == code
            fit = self._fit(keep) if people[code] >= self.min_to_model else None
            self.groups.append(Group(names[code], keep, people[code], fit, code == withheld))
            own = self._estimate(fit, code + 1) if fit and self._count > 1 else None
            if self.waves:
                other, previous = previous, (fit, own) if fit else previous
            elif rest := fit and self._fit(self._grouped & ~keep):
                other = (rest, self._scaled(rest) if own else None)
            else:
                other = None
            self._against.append(other[0].shares if fit and other and other[0] else None)
            estimates.append((own, other[1]) if own and other and other[1] else None)
        self._p_values = np.array([self._test(pair) for pair in estimates])

    def _codes(self) -> tuple[Ints, list[str]]:
        rows = self.overall.base.rows
        if self.column.kind == "date":
            period = self.segments.period
            dates = pd.DatetimeIndex(self.column.dates()[rows]).to_period(period[0].upper())
            codes, periods = pd.factorize(dates, sort=True)
            names = list(
                pd.PeriodIndex(periods).strftime("%b %Y" if period == "month" else "Q%q %Y")
            )
        else:
            everyone, labels = self.column.groups()
            codes, names = everyone[rows], list(labels)
        if (count := len(np.unique(codes[codes >= 0]))) > MAX_GROUPS:
            raise LimitError(
                f"“{self.segments.by}” has {count:,} groups, and the limit is {MAX_GROUPS}. "
                "Compare by a column such as region, brand or wave."
            )
        return np.asarray(codes, dtype=np.int64), names

    def _fit(self, keep: Flags) -> Fit | None:
        """None where these rows cannot support the model."""
        if not keep.any():
            return None
        base = self.overall.base.where(keep)
        try:
            base.check()
            return Fit(base) if base.people >= self.min_to_model else None
        except DataError:
            return None

    def _resampled(self, fit: Fit, stream: int) -> _Estimate:
        """With the bias as its value."""
        angles = _angle(fit.resample(self._count, self.overall.spec.seed + stream).shares)
        bias = angles.mean(axis=0) - _angle(fit.shares)
        return _Estimate(bias, angles.var(axis=0, ddof=1), fit.base.effective_people)

    @cached_property
    def _pooled(self) -> _Estimate:
        return self._resampled(self.overall.fit, 0)

    def _scaled(self, fit: Fit) -> _Estimate:
        """For a large part of the base: the whole's bias and variance, scaled to its size."""
        scale = self.overall.base.effective_n / fit.base.effective_n
        value = _angle(fit.shares) - self._pooled.value * scale
        return _Estimate(value, self._pooled.variance * scale, fit.base.effective_people)

    def _estimate(self, fit: Fit, stream: int) -> _Estimate:
        """A group's own resamples. Their variance is low just when its share is off by chance, so
        it is never taken to be under what a random group of its size would have."""
        own = self._resampled(fit, stream)
        floor = self._pooled.variance * self._pooled.people / own.people
        return _Estimate(
            _angle(fit.shares) - own.value, np.maximum(own.variance, floor), own.people
        )

    def _test(self, pair: tuple[_Estimate, _Estimate] | None) -> Floats:
        if pair is None:
            return np.full(self.overall.base.game.size, np.nan)
        own, other = pair
        statistic = np.abs(own.value - other.value) / np.sqrt(own.variance + other.variance + 1e-12)
        freedom = 1 / (1 / self._count + 1 / min(own.people, other.people))
        return np.asarray(2 * stdtr(freedom, -statistic))

    def base_of(self, group: Group) -> Base:
        return group.fit.base if group.fit else self.overall.base.where(group.keep)

    def priorities(self, group: Group, measure: Measure) -> pd.DataFrame:
        """The group's own scores, against its own shares or else the overall ones."""
        fit = self.overall.fit
        shares = (group.fit or fit).shares
        return priorities.table(
            self.base_of(group), shares, fit.direction, measure, self.segments.min_to_show
        )

    def scores(self, measure: Measure) -> pd.DataFrame:
        """Drivers × groups: performance from 0 to 100, NaN where it may not be shown."""
        found = {
            g.name: self.priorities(g, measure)["performance"]
            for g in self.groups
            if not g.withheld
        }
        return pd.DataFrame(
            found, self.overall.table.index, [group.name for group in self.groups], dtype=float
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        overall, size = self.overall, self.overall.base.game.size
        shares = np.array([(group.fit or overall.fit).shares for group in self.groups])
        against = np.array([np.full(size, np.nan) if one is None else one for one in self._against])
        adjusted = false_discovery(self._p_values).ravel()
        index = pd.MultiIndex.from_product(
            [[group.name for group in self.groups], overall.spec.drivers],
            names=["segment", "driver"],
        )
        columns = {
            "share": shares.ravel(),
            "difference": (shares - against).ravel(),
            "p_value": adjusted,
            "significant": adjusted < LEVEL,
            "modelled": np.repeat([group.fit is not None for group in self.groups], size),
            "performance": self.scores(overall.spec.performance).to_numpy().T.ravel(),
        }
        return pd.DataFrame(columns, index)

    def __repr__(self) -> str:
        return f"<Comparison by {self.segments.by!r}>\n{self.table}"
