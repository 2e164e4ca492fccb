"""What to do about the drivers: priorities, what if, and penalty and reward."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.actions.penalty_reward import DELIGHTER, MIN_BASE, MUST_HAVE
from shapley_core.analysis.actions.priorities import FIX_FIRST, QUADRANTS, Measure
from shapley_core.analysis.actions.what_if import Estimate, Prediction
from shapley_core.analysis.base import Base
from shapley_core.analysis.result import Result
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Cell, Point, Quadrants, Series, SeriesChart, Table
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import NEGATIVE, cell, number, percent
from shapley_core.report.story.shares import Shares
from shapley_core.report.story.wording import quote

_LONG_HEADLINE = 90
_URGENT = "important, and among the lower rated"
_ALIKE = 5
"""Scores that all lie within so many points are much the same."""


def all_ticks(base: Base) -> bool:
    """Whether every driver with a score is a yes or no, whose mean is also its top box."""
    return all(term.categorical or term.column.kind == "binary" for term in base.roles.drivers)


def measure_name(base: Base, measure: Measure) -> str:
    return "Favourable (%)" if all_ticks(base) else wording.MEASURES[measure]


@dataclass(frozen=True)
class Priorities:
    """`result`'s shares against the scores in `table`, which are those of `base`."""

    result: Result
    table: pd.DataFrame
    measure: Measure
    base: Base

    @property
    def _measure(self) -> str:
        return measure_name(self.base, self.measure)

    def _footnote(self) -> str:
        drivers = self.result.roles.drivers
        absent = [term.label for term in drivers if term.name not in self.table.index]
        unscaled = any(
            term.column.scale is None and term.name in self.table.index for term in drivers
        )
        borrowed = (
            f"Scores: {self.base.segment}, {self.base.people:,} respondents, "
            "with no shares of their own."
        )
        return wording.footnote(
            self.result,
            borrowed * (self.base is not self.result.base),
            "Shares here set the themes aside, so that all items can be compared."
            * (not self.base.game.is_plain),
            wording.aim(self.result),
            f"{NEGATIVE} Turned round, so that higher is better."
            * bool((self.table["direction"] < 0).any()),
            "A quantity is scored between its lowest and highest answer." * unscaled,
            f"Scores differ by under {_ALIKE} points, so go mainly by the shares."
            * bool(np.ptp(self.table["performance"]) < _ALIKE),
            f"No score: {listed(absent, 3)}." * bool(absent),
        )

    def _labels(self) -> list[str]:
        marks = np.where(self.table["direction"] < 0, f" {NEGATIVE}", "")
        return [label + mark for label, mark in zip(self.table["label"], marks, strict=True)]

    def map(self) -> Quadrants:
        table = self.table
        urgent = list(table.loc[table["quadrant"] == FIX_FIRST, "label"])
        names = listed(map(quote, urgent))
        if not urgent:
            headline = "No driver is both more important than average and among the lower rated"
        elif len(urgent) <= 3 and len(names) <= _LONG_HEADLINE:
            headline = f"Fix {names} first: {_URGENT}"
        else:
            headline = f"{counted(len(urgent), 'driver')} to fix first: {_URGENT}"
        points = [
            Point(label, x, y, "negative" if direction < 0 else "main")
            for label, x, y, direction in zip(
                self._labels(),
                table["performance"],
                table["share"],
                table["direction"],
                strict=True,
            )
        ]
        return Quadrants(
            key="priority_map",
            name="Priority map",
            headline=headline,
            footnote=self._footnote(),
            how_to_read="Higher up is more important, and further right is better rated. The lines "
            "are the drivers’ average share and middle score. Start at the top left.",
            x_title=self._measure,
            y_title=wording.SHARE,
            points=tuple(points),
            split=priorities.split(table),
            corners=QUADRANTS,
        )

    def ranked(self) -> Table:
        table, shares = self.table, Shares.of(self.result)
        if not self.base.game.is_plain:
            shares = Shares(shares.labels, self.result.fit.comparable_shares, shares.direction)
        shown = dict(zip(self.result.table.index, shares.shown, strict=True))
        rows = tuple(
            (
                Cell(f"{place}. {label}"),
                Cell(row["quadrant"], strong=row["quadrant"] == FIX_FIRST),
                Cell(percent(shown[name], shares.decimals), row["share"]),
                cell(row["performance"], ".0f"),
            )
            for place, (label, (name, row)) in enumerate(
                zip(self._labels(), table.iterrows(), strict=True), start=1
            )
        )
        first, urgent = quote(table["label"].iloc[0]), table["quadrant"].iloc[0] == FIX_FIRST
        return Table(
            key="priority_list",
            name="What to fix first",
            headline=f"Start with {first}" if urgent else f"Nothing is urgent: keep up {first}",
            footnote=self._footnote(),
            how_to_read="Drivers are listed by quadrant, and within it by share times the room "
            "left to improve.",
            columns=("Driver", "Action", "Share", self._measure),
            rows=rows,
        )


def _is_yes_no(base: Base) -> bool:
    return base.roles.outcome.column.kind == "binary"


