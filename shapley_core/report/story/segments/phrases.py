"""The names, marks and footnotes that every comparison's exhibits share."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.segments.standings import THE_REST, Figures, Standings
from shapley_core.common.words import counted, listed
from shapley_core.engine.kernels import Flags
from shapley_core.report.exhibit import Cell, Table
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import cell
from shapley_core.report.story.wording import quote

LOW = "*"
_NAME = 60
_SHORT = 36
_FEW_COLUMNS = 10
"""A table with more groups than this, and no more drivers, has a row for each group."""


def short(label: str) -> str:
    """A driver in a headline that also names groups and figures."""
    return wording.named(label, _NAME)


def arrow(significant: object, difference: float) -> str:
    return "" if not significant else " ▲" if difference > 0 else " ▼"


def trend_cell(slope: float, decimals: int, drifts: bool) -> Cell:
    return replace(cell(slope, f"+.{decimals}f", arrow(drifts, slope)), strong=drifts)


def some(labels: Sequence[str], count: int, noun: str) -> str:
    """ "“Price” and “Staff”", or where those would be long, "2 of the 9 drivers"."""
    names = listed(map(quote, labels))
    return (
        names if len(labels) <= 3 and len(names) <= 60 else f"{len(labels)} of the {count} {noun}s"
    )


def weighting(result: Result) -> str:
    return wording.capping(result.base) or ("weighted" if result.spec.weight else "unweighted")


def level_name(result: Result) -> str:
    """For a sentence: "NPS", or the opening of the outcome's wording."""
    if result.metric.kind == "nps":
        return "NPS"
    cut = wording.outcome(result).removeprefix(label := result.roles.outcome.label)
    return wording.named(label, _SHORT) + cut


def level_axis(result: Result) -> str:
    metric, label = result.metric, wording.outcome(result)
    if metric.kind == "nps":
        return "NPS"
    unit = {"percent": "%", "top_box": "top box, %"}.get(metric.kind, "mean")
    return f"{label if len(label) <= 2 * _SHORT else 'Outcome'} ({unit})"


