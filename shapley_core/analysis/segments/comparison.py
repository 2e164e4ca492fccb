"""Segments or waves side by side: their levels, scores and shares, and why the levels differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.scope import place
from shapley_core.analysis.diagnostics.links import Links
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.brand_mix import BrandMix, brand_column
from shapley_core.analysis.segments.gap import Gap, PooledModel
from shapley_core.analysis.segments.group_shares import GroupShares
from shapley_core.analysis.segments.grouping import Grouping, grouped
from shapley_core.analysis.segments.standings import THE_REST, Figures, Standings
from shapley_core.analysis.spec import Segments
from shapley_core.analysis.spec.advice import Measure
from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import counted, quoted
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.errors import ChoiceError, DataError

NO_OUTCOME = NoteKind("no outcome", "{group} is left out: too few there answered {question}.")


@dataclass(frozen=True)
class Group:
    """A segment that is large enough to show."""

    name: str
    label: str
    """Its name, with a word on any people who were added to it."""
    people: int
    """Those who answered the outcome."""


class Comparison:
    """The groups of one column. Each table is worked out when it is first asked for, and only the
    shares wait for a model in each group.

    With a focus in the same column, each group is tested against it. With a focus in another
    column, the levels and scores are the focus's own, and the shares are the whole market's.
    """

    def __init__(self, overall: Result, segments: Segments, *, alone: bool = False) -> None:
        """`alone` tests only the focus's level and scores, against the rest."""
        base, focus = overall.base, overall.spec.focus
        self.overall, self.segments, self.alone = overall, segments, alone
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
        self._pooled = grouped(base, segments)
        """Everyone's groups, in all the waves. The shares and the gaps' coefficients use these."""
        if len(self._pooled.names) < 2:
            self._refuse(self._pooled, "")
        self.waves = self._pooled.waves
        self.min_to_model = segments.min_to_model or max(50, 3 * base.game.size)
        scope = overall.scope
        here = focus is not None and base.survey.resolve(focus.column) == self.column.name
        self.wave = None if self.waves else scope.wave
        """The latest wave, where the levels and scores are that wave's."""
        self.grouping = grouped(base, segments, None if self.waves else scope.market)
        if len(self.grouping.names) < 2:
            self._refuse(self.grouping, f" in {self.wave}")
        self.within: str | None = None
        """The focus, where the levels and scores are its own."""
        self.passed_over: str | None = None
        """The focus, where it is in only one of the groups, so that the figures are everyone's."""
        if focus and not here:
            own = grouped(base, segments, self._rows_of(focus.column))
            if len(own.names) > 1:
                self.grouping, self.within = own, scope.group
            else:
                self.passed_over = scope.group
        names, sizes = self.grouping.names, self.grouping.people[-1].tolist()
        self.groups = list(map(Group, names, self.grouping.labels, sizes))
        self.focus = names.index(scope.group) if here and scope.group in names else None
        """The focus's place among the groups, where it is one of them."""
        self._places = [self._pooled.names.index(name) for name in names]
        self._gaps: dict[tuple[int, int], Gap] = {}

    def _rows_of(self, column: str) -> Flags:
        """The focus's: in every wave, where the groups are waves."""
        scope = self.overall.scope
        if not self.waves:
            return scope.rows
        own = grouped(self.overall.base, Segments(by=column, min_to_show=self.segments.min_to_show))
        earlier = (own.codes == own.names.index(scope.group or "")) & ~scope.market
        return np.asarray(earlier | scope.rows)

    def _refuse(self, grouping: Grouping, where: str) -> NoReturn:
        by, least, everyone = self.segments.by, self.segments.min_to_show, grouping.everyone
        sizes = dict(zip(grouping.names, grouping.people[-1].tolist(), strict=True))
        sizes |= grouping.left_out
        remedy = "Compare by a column such as region, brand or wave."
        if not sizes:
            raise DataError(f"Nobody in the base has an answer for “{by}”{where}. {remedy}")
        if len(sizes) == 1 and everyone.period:
            shorter = "Cut them into shorter periods." if everyone.period != "day" else remedy
            raise DataError(
                f"All the dates in “{by}”{where} fall in one period, {quoted(list(sizes))}. "
                f"{shorter}"
            )
        if len(sizes) == 1:
            if by in self.overall.spec.filters:
                remedy = "Widen the filter on it, or compare by another column."
            raise DataError(
                f"Everyone in the base{where} is in one group of “{by}”, {quoted(list(sizes))}. "
                f"{remedy}"
            )
        if silent := [name for name, people in grouping.left_out.items() if people >= least]:
            raise DataError(
                f"Too few in {quoted(silent)} answered {self.overall.roles.outcome.mention}{where}"
                f", which leaves no two groups of “{by}” to compare. {remedy}"
            )
        raise DataError(
            f"“{by}” has {counted(len(sizes), 'group')}{where}, but fewer than two of {least} or "
            f"more people. {'Cut the dates into longer periods.' if everyone.period else remedy}"
        )

    def __repr__(self) -> str:
        return f"<Comparison by {self.segments.by!r}>\n{self.levels}"

    @property
    def has_brands(self) -> bool:
        """Whether each wave is a mix of brands."""
        brand = brand_column(self.overall.base)
        return brand is not None and brand.name != self.column.name

    def _standings(self, grouping: Grouping, focus: int | None) -> Standings:
        mix, wave = None, self.overall.scope.wave
        if self.waves and self.segments.hold_mix and self.has_brands:
            latest = grouping.names.index(wave) if wave in grouping.names else -1
            base = self.overall.base
            mix = base.kept(("mix", grouping, latest), lambda: BrandMix.of(base, grouping, latest))
        return Standings(self.overall, grouping, focus, mix, self.alone)

    @cached_property
    def standings(self) -> Standings:
        return self._standings(self.grouping, self.focus)

    @cached_property
    def market(self) -> Standings | None:
        """Everyone's waves, to set beside the focus's own, unless the two would give a few away."""
        if not (self.waves and self.within):
            return None
        others = grouped(self.overall.base, self.segments, ~self.grouping.inside)
        return None if others.left_out else self._standings(self._pooled, None)

    @property
    def levels(self) -> pd.DataFrame:
        """By group: the outcome's level with its interval and base, and its test."""
        return self.standings.level_table

    def scores(self, measure: Measure | None = None, *, by_theme: bool = False) -> pd.DataFrame:
        """Drivers or themes × groups: performance from 0 to 100, NaN where it may not be shown."""
        overall, found = self.overall, self.standings
        if measure not in (None, overall.spec.performance):
            other = Result(overall.fit, overall.spec.with_(performance=measure))
            found = Comparison(other, self.segments).standings
        values = (found.themes if by_theme else found.scores).value
        return pd.DataFrame(values, self._index(by_theme), self.grouping.names)

    def gap(self, a: object, b: object) -> Gap:
        """Why the level changes from group `a` to group `b`. An `a` of None is the rest."""
        names, labels = self.grouping.names, self.grouping.labels

        def at(group: object) -> int:
            name = str(group)
            return labels.index(name) if name in labels else place(names, name, self.segments.by)

        first, last = THE_REST if a is None else at(a), at(b)
        if first == last:
            raise ChoiceError(f"Both groups are “{names[first]}”. Choose two that differ.")
        return self.gap_between(first, last)

    def sides(self, first: int, last: int) -> tuple[Flags, Flags]:
        """Each side's groups, and last the rows in none. The first may be THE_REST."""
        places = np.arange(len(self.groups) + 1)
        rest = (places != last) & (places < len(self.groups))
        return rest if first == THE_REST else places == first, places == last

    def gap_between(self, first: int, last: int) -> Gap:
        """By the groups' places. The first may be THE_REST."""
        if (first, last) not in self._gaps:
            labels = self.grouping.labels

            self._gaps[first, last] = Gap.of(
                PooledModel.of(self.overall, self._pooled),
                self.standings,
                *self.sides(first, last),
                ("The rest" if first == THE_REST else labels[first], labels[last]),
            )
        return self._gaps[first, last]

    @cached_property
    def _shares(self) -> GroupShares:
        fit, grouping, least = self.overall.fit, self._pooled, self.min_to_model
        return fit.base.kept(("shares", grouping, least), lambda: GroupShares(fit, grouping, least))

    @property
    def fits(self) -> list[Fit | None]:
        """Each group's own model; None where it is too small for one."""
        return [self._shares.fits[at] for at in self._places]

    @property
    def share_bases(self) -> list[int]:
        """The people that each group's shares rest on, or would."""
        return [self._shares.people(at) for at in self._places]

    def shares(self, *, by_theme: bool = False) -> Figures:
        focus = None if self.focus is None else self._places[self.focus]
        found, own = self._shares.tested(focus)[by_theme], self._places
        back = np.full(len(self._pooled.names) + 1, -1)
        back[own] = np.arange(len(own))
        return Figures(
            found.value[:, own],
            back[found.against[:, own]],
            found.difference[:, own],
            found.p_value[:, own],
            found.slope,
            found.slope_p_value,
        )

    @cached_property
    def links(self) -> tuple[Ints, Floats]:
        """[driver, group]: each group's own direction, and its link in standard errors. Both are 0
        where the group has no share for the driver."""
        shape = self.overall.base.game.size, len(self.groups)
        sign, strength = np.zeros(shape, dtype=np.int64), np.zeros(shape)
        spec, lower = self.overall.spec, self.overall.directions.lower_is_better
        for group, (at, fit) in enumerate(zip(self._places, self.fits, strict=True)):
            if fit:
                asked = self._shares.asked[at]
                sign[asked, group] = Directions.of(fit, spec, lower).sign
                strength[asked, group] = Links.of(fit).alone
        return sign, strength

    @property
    def left_out(self) -> list[Note]:
        """The groups that are not small, and yet have no level."""
        question, least = self.overall.roles.outcome.mention, self.segments.min_to_show
        large = [name for name, people in self.grouping.left_out.items() if people >= 2 * least]
        return [NO_OUTCOME(group=name, question=question) for name in large]

    @property
    def hidden(self) -> int:
        """How many groups are too small to show."""
        return len(self.grouping.left_out) - len(self.left_out)

    @property
    def log(self) -> list[Note]:
        return [*self.left_out, *self._shares.log]

    @property
    def notes(self) -> list[str]:
        """Why a group that is not small has no level or no shares."""
        return list(map(str, self.log))

    def _index(self, by_theme: bool) -> pd.Index:
        roles = self.overall.roles
        return roles.group_names if by_theme else self.overall.table.index

    @cached_property
    def table(self) -> pd.DataFrame:
        """By group and driver: the share and the score, each with its test."""
        return self._table(by_theme=False).assign(direction=self.links[0].T.ravel())

    @cached_property
    def themes(self) -> pd.DataFrame:
        """As `table`, for the themes. Their tests are a family of their own."""
        return self._table(by_theme=True)

    def _table(self, *, by_theme: bool) -> pd.DataFrame:
        shares, index = self.shares(by_theme=by_theme), self._index(by_theme)
        scores = self.standings.themes if by_theme else self.standings.scores
        modelled = np.broadcast_to([fit is not None for fit in self.fits], shares.value.shape)
        everyone, asked = self.overall.fit.shares, self._shares.asked[self._places].astype(float)
        if by_theme:
            everyone, asked = map(self.overall.roles.by_theme, (everyone, asked))
        columns = {
            "share": np.where(modelled, shares.value, np.where(asked, everyone, np.nan).T),
            "difference": shares.difference,
            "p_value": shares.p_value,
            "significant": shares.significant,
            "modelled": modelled,
            "performance": scores.value,
            "score_difference": scores.difference,
            "score_p_value": scores.p_value,
            "score_significant": scores.significant,
        }
        rows = pd.MultiIndex.from_product(
            [self.grouping.names, index], names=["segment", index.name]
        )
        return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()}, rows)

    @cached_property
    def trends(self) -> pd.DataFrame:
        """By driver: the drift of its share and its score, in points from one wave to the next.

        It has no rows where the groups are not waves.
        """
        columns: dict[str, np.ndarray] = {}
        for kind, found in (("share", self.shares()), ("score", self.standings.scores)):
            columns[f"{kind}_slope"] = found.slope
            columns[f"{kind}_p_value"] = found.slope_p_value
            columns[f"{kind}_significant"] = found.drifts
        table = pd.DataFrame(columns, self._index(False))
        return table if self.waves else table.iloc[:0]