def what_if(result: Result, prediction: Prediction) -> Table:
    base, means = result.base, result.predictor.means
    terms = {term.name: term for term in result.roles.drivers}

    def row(
        label: str, found: Estimate, form: str, scale: float = 1, unit: str = ""
    ) -> tuple[Cell, ...]:
        low, high = (number(scale * end, form) + unit for end in (found.low, found.high))
        return (
            Cell(label, strong=True),
            cell(scale * found.now, form, unit),
            cell(scale * found.expected, form, unit),
            Cell(f"{low} to {high}", heat=0.0),
        )

    moved = []
    for name, score in prediction.scores.items():
        style = (".0f", "%") if priorities.ends(terms[name]) == (0, 1) else (".2f", "")
        figures = (cell(value * (100 if style[1] else 1), *style) for value in (means[name], score))
        moved.append((Cell(terms[name].label), *figures, Cell("")))
    outcomes = [
        row("Outcome, percent yes", prediction.outcome, ".1f", 100, "%")
        if _is_yes_no(base)
        else row("Outcome, mean", prediction.outcome, ".2f")
    ]
    what = "the outcome"
    if prediction.nps:
        what, outcomes = "NPS", [row("NPS", prediction.nps, "+.1f"), *outcomes]
    _, now, then, span = (one.text for one in outcomes[0])
    return Table(
        key="what_if",
        name="What if",
        headline=f"These scores go with {what} at {then} ({span}), against {now} today",
        footnote=wording.sentences(
            wording.base_note(result),
            f"From {'a logistic' if _is_yes_no(base) else 'an ordinal logit'} model of all the "
            "drivers, the others staying as they are. This is association, and no promise of "
            "cause.",
            wording.held_constant(result),
        ),
        how_to_read="People with these scores tend to give this outcome. The range covers sampling "
        "error in the size of the change.",
        columns=("Measure", "Today", "What if", "95% range"),
        rows=(*outcomes, *moved),
    )


def _effects(result: Result) -> tuple[pd.DataFrame, float, str, str]:
    """The table by size of effect, with the scale, the format and the unit of its figures."""
    table = result.penalty_reward
    size = table[["penalty", "reward"]].abs().sum(axis=1).to_numpy()
    table = table.iloc[np.argsort(-size, kind="stable")]
    if _is_yes_no(result.base):
        return table, 100, "+.1f", "percentage points"
    return table, 1, "+.2f", "points"


def _effects_note(result: Result) -> str:
    return wording.sentences(
        wording.base_note(result),
        "Against a middle score, in one linear regression of all drivers. A negative driver is "
        f"turned round. No figure under {MIN_BASE} answers.",
        "A lower outcome is better, so a minus is a rise in it." * result.fit.lower_is_better,
        wording.held_constant(result),
    )


_READ_EFFECTS = (
    "The penalty is how much worse the outcome is among people who score the driver low than among "
    "those in the middle. The reward is how much better it is among those who score it high. A "
    "must-have has a clearly steeper slope below the middle of its scale, and a delighter above it."
)


def penalty_reward(result: Result) -> SeriesChart:
    table, scale, form, unit = _effects(result)
    leaning = [
        f"{quote(found.iloc[0])} {phrase}"
        for kind, phrase in (
            (MUST_HAVE, "hurts more than it helps"),
            (DELIGHTER, "helps more than it hurts"),
        )
        if len(found := table.loc[table["kind"] == kind, "label"])
    ]

    def series(name: str, effect: str) -> Series:
        cells = [cell(scale * value, form) for value in table[effect]]
        return Series(name, tuple(one.value for one in cells), tuple(one.text for one in cells))

    bases = table[["n_low", "n_high"]].to_numpy()
    bases = bases[bases >= MIN_BASE]
    behind = f"Each bar rests on {bases.min():,} to {bases.max():,} answers." if len(bases) else ""

    return SeriesChart(
        key="penalty_reward",
        name="Penalty and reward",
        headline="; ".join(leaning) or "No driver clearly hurts more than it helps, or the reverse",
        footnote=wording.sentences(_effects_note(result), behind),
        how_to_read=_READ_EFFECTS,
        form="diverging",
        measure=f"Outcome worse (−) or better (+), in {unit}",
        categories=tuple(table["label"]),
        series=(
            series("Penalty of a low score", "penalty"),
            series("Reward of a high score", "reward"),
        ),
    )


def penalty_reward_table(result: Result) -> Table:
    table, scale, form, unit = _effects(result)
    rows = tuple(
        (
            Cell(row["label"]),
            *(cell(scale * row[effect], form) for effect in ("penalty", "reward")),
            Cell(row["kind"]),
            *(cell(row[count], ",") for count in ("n_low", "n_middle", "n_high")),
        )
        for _, row in table.iterrows()
    )
    counts = table["kind"].value_counts()
    nouns = {MUST_HAVE: "must-have", DELIGHTER: "delighter"}
    found = [counted(counts[kind], noun) for kind, noun in nouns.items() if kind in counts]
    return Table(
        key="penalty_reward_table",
        name="Penalty and reward table",
        headline=f"{listed(found) or 'No clear must-have or delighter'} among "
        f"{counted(len(table), 'driver')}",
        footnote=wording.sentences(f"In {unit} of the outcome.", _effects_note(result)),
        how_to_read=_READ_EFFECTS,
        columns=("Driver", "Penalty", "Reward", "Type", "Base, low", "Base, middle", "Base, high"),
        rows=rows,
    )
