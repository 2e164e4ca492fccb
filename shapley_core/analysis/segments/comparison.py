"""The same analysis in each segment or wave, and tests of what really differs."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.actions.priorities import Measure
from shapley_core.analysis.base import Base
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.grouping import MAX_GROUPS, Grouping, may_show, people_in
from shapley_core.analysis.spec import Segments
from shapley_core.analysis.uncertainty import LEVEL, false_discovery
from shapley_core.common import progress
from shapley_core.engine.kernels import Floats
from shapley_core.errors import ChoiceError, DataError

RESAMPLES = 200
"""The tests need only a mean and a variance, which settle sooner than an interval's ends."""


@dataclass(frozen=True)
class Group:
    """A segment that is large enough to show."""

    name: str
    base: Base
    fit: Fit | None
    """None where it is too small to model."""
    withheld: bool
    """Its scores and base are not shown, or a hidden group's could be had by subtraction."""


@dataclass(frozen=True)
class _Estimate:
    """The drivers' shares and then the themes'. Their bias and variance are those of their
    arcsine roots, whose variance depends little on their size."""

    shares: Floats
    bias: Floats
    variance: Floats
    people: float


def _angle(shares: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares / 100, 0, 1))))


class Comparison:
    def __init__(self, overall: Result, segments: Segments) -> None:
        base = overall.base
        self.overall, self.segments = overall, segments
        self.column = base.survey[segments.by]
        for role, terms in (
            ("the outcome", [base.roles.outcome]),
            ("a driver", base.roles.drivers),
        ):
            if any(term.column.name == self.column.name for term in terms):
                raise ChoiceError(
                    f"“{segments.by}” is {role}, and would not vary within its own groups. Take "
                    "it out of the analysis, or compare by another column."
                )
        grouping = Grouping.of(self.column, segments)
        self.waves = grouping.waves
        self.min_to_model = segments.min_to_model or max(50, 3 * base.game.size)
        self._resamples = min(overall.spec.resamples, RESAMPLES)
        self.groups: list[Group] = []
        self.notes: list[str] = []
        """Why a group that is not small has no shares of its own."""

        codes, tests, other = grouping.codes[base.rows], [], None
        for code, part, withheld in progress.stages(self._parts(grouping)):
            fit = self._fit(part)
            self.groups.append(Group(grouping.names[code], part, fit, withheld))
            own = self._estimate(fit, code + 1) if fit else None
            if own and not self.waves:
                other = self._rest(base.where((codes >= 0) & (codes != code), None))
            tests.append(self._test(own, other))
            other = own or other
        self._tests = np.array(tests)

    def of(self, overall: Result) -> "Comparison":
        """These groups beside another presentation of the same fit."""
        same = copy(self)
        same.overall = overall
        vars(same).pop("table", None)
        vars(same).pop("themes", None)
        return same

    def _parts(self, grouping: Grouping) -> list[tuple[int, Base, bool]]:
        """Each group that may be shown: its code, its base, and whether that base is withheld."""
        base, least, count = self.overall.base, self.segments.min_to_show, len(grouping.names)
        codes = grouping.codes[base.rows]
        people = people_in(base, codes, count)
        shown = people[:-1] >= least
        if shown.sum() < 2:
            raise DataError(
                f"“{self.segments.by}” has fewer than two groups of {least} or more people in the "
                "base. Compare by a column such as region, brand or wave."
            )
        rows = np.bincount(grouping.codes[grouping.codes >= 0], minlength=count)
        used = np.bincount(codes[codes >= 0], minlength=count)
        emptied = ~shown & (rows >= self.min_to_model) & (used < rows / 10)
        self.notes += [
            self._why_emptied(grouping, code) for code in np.flatnonzero(emptied).tolist()
        ]
        self.hidden = int((~shown & ~emptied).sum())
        """How many groups are too small to show."""
        self.many_ungrouped = bool(people[-1] >= 0.05 * base.people)
        """Whether a good part of the base has no answer in the column."""
        based = may_show(people, least)
        scored = {
            term.name: may_show(people_in(base, codes, count, term.answered()[base.rows]), least)
            for term in base.roles.drivers
        }
        parts = []
        for code in np.flatnonzero(shown).tolist():
            part = base.where(codes == code, f"{self.column.short_label}: {grouping.names[code]}")
            unscored = frozenset(
                name for name, allowed in scored.items() if not (based & allowed)[code]
            )
            parts.append((code, replace(part, unscored=unscored), not based[code]))
        return parts

    def _why_emptied(self, grouping: Grouping, code: int) -> str:
        rows = grouping.codes == code
        rarest = min(self.overall.base.roles.terms, key=lambda term: term.answered()[rows].sum())
        why = "too few have every answer"
        if not rarest.answered()[rows].any():
            why = f"nobody there answered {rarest.mention}"
        return f"{grouping.names[code]} is left out: {why}."

    def _fit(self, base: Base, *, rough: bool = False) -> Fit | None:
        """None where these rows cannot support the model."""
        if base.people < self.min_to_model:
            return None
        try:
            base.check()
            return Fit(base, whole=self.overall.fit, rough=rough)
        except DataError as error:
            if base.segment:
                self.notes.append(f"{base.segment}. {str(error).split('. ')[0]}.")
            return None

    def _with_themes(self, shares: Floats) -> Floats:
        return np.concatenate([shares, self.overall.base.roles.by_theme(shares)], axis=-1)

    def _resampled(self, fit: Fit, stream: int) -> _Estimate:
        shares = self._with_themes(fit.shares)
        bias = variance = shares * np.nan
        if self._resamples > 1:
            resamples = fit.resample(self._resamples, self.overall.spec.seed + stream)
            angles = _angle(self._with_themes(resamples.shares))
            bias, variance = angles.mean(axis=0) - _angle(shares), angles.var(axis=0, ddof=1)
        return _Estimate(shares, bias, variance, fit.base.effective_people)

    @cached_property
    def _pooled(self) -> _Estimate:
        return self._resampled(self.overall.fit, 0)

    def _estimate(self, fit: Fit, stream: int) -> _Estimate:
        """From a group's own resamples. Their variance tends to be low just when a share is off by
        chance, so it is never taken to be under that of a random group of the same size. It is
        also raised for the degrees of freedom that the fit uses up."""
        own = self._resampled(fit, stream)
        floor = self._pooled.variance * self._pooled.people / own.people
        rows = fit.base.effective_n
        inflation = rows / max(rows - 2 * len(fit.base.columns), rows / 4)
        return replace(own, variance=np.maximum(own.variance, floor) * inflation)

    def _rest(self, base: Base) -> _Estimate | None:
        """Most of the base has the whole's bias and variance, scaled to its size."""
        scale = self.overall.base.effective_n / base.effective_n
        fit = self._fit(base, rough=True)
        if fit is None:
            return None
        if scale > 1.5:
            return self._estimate(fit, MAX_GROUPS + 1)
        pooled, shares = self._pooled, self._with_themes(fit.shares)
        return _Estimate(
            shares, pooled.bias * scale, pooled.variance * scale, base.effective_people
        )

    def _test(self, own: _Estimate | None, other: _Estimate | None) -> Floats:
        """Each driver's difference in share, and its p-value."""
        if own is None or other is None:
            return np.full((2, len(self._with_themes(self.overall.fit.shares))), np.nan)
        gap = _angle(own.shares) - own.bias - _angle(other.shares) + other.bias
        statistic = np.abs(gap) / np.sqrt(own.variance + other.variance + 1e-12)
        freedom = 1 / (1 / max(self._resamples, 1) + 1 / min(own.people, other.people))
        return np.array([own.shares - other.shares, 2 * stdtr(freedom, -statistic)])

    def priorities(self, group: Group, measure: Measure) -> pd.DataFrame:
        """The group's own scores, against its own shares or else the overall ones."""
        table = priorities.table(group.fit or self.overall.fit, group.base, measure)
        return table.assign(label=self.overall.table["label"].reindex(table.index))

    def scores(self, measure: Measure, *, by_theme: bool = False) -> pd.DataFrame:
        """Drivers or themes × groups: performance from 0 to 100, NaN where it may not be shown."""
        fit, roles = self.overall.fit, self.overall.base.roles
        found = {
            group.name: priorities.scores(
                priorities.table(fit, group.base, measure), roles, by_theme
            )
            for group in self.groups
        }
        return pd.DataFrame(found, dtype=float)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._table(by_theme=False)

    @cached_property
    def themes(self) -> pd.DataFrame:
        """As `table`, for the themes. Their tests are a family of their own."""
        return self._table(by_theme=True)

    def _table(self, *, by_theme: bool) -> pd.DataFrame:
        overall, size = self.overall, self.overall.base.game.size
        part = slice(size, None) if by_theme else slice(size)
        shares = np.array([self._with_themes((g.fit or overall.fit).shares) for g in self.groups])
        difference, p_values = self._tests[:, :, part].transpose(1, 0, 2).reshape(2, -1)
        scores = self.scores(overall.spec.performance, by_theme=by_theme)
        adjusted = false_discovery(p_values)
        columns = {
            "share": shares[:, part].ravel(),
            "difference": difference,
            "p_value": adjusted,
            "significant": adjusted < LEVEL,
            "modelled": np.repeat([group.fit is not None for group in self.groups], len(scores)),
            "performance": scores.to_numpy().T.ravel(),
        }
        levels = ["segment", "theme" if by_theme else "driver"]
        index = pd.MultiIndex.from_product([scores.columns, scores.index], names=levels)
        return pd.DataFrame(columns, index)

    def __repr__(self) -> str:
        return f"<Comparison by {self.segments.by!r}>\n{self.table}"
