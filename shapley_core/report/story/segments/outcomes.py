"""The same drivers against several outcomes, side by side."""

from functools import cached_property

import numpy as np

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.outcomes import Outcomes
from shapley_core.engine.kernels import Floats
from shapley_core.report.exhibit import Cell, Series, SeriesChart, Table
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import NEGATIVE, cell, percent
from shapley_core.report.story.segments.importance import MAX_BARS
from shapley_core.report.story.segments.phrases import Phrases, arrow, short, weighting
from shapley_core.report.story.shares import Shares
from shapley_core.report.story.wording import fitted

MAX_SERIES = 6
CHART, TABLE = ("outcomes", "Several outcomes"), ("outcomes_table", "Shares by outcome")


class OutcomeStory:
    def __init__(self, result: Result) -> None:
        self.result = result

    @cached_property
    def outcomes(self) -> Outcomes:
        return Outcomes.of(self.result)

    @cached_property
    def overall(self) -> Shares:
        return Shares.of(self.result)

    def _column(self, name: str) -> Floats:
        """[outcome, driver]"""
        return self.outcomes.table[name].to_numpy(dtype=float).reshape(len(self.outcomes.names), -1)

    @cached_property
    def _against_the_grain(self) -> list[np.ndarray]:
        """Nearly every driver goes with fewer detractors, so only those that go with a worse
        outcome are marked."""
        return [one.directions.better < 0 for one in self.outcomes.results]

    @cached_property
    def _cells(self) -> list[list[Cell]]:
        shares, significant, difference = map(self._column, ("share", "significant", "difference"))
        return [
            [
                Cell(
                    percent(shown, self.overall.decimals)
                    + f" {NEGATIVE}" * bool(self._against_the_grain[o][d])
                    + arrow(significant[o, d], difference[o, d]),
                    float(own[d]),
                    float(own[d] / shares.max()),
                    bool(significant[o, d]),
                )
                for d, shown in enumerate(self.overall.rounded(own))
            ]
            for o, own in enumerate(shares)
        ]

    @cached_property
    def _differing(self) -> list[tuple[int, int]]:
        size = np.abs(self._column("difference"))
        pairs = np.argwhere(self._column("significant")).tolist()
        return sorted(((o, d) for o, d in pairs), key=lambda at: -size[at])

    @cached_property
    def headline(self) -> str:
        names = self.outcomes.names
        if np.isnan(self._column("p_value")).all():
            return f"Shares for {len(names)} outcomes, with no test of the differences"
        if not self._differing:
            both = f"{short(names[0])} and {short(names[1])}"
            return fitted(
                *[f"The same drivers matter for {both}, within chance"] * (len(names) == 2),
                "No driver’s importance differs between these outcomes by more than chance",
            )
        o, d = self._differing[0]
        more, less = o, self.outcomes.against[o] or 0
        if self._column("difference")[o, d] < 0:
            more, less = less, more
        high, low = (self._cells[at][d].text.split()[0] for at in (more, less))
        lead = f"{short(self.overall.labels[d])} matters more for {short(names[more])}"
        return fitted(
            f"{lead} ({high}) than for {short(names[less])} ({low})",
            f"{lead}: {high} against {low}",
        )

    def _footnote(self, *notes: str) -> str:
        found = self.outcomes
        people = sorted({one.people for one in found.results})
        size = " to ".join(dict.fromkeys(f"{n:,}" for n in (people[0], people[-1])))
        than = dict.fromkeys(
            short(found.names[found.against[o] or 0]) for o, _ in sorted(self._differing)
        )
        parts = [
            f"{size} respondents",
            *wording.scope(self.result),
            weighting(self.result),
        ]
        return wording.sentences(
            f"Base: {'; '.join(parts)}.",
            wording.held_constant(self.result),
            f"▲▼ Higher or lower than for {' or '.join(than)}, beyond chance." * bool(than),
            f"{NEGATIVE} Higher scores go with a worse outcome."
            * bool(np.any(self._against_the_grain)),
            *notes,
        )

    def chart(self) -> SeriesChart:
        names, order = self.outcomes.names, self.overall.order
        first = [o for o, _ in self._differing[:1]]
        first += [self.outcomes.against[o] or 0 for o in first]
        shown = sorted(list(dict.fromkeys([*first, *range(len(names))]))[:MAX_SERIES])
        room = MAX_BARS // len(shown)
        picked = dict.fromkeys([*(d for _, d in self._differing[: room // 2]), *order])
        drivers = sorted(list(picked)[:room], key=order.index)
        part = Phrases.part((drivers, order, "driver"), (shown, names, "outcome"))
        return SeriesChart(
            key=CHART[0],
            name=CHART[1],
            headline=self.headline,
            footnote=self._footnote(part),
            how_to_read="Each outcome has its own analysis with the same drivers. Only a marked "
            "figure differs by more than chance would explain.",
            form="grouped",
            measure=wording.SHARE,
            categories=tuple(self.overall.labels[d] for d in drivers),
            series=tuple(
                Series(
                    names[o],
                    tuple(self._cells[o][d].value for d in drivers),
                    tuple(self._cells[o][d].text for d in drivers),
                )
                for o in shown
            ),
        )

    def table(self) -> Table:
        results = self.outcomes.results
        rows = [
            (Cell(self.overall.labels[d]), *(cells[d] for cells in self._cells))
            for d in self.overall.order
        ]
        levels = (Cell(one.metric.text(one.level.value), one.level.value) for one in results)
        whose = ", ".join(filter(None, (self.result.level.group, self.result.level.wave)))
        rows.append((Cell(f"Level ({whose})" if whose else "Level"), *levels))
        rows.append((Cell("Base (people)"), *(cell(one.people, ",") for one in results)))
        return Table(
            key=TABLE[0],
            name=TABLE[1],
            headline=self.headline,
            footnote=self._footnote(),
            how_to_read="Each outcome has its own analysis with the same drivers, and its shares "
            "add up to 100%. Only a marked figure differs by more than chance would explain.",
            columns=("Driver", *self.outcomes.names),
            rows=tuple(rows),
            base_rows=1,
        )
