"""Who differs, and what changed."""

from functools import cached_property

import numpy as np

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.actions.priorities import Measure
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Cell, Series, SeriesChart, Table
from shapley_core.report.story import wording
from shapley_core.report.story.actions.advice import measure_name
from shapley_core.report.story.numbers import BLANK, cell, percent
from shapley_core.report.story.shares import Shares
from shapley_core.report.story.wording import quote

MAX_SERIES, MAX_BARS = 6, 24
BORROWED = "*"
_LONG_NAMES = 80
_FEW_COLUMNS = 10
"""A table with more groups than this, and no more drivers, has a row for each group."""
_SMALL_GAP = 3


class SegmentStory:
    def __init__(self, comparison: Comparison, *, by_theme: bool = False) -> None:
        self.comparison, self.groups, self.by_theme = comparison, comparison.groups, by_theme
        self.overall = (Shares.of_themes if by_theme else Shares.of)(comparison.overall)
        self.noun = self.overall.noun
        self.key = "segment_themes" if by_theme else "segments"
        table = comparison.themes if by_theme else comparison.table
        self.by = comparison.overall.label(comparison.column.name)
        self.share, self.difference, self.p_value, self.significant = (
            table[name].to_numpy().reshape(len(self.groups), -1)
            for name in ("share", "difference", "p_value", "significant")
        )
        self.modelled = [i for i, group in enumerate(self.groups) if group.fit]
        what = f"{self.noun.capitalize()} {{}} by {'wave' if comparison.waves else 'segment'}"
        self.names = [what.format(kind) for kind in ("chart", "shares", "scores")]

    @cached_property
    def _cells(self) -> list[list[Cell]]:
        """[group][driver], rounded so that each group adds up to 100."""
        decimals, peak, found = self.overall.decimals, self.share.max(), []
        for g, group in enumerate(self.groups):
            shown = self.overall.rounded(self.share[g])
            marks = np.where(self.significant[g], np.where(self.difference[g] > 0, " ▲", " ▼"), "")
            found.append(
                [
                    Cell(
                        percent(text, decimals) + mark,
                        share,
                        share / peak if group.fit else None,
                        bool(mark),
                    )
                    for text, mark, share in zip(
                        shown, marks.tolist(), self.share[g].tolist(), strict=True
                    )
                ]
            )
        return found

    def _differences(self) -> list[tuple[int, int]]:
        """The significant (group, driver) pairs: the latest wave's first, then the largest."""
        pairs = [(int(g), int(d)) for g, d in np.argwhere(self.significant)]
        return sorted(
            pairs,
            key=lambda at: (
                -at[0] if self.comparison.waves else self.difference[at] < 0,
                -abs(self.difference[at]),
            ),
        )

    def _name(self, group: int) -> str:
        name = self.groups[group].name
        return f"{self.by} {name}" if name.replace(".", "").isdigit() else name

    def _difference(self, group: int, driver: int) -> str:
        label, up = quote(self.overall.labels[driver]), self.difference[group, driver] > 0
        now = self._cells[group][driver].text.split()[0]
        others = [g for g in self.modelled if g != group]
        if self.comparison.waves:
            before = self._cells[max(g for g in others if g < group)][driver].text.split()[0]
            return (
                f"{label} {'rose' if up else 'fell'} from {before} to {now} in {self._name(group)}"
            )
        rest = percent(
            self.share[group, driver] - self.difference[group, driver], self.overall.decimals
        )
        if len(self.groups) == 2:
            rest = self._cells[1 - group][driver].text.split()[0]
        how = "more" if up else "less"
        return f"{label} matters {how} for {self._name(group)}: {now}, against {rest} for the rest"

    def _largest(self) -> str:
        """The clearest difference or, without one, the largest that chance could explain."""
        if found := self._differences():
            return self._difference(*found[0])
        if np.isnan(self.p_value).all():
            return self._overview()
        gaps = np.nanmax(np.abs(self.difference.T), axis=1)
        label = quote(self.overall.labels[int(gaps.argmax())])
        return f"{label} {'moves' if self.comparison.waves else 'differs'} most, but within chance"

    def _overview(self) -> str:
        differing = [
            self.overall.labels[d] for d in self.overall.order if self.significant[:, d].any()
        ]
        if differing:
            names = listed(map(quote, differing))
            if len(differing) > 3 or len(names) > _LONG_NAMES:
                names = f"{len(differing)} of the {len(self.overall.labels)} {self.noun}s"
            how = (
                "changed between waves" if self.comparison.waves else f"differs by {quote(self.by)}"
            )
            return f"The importance of {names} {how}"
        if np.isnan(self.p_value).all():
            return f"Shares by {quote(self.by)}, with no test of the differences"
        if self.comparison.waves:
            return f"No {self.noun}’s importance changed significantly from one wave to the next"
        return f"No {self.noun}’s importance differs significantly by {quote(self.by)}"

    def _footnote(self, *notes: str) -> str:
        found = self.comparison
        least = found.segments.min_to_show
        hidden = f"Not shown: {counted(found.hidden, 'group')} under {least} people."
        withheld = any(group.withheld or group.base.unscored for group in self.groups)
        return wording.footnote(
            found.overall,
            *notes,
            self._ungrouped() if found.many_ungrouped else "",
            *found.notes[:3],
            hidden * bool(found.hidden),
            f"{BLANK} Withheld, so that no tiny group can be worked out." * withheld,
        )

    def _ungrouped(self) -> str:
        column = self.comparison.column
        answers = column.answers() if column.kind == "category" else ()
        said = [quote(one.label) for one in answers if one.missing and one.count][:2]
        return f"In no group: people with {' or '.join([*said, 'no answer'])} for {quote(self.by)}."

    def _tests(self) -> str:
        against = wording.against(self.comparison)
        return f"▲▼ Differs from {against} (5% false discovery rate)." * bool(
            self.significant.any()
        )

    def _table(
        self, cells: list[list[Cell]], everyone: list[Cell], mark: bool
    ) -> tuple[tuple[str, ...], tuple[tuple[Cell, ...], ...]]:
        names = [
            self._name(g) + BORROWED * (mark and not group.fit)
            for g, group in enumerate(self.groups)
        ]
        rows = [
            (Cell(self.overall.labels[d]), everyone[d], *(column[d] for column in cells))
            for d in self.overall.order
        ]
        bases = (
            cell(np.nan if group.withheld else group.base.people, ",") for group in self.groups
        )
        rows.append((Cell("Base (people)"), cell(self.comparison.overall.people, ","), *bases))
        if len(self.overall.order) <= _FEW_COLUMNS < len(names):
            heads, *across = zip(*rows, strict=True)
            lines = zip(("All", *names), across, strict=True)
            turned = tuple((Cell(name), *line) for name, line in lines)
            return (self.by, *(head.text for head in heads)), turned
        return (self.noun.capitalize(), "All", *names), tuple(rows)

    def table(self) -> Table:
        everyone = [Cell(bar.text.split()[0], bar.value) for bar in self.overall.bars()]
        columns, rows = self._table(self._cells, everyone, True)
        small = len(self.modelled) < len(self.groups)
        return Table(
            key=f"{self.key}_table",
            name=self.names[1],
            headline=self._overview(),
            footnote=self._footnote(
                self._tests(),
                f"{BORROWED} Too few answers to model: shows the overall shares." * small,
            ),
            how_to_read="Each group has the same analysis, and its shares add up to 100%. Only "
            "a marked figure differs by more than chance would explain.",
            columns=columns,
            rows=rows,
        )

    def chart(self) -> SeriesChart:
        """The drivers and groups that differ come first, where there is no room for all."""
        differing = self._differences()
        order, groups = self.overall.order, self.modelled
        if not self.comparison.waves:
            by_size = sorted(groups, key=lambda g: -self.groups[g].base.n)
            groups = sorted(
                list(dict.fromkeys([*(g for g, _ in differing), *by_size]))[:MAX_SERIES]
            )
        room = MAX_SERIES if self.comparison.waves else MAX_BARS // len(groups)
        picked = list(dict.fromkeys([*(d for _, d in differing[: room // 2]), *order]))[:room]
        drivers = sorted(picked, key=order.index)
        grid = [[self._cells[g][d] for d in drivers] for g in groups]
        across, names = [self.overall.labels[d] for d in drivers], list(map(self._name, groups))
        if self.comparison.waves:
            grid, across, names = [list(row) for row in zip(*grid, strict=True)], names, across
        part = f"Shows {len(drivers)} of {len(order)} {self.noun}s." * (len(drivers) < len(order))
        some = f"Shows {len(groups)} of {len(self.groups)} groups." * (
            len(groups) < len(self.groups)
        )
        return SeriesChart(
            key=f"{self.key}_chart",
            name=self.names[0],
            subject=self.noun.capitalize(),
            headline=self._largest(),
            footnote=self._footnote(self._tests(), part, some),
            how_to_read="Each figure is a share of importance within one group. Only a "
            "marked figure differs by more than chance would explain.",
            form="lines" if self.comparison.waves else "grouped",
            measure=wording.SHARE,
            categories=tuple(across),
            series=tuple(
                Series(name, tuple(c.value for c in row), tuple(c.text for c in row))
                for name, row in zip(names, grid, strict=True)
            ),
        )

    def scores(self, measure: Measure) -> Table:
        found = self.comparison.scores(measure, by_theme=self.by_theme)
        overall = self.comparison.overall
        everyone = priorities.scores(overall.priorities(measure), overall.base.roles, self.by_theme)
        low, high = found.min().min(), found.max().max()
        cells = [
            [cell(score, ".0f", heat=(score - low) / (high - low or 1)) for score in column]
            for column in found.to_numpy().T
        ]
        columns, rows = self._table(cells, [cell(score, ".0f") for score in everyone], False)
        gaps = (found.max(axis=1) - found.min(axis=1)).fillna(-1).to_numpy()
        top = int(np.argmax(gaps * self.overall.exact * (gaps >= gaps.max() / 2)))
        spread = found.iloc[top].to_numpy()
        headline = f"Scores by {quote(self.by)}"
        if 0 <= gaps.max() < _SMALL_GAP:
            headline = f"Scores hardly differ by {quote(self.by)}"
        elif not np.isnan(spread).all():
            worst, best = int(np.nanargmin(spread)), int(np.nanargmax(spread))
            headline = (
                f"{quote(self.overall.labels[top])} is rated lowest for {self._name(worst)} "
                f"({spread[worst]:.0f}) and highest for {self._name(best)} ({spread[best]:.0f})"
            )
        return Table(
            key=f"{self.key}_scores",
            name=self.names[2],
            headline=headline,
            footnote=self._footnote(
                f"{measure_name(overall.base, measure)}; negative drivers turned round.",
                wording.aim(overall),
            ),
            how_to_read="Each group’s own scores, most important first. The "
            "differences between these scores are not tested.",
            columns=columns,
            rows=rows,
        )
