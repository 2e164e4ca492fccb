"""What to do first: the list, the map that illustrates it, and the size of the prize."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions import priorities, scores
from shapley_core.analysis.actions.priorities import FIX_FIRST, NO_ADVICE, Priorities
from shapley_core.analysis.actions.scores import ScoreUnits
from shapley_core.analysis.numbers import number
from shapley_core.analysis.result import Result
from shapley_core.analysis.roles import Term
from shapley_core.analysis.spec.advice import BEST, REST
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Bar, Bars, Cell, Point, Quadrants, Table, Tone
from shapley_core.report.story import wording
from shapley_core.report.story.actions import level
from shapley_core.report.story.actions.cautions import caution
from shapley_core.report.story.numbers import NEGATIVE, percent, places, rounded

MAX_ROWS = 12
"""The drivers on one slide."""
_REASONS = {
    priorities.NOT_ACTIONABLE: "Not actionable",
    priorities.TWIN: "Echoes the outcome",
    priorities.NOISE: "No clear link",
    priorities.OPPOSITE: "Mixed signals",
    priorities.BORROWED: "Borrowed share",
    priorities.UNPROVEN: "No clear gain",
}
_LOWER_BASE = 0.85
"""A driver answered by under this part of the best-answered one has its base shown."""
_LIKELY = 0.8
"""Among tied drivers, one with this chance of being first is called the likeliest."""
_MOST_TIED = 5
"""With more tied for first than this, to name two of them would mislead."""
_NAMED = 7
"""A crowded map names this many from the top of the list, and the three largest shares."""


def benchmark_name(result: Result) -> str:
    """In a sentence: "the best rival", "the rest" or "Wendy's"."""
    focus, named = result.spec.focus, set(result.advice.board.rival) - {None}
    if focus is None or focus.benchmark == REST:
        return "the rest"
    return "the best rival" if focus.benchmark == BEST or len(named) != 1 else str(named.pop())


@dataclass(frozen=True, eq=False)
class PriorityStory:
    result: Result

    @property
    def _found(self) -> Priorities:
        return self.result.advice.priorities

    @property
    def _table(self) -> pd.DataFrame:
        return self._found.table

    @property
    def _has_rivals(self) -> bool:
        return self._found.board.has_rivals

    @cached_property
    def _terms(self) -> list[Term]:
        """In the list's order, as are the other lists here."""
        return [self.result.roles.drivers[at] for at in self._found.order]

    @cached_property
    def _units(self) -> ScoreUnits:
        return ScoreUnits.of(self._terms, self.result.spec.performance)

    @cached_property
    def _turned(self) -> list[bool]:
        return [bool(self.result.directions.better[at] < 0) for at in self._found.order]

    @cached_property
    def _labels(self) -> list[str]:
        negative = self.result.directions.negative[self._found.order]
        return [
            t.label + f" {NEGATIVE}" * bool(n) for t, n in zip(self._terms, negative, strict=True)
        ]

    @property
    def _first(self) -> list[str]:
        return [term.label for term in self._terms[: len(self._found.first)]]

    @property
    def _has_favourite(self) -> bool:
        return len(self._first) > 1 and self._table["chance_first"].iloc[0] >= _LIKELY

    def _findings(self, name: Callable[[str], str]) -> list[str]:
        """Ways to say what comes first, the fullest first. `name` quotes a label."""
        first, result = [name(label) for label in self._first], self.result
        if not first:
            return [self._no_advice]
        if len(first) == 1:
            gap = f"gap to {benchmark_name(result)}"
            why = (
                f"the {gap} that matters most" if self._has_rivals else "which has the most to gain"
            )
            opening = f"{result.scope.group}: start" if result.scope.group else "Start"
            return [f"{opening} with {first[0]}, {why}", f"Start with {first[0]}"]
        lead = f"{first[0]} is likeliest to come first"
        if self._has_favourite:
            others = (listed(first[1:], 2), counted(len(first) - 1, "other"))
            return [*(f"{lead}, but {some} cannot be ruled out" for some in others), lead]
        tied = f"No single first priority: {len(first)} drivers are too close to call"
        if self._found.is_wide_open or len(first) > _MOST_TIED:
            return [tied]
        some = (listed(first, most) for most in (4, 3, 2))
        return [*(f"{names} come first, too close to call" for names in some), tied]

    @cached_property
    def headline(self) -> str:
        return wording.fitted(*self._findings(wording.named))

    @property
    def _no_advice(self) -> str:
        result = self.result
        if result.is_noise:
            return "No advice: these drivers show no clear link with the outcome"
        if not self._found.advisable.any():
            return "No advice: no driver that can be acted on has a clear effect of its own"
        if self._has_rivals:
            return (
                f"{result.scope.group} does not clearly trail {benchmark_name(result)} on anything "
                "that can be acted on"
            )
        return "No driver that can be acted on has room left to improve"

    @property
    def summary(self) -> str:
        finding = f"{self._findings(wording.quote)[0]}."
        if not self._first:
            return finding
        what = wording.quote(self._first[0]) if len(self._first) > 1 else "it"
        return f"{finding} {self._prize(what)[0]}."

    @property
    def method(self) -> str:
        room = (
            f"the gap to {benchmark_name(self.result)}" if self._has_rivals else "room to improve"
        )
        return (
            f"In order of share{' (themes aside)' * bool(self.result.roles.themes)} × {room}. One "
            "driver is named only if it is clearly ahead of every other. Gains come from a logit "
            "model of all the drivers, and never from the shares."
        )

    @property
    def _step(self) -> str:
        if self._has_rivals:
            return f"closing a fifth of the gap to {benchmark_name(self.result)}"
        return "closing a fifth of the way to the best score"

    def _gain(self, value: float) -> str:
        """With one more decimal where the largest would otherwise have a single digit."""
        decimals = self.result.metric.decimals
        decimals += bool(self._table["gain"].abs().max() < 10.0 ** (1 - decimals))
        return number(value, f"+,.{decimals}f")

    def _prize(self, what: str) -> list[str]:
        """Of the first in the list, with its range and without."""
        row, unit = self._table.iloc[0], self.result.metric.unit
        if row["gain_low"] <= 0 <= row["gain_high"]:
            return [f"The gain from a realistic step on {what} is within chance"]
        worth = f"step on {what} is worth {self._gain(row['gain'])} {unit}"
        span = f"{self._gain(row['gain_low'])} to {self._gain(row['gain_high'])}"
        return [f"A realistic {worth} ({span})", f"A realistic {worth}", f"A {worth}"]

    def _footnote(self, *notes: str) -> str:
        absent = [t.label for t in self.result.roles.drivers if t.name not in self._table.index]
        return wording.sentences(
            level.base_note(self.result),
            *notes,
            wording.aim(self.result),
            f"No score: {listed(absent, 3)}." * bool(absent),
        )

    def _score(self, at: int, mean: float, performance: float) -> Cell:
        """A mean is as the questionnaire has it, and so is never turned round."""
        term = self._terms[at]
        if np.isnan(mean):
            return Cell("–")
        if self.result.spec.performance == "top_box":
            return Cell(self._units.text(performance), performance)
        return Cell(
            scores.own_text(term, mean), 100 * mean if term.column.kind == "binary" else mean
        )

    def _action(self, at: int, row: "pd.Series[str]") -> Cell:
        if row["quadrant"] == NO_ADVICE:
            return Cell(_REASONS[row["reason"]], faint=True)
        if row["quadrant"] != FIX_FIRST:
            return Cell(row["quadrant"])
        if self._found.is_wide_open and not self._has_favourite:
            return Cell("Too close to call", strong=True)
        if self._has_favourite:
            return Cell("Could be first" if at else FIX_FIRST, strong=True)
        return Cell(FIX_FIRST + " (tied)" * (len(self._first) > 1), strong=True)

    def ranked(self, *, whole: bool = False) -> Table:
        found, table, metric = self._found, self._table, self.result.metric
        decimals = places(len(found.shares))
        shown = rounded(found.shares, decimals)
        with_base = bool((table["answered"] < _LOWER_BASE * table["answered"].max()).any())
        rows = []
        for at, (driver, (_, row)) in enumerate(zip(found.order, table.iterrows(), strict=True)):
            advised = row["quadrant"] != NO_ADVICE
            cells = [
                Cell(f"{at + 1}. " * advised + self._labels[at], faint=not advised),
                self._action(at, row),
                Cell(percent(shown[driver], decimals), row["share"]),
                self._score(at, row["mean"], row["performance"]),
            ]
            if self._has_rivals:
                rival = self._score(at, found.board.benchmark_mean[driver], row["benchmark"])
                name = found.board.rival[driver] if self._against == "Best rival" else None
                cells.append(Cell(f"{rival.text} · {name}" if name else rival.text, rival.value))
            gains = advised and row["room"] > 0
            cells.append(Cell(self._gain(row["gain"]), row["gain"]) if gains else Cell("–"))
            chance = 100 * row["chance_first"]
            cells.append(Cell(percent(chance), chance) if gains else Cell("–"))
            cells += [Cell(f"{row['answered']:,}", row["answered"])] * with_base
            rows.append(tuple(cells))
        score = self.result.scope.group if self._has_rivals else "Score"
        if self.result.spec.performance == "top_box" and not self._has_rivals:
            score = "Favourable"
        themed = bool(self.result.roles.themes)
        more = 0 if whole else max(len(rows) - MAX_ROWS, 0)
        lower = [
            term.label for term, turned in zip(self._terms, self._turned, strict=True) if turned
        ]
        return Table(
            key="priority_table" if whole else "priority_list",
            name="All the priorities" if whole else "What to fix first",
            headline=self.headline,
            caution=caution(self.result),
            footnote=self._footnote(
                f"Gain: {metric.unit} from {self._step}.",
                "With themes set aside, all items can be compared, so shares differ from the "
                "ranking’s." * themed,
                f"Lower is better: {listed(lower, 3)}." * bool(lower),
                f"{counted(more, 'more driver')} not shown." * bool(more),
            ),
            how_to_read=f"{self.method} “Chance first” is how often a driver came first when the "
            "respondents were resampled. Those in grey get no advice, for the reason given.",
            columns=(
                "Driver", "Action", "Share" + ", themes aside" * themed, str(score),
                *[self._against] * self._has_rivals, "Gain", "Chance first", *["Base"] * with_base,
            ),
            rows=tuple(rows[: len(rows) - more]),
        )  # fmt: skip

    @property
    def _against(self) -> str:
        name = benchmark_name(self.result)
        return {"the best rival": "Best rival", "the rest": "The rest"}.get(name, name)

    def map(self) -> Quadrants:
        found, units, table = self._found, self._units, self._table
        start = units.low * self._has_rivals
        crowded = len(table) > MAX_ROWS
        points: list[Point] = []
        for label, at, (_, row) in zip(self._labels, found.order, table.iterrows(), strict=True):
            share, action = row["share"], row["quadrant"]
            # An important driver without advice says why, or its place would seem to advise.
            why = row["reason"] and share >= found.split[1] and _REASONS[row["reason"]].lower()
            matters = len(points) < _NAMED or share >= table["share"].nlargest(3).min()
            across = units.value(found.standing[at]) - start
            name = f"{label} ({why})" if why else label
            tone: Tone = "main" if action == FIX_FIRST else "muted"
            points.append(Point(name, across, share, tone, matters or not crowded))
        weak, strong = ("behind", "ahead") if self._has_rivals else ("room to improve", "less room")
        any_strong = bool((found.standing[found.order] >= found.split[0]).any())
        gap = f"gap to {benchmark_name(self.result)}"
        room = f"a {gap}" if self._has_rivals else "room to improve"
        first = [wording.named(label) for label in self._first]
        verb = "combines" if len(first) == 1 else "combine"
        forms = [f"{listed(first, most)} best {verb} importance with {room}" for most in (3, 2)]
        plain = not first or found.is_wide_open or len(first) > _MOST_TIED
        headline = self.headline if plain else wording.fitted(*forms, self.headline)
        return Quadrants(
            key="priority_map",
            name="Priority map",
            headline=headline,
            caution=caution(self.result),
            footnote=self._footnote(
                "In colour: to fix first." * bool(self._first),
                "Where lower is better, the score is turned round." * any(self._turned),
            ),
            how_to_read="Higher up is more important, and further left has more room to improve. "
            "The lines are a guide, near the average share and the middle score or benchmark. The "
            "order in which to act is the list’s.",
            x_title=f"{units.name}: {gap}" if self._has_rivals else units.name,
            y_title=wording.SHARE,
            points=tuple(points),
            split=(units.value(found.split[0]) - start, found.split[1]),
            corners=(
                f"Important, {weak}",
                f"Important, {strong}" * any_strong,
                f"Less important, {weak}",
                f"Less important, {strong}" * any_strong,
            ),
        )

    def prize(self) -> Bars:
        table, metric = self._table.assign(label=self._labels), self.result.metric
        open_to = table[(table["quadrant"] != NO_ADVICE) & (table["room"] > 0)]
        shown = (open_to if len(open_to) else table).head(MAX_ROWS)
        bars = tuple(
            Bar(
                row["label"],
                row["gain"],
                self._gain(row["gain"]),
                "muted" if row["gain_low"] <= 0 <= row["gain_high"] else "main",
                (row["gain_low"], row["gain_high"]),
            )
            for _, row in shown.iterrows()
        )
        forms = [self._no_advice]
        if self._first:
            forms = [
                one for room in (75, 60) for one in self._prize(wording.named(self._first[0], room))
            ]
        return Bars(
            key="prize",
            name="Size of the prize",
            headline=wording.fitted(*forms),
            caution=caution(self.result),
            footnote=self._footnote(
                f"Today: {metric.text(self.result.level.value)}. A step is {self._step}.",
                "In order of priority, with 95% ranges. Grey: within chance. Linked with the "
                "outcome, and no proof of cause.",
            ),
            how_to_read="Each bar moves one driver and leaves the others as they are. A whisker "
            "that crosses zero could be chance.",
            measure=f"Change, in {metric.unit}",
            bars=bars,
        )