@dataclass(frozen=True, eq=False)
class Phrases:
    comparison: Comparison

    @property
    def result(self) -> Result:
        return self.comparison.overall

    @property
    def standings(self) -> Standings:
        return self.comparison.standings

    @cached_property
    def by(self) -> str:
        return self.result.label(self.comparison.column.name)

    @property
    def by_words(self) -> str:
        """For a headline: "by “Region”", or "between groups" where the question is long."""
        return f"by {quote(self.by)}" if len(self.by) <= _SHORT else "between the groups"

    @property
    def unit(self) -> str:
        """What one of the groups is: "segment", "wave" or "quarter"."""
        if not self.comparison.waves:
            return "segment"
        groups = self.result.spec.groups.get(self.comparison.column.name)
        period = self.comparison.grouping.everyone.period
        return "period" if groups and (groups.rolling or groups.ranges) else period or "wave"

    @property
    def heading(self) -> str:
        """For an exhibit's name: "Level by quarter", "Level by Brand" or "Level by segment"."""
        return self.unit if self.comparison.waves or len(self.by) > _SHORT // 2 else self.by

    @cached_property
    def names(self) -> list[str]:
        """A bare code is given its column: "Wave 2". A year speaks for itself."""
        found, short = self.comparison, len(self.by) <= _SHORT
        coded = short and not found.grouping.everyone.period
        return [
            f"{self.by} {group.label}"
            if coded and group.name.replace(".", "").isdigit()
            else group.label
            for group in found.groups
        ]

    @cached_property
    def marked_names(self) -> list[str]:
        return [
            name + LOW * bool(low)
            for name, low in zip(self.names, self.standings.low_base, strict=True)
        ]

    @property
    def whose(self) -> str:
        """ " for Greenway", where the figures are the focus's own."""
        return f" for {self.comparison.within}" if self.comparison.within else ""

    def other(self, against: int, group: int) -> str:
        """What a group was tested against."""
        if against == THE_REST and len(self.names) > 2:
            return "the rest"
        return self.names[1 - group if against == THE_REST else against]

    def marks(self, figures: Figures, lacking: str = "a figure") -> str:
        """What ▲ and ▼ mean, if there are any."""
        if not figures.significant.any():
            return ""
        found = self.comparison
        if found.waves:
            gaps = (np.arange(len(self.names)) - figures.against)[~np.isnan(figures.p_value)]
            unbroken = not found.grouping.left_out and (gaps == 1).all()
            than = f"the {self.unit} before" if unbroken else f"the last {self.unit} with {lacking}"
        elif found.focus is None or found.alone or (figures.against == THE_REST).all():
            than = "the rest"
        else:
            own = self.names[found.focus]
            mine = f" {own}’s own mark is against the rest." * bool(
                figures.significant[:, found.focus].any()
            )
            return f"▲▼ Higher or lower than {own}, beyond chance.{mine}"
        return f"▲▼ Higher or lower than {than}, beyond chance."

    @staticmethod
    def part(*kinds: tuple[Sized, Sized, str]) -> str:
        """From what is shown, all there is, and its noun: "Shows 6 of 21 drivers."."""
        parts = [f"{len(a)} of {len(b)} {noun}s" for a, b, noun in kinds if len(a) < len(b)]
        return f"Shows {' and '.join(parts)}." * bool(parts)

    def low_bases(self, any_low: object) -> str:
        return f"{LOW} Low base: under {LOW_BASE} people." * bool(any_low)

    def mix(self, standings: Standings | None = None) -> str:
        mix = (standings or self.standings).mix
        if mix is None:
            return ""
        if not mix.kept:
            return f"No brand is in every {self.unit}, so the mix of brands changes."
        if not mix.dropped:
            return "The mix of brands is held fixed."
        return (
            f"A fixed mix of the {counted(len(mix.kept), 'brand')} in every {self.unit}: "
            f"without {listed(mix.dropped, 3)}."
        )

    def left_out(self) -> str:
        found = self.comparison
        least, people = found.segments.min_to_show, self.standings.topline
        answers = found.column.answers() if found.column.kind == "category" else ()
        said = [quote(one.label) for one in answers if one.missing and one.count][:2]
        groups = self.result.spec.groups.get(found.column.name)
        said += ["a hidden answer"] * bool(groups and groups.hide)
        ungrouped = (
            f"In no group: people with {' or '.join([*said, 'no answer'])} for {quote(self.by)}."
        )
        many = found.grouping.ungrouped >= max(
            0.05 * people.people_in(found.grouping.inside), least
        )
        small = f"Not shown: {counted(found.hidden, 'group')} under {least} people."
        added = found.grouping.added
        few = (
            "One person in no group shown is"
            if added == 1
            else f"{added} people in no group shown are"
        )
        return wording.sentences(
            ungrouped * many,
            *map(str, found.left_out[:2]),
            small * bool(found.hidden and not added),
            f"{few} counted with the smallest." * bool(added),
        )

    @cached_property
    def people(self) -> int:
        return self.standings.topline.people_in(~np.isnan(self.result.outcome_values))

    def footnote(self, *notes: str | None) -> str:
        """For an exhibit of all the groups."""
        return wording.sentences(
            self.base(*notes), "" if self.comparison.alone else self.left_out()
        )

    def base(self, *notes: str | None) -> str:
        """For levels, scores and gaps, whose base is everyone who answered."""
        found, spec = self.comparison, self.result.spec

        parts = [
            f"{self.people:,} respondents{self.whose}{f' in {found.wave}' if found.wave else ''}",
            *wording.filters(self.result),
            *["without straight-liners"] * spec.drop_straightliners,
            weighting(self.result),
        ]
        base = f"Outcome: {quote(wording.outcome(self.result))}. Base: {'; '.join(parts)}."
        return wording.sentences(base, *notes, self.mix())

    def filled(
        self,
        table: Table,
        rows: Iterable[tuple[Cell, ...]],
        bases: Sequence[float],
        groups: Sequence[int],
    ) -> Table:
        """`table.columns` has the rows' heading, and "All" if wanted. Each row is a label, any
        figure for all, one for each of `groups` and, for several waves, its trend."""
        trend = [f"Trend, a {self.unit}"] * self.has_trend
        names, body = [self.marked_names[g] for g in groups], list(rows)
        heads = [*table.columns[1:], *names, *trend]
        base = (
            Cell("Base (people)"),
            *(cell(n, ",.0f") for n in bases),
            *(Cell("") for _ in trend),
        )
        if (focus := self.comparison.focus) is not None and focus in groups:
            table = replace(table, focus=self.marked_names[focus])
        if not len(body) <= _FEW_COLUMNS < len(names):
            return replace(
                table, columns=(table.columns[0], *heads), rows=(*body, base), base_rows=1
            )
        labels, *across = zip(base, *body, strict=True)
        return replace(
            table,
            columns=(self.by, *(label.text for label in labels)),
            rows=tuple((Cell(head), *line) for head, line in zip(heads, across, strict=True)),
            lead_columns=2,
        )

    @property
    def has_trend(self) -> bool:
        """With two waves, the trend is just the change."""
        return self.comparison.waves and len(self.names) > 2

    def drift(
        self, figures: Figures, question: int, texts: Sequence[str], usable: Flags, step: str
    ) -> str:
        """ "down from 37% in Q1 to 10% in Q4". Where those ends belie the line through all the
        waves, "down by about" its `step`."""
        values, slope = figures.value[question], figures.slope[question]
        way, known = "up" if slope > 0 else "down", np.flatnonzero(usable & ~np.isnan(values))
        first, last = known[[0, -1]]
        if (values[last] - values[first]) * slope <= 0 or texts[first] == texts[last]:
            return f"{way} by about {step.lstrip('+−')} a {self.unit}"
        start, end = (f"{texts[at]} in {self.names[at]}" for at in (first, last))
        return f"{way} from {start} to {end}"

    def drifts(self, figures: Figures, low: Flags) -> Flags:
        """The drifts that rest on two sound bases or more."""
        sound = (~low & ~np.isnan(figures.value)).sum(axis=1) >= 2
        return np.asarray(figures.drifts & sound & self.has_trend)
