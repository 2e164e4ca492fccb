"""Must-haves and delighters: the drivers whose low and high scores do not count alike."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.penalty_reward import DELIGHTER, EVEN, MIN_BASE, MUST_HAVE
from shapley_core.analysis.result import Result
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Cell, Series, SeriesChart, Table
from shapley_core.report.story import wording
from shapley_core.report.story.actions.cautions import caution
from shapley_core.report.story.actions.priorities import MAX_ROWS
from shapley_core.report.story.numbers import cell

METHOD = (
    "A driver whose link with the outcome bends at the middle of its scale, in a logit model of "
    "all the drivers, at a false discovery rate of 5%."
)
_HOW_TO_READ = (
    "The penalty is how much worse the outcome is among people who score the driver low than among "
    "those in the middle. The reward is how much better it is among those who score it high. A "
    "whisker that crosses zero could be chance. Bars can differ in length without a real bend: "
    "only a driver that is called a must-have or a delighter passed that test."
)
_MEANINGS = {
    MUST_HAVE: "low scores hurt more than high ones help",
    DELIGHTER: "high scores help more than low ones hurt",
}
_MOST_WORK = 3e8
"""Rows times columns squared, beyond which the test waits to be asked for."""


def is_tested(result: Result) -> bool:
    """Whether the deck looks for must-haves unasked."""
    work = result.n * (2 * len(result.base.columns)) ** 2
    return work <= _MOST_WORK and result.has_penalty_reward and not result.is_noise


def lead(result: Result) -> str:
    """For the summary."""
    kinds = set(result.advice.bends.values())
    return f"{kinds.pop()}s" if len(kinds) == 1 else "Highs and lows"


def findings(result: Result, name: Callable[[str], str]) -> list[str]:
    """Ways to say what was found, the fullest first. `name` quotes a label."""
    bends, table = result.advice.bends, result.table
    largest = sorted(bends, key=table["share"].__getitem__, reverse=True)
    parts, meaning = [], ""
    for kind, means in _MEANINGS.items():
        if labels := [name(table["label"][one]) for one in largest if bends[one] == kind]:
            noun, meaning = kind.lower(), means
            verb = f"is a {noun}" if len(labels) == 1 else f"are {noun}s"
            named = (f"{listed(labels, most)} {verb}" for most in (3, 2))
            parts.append((*named, f"{counted(len(labels), 'driver')} {verb}"))
    if not parts:
        return ["No driver is clearly a must-have or a delighter"]
    forms = ["; ".join(form) for form in zip(*parts, strict=True)]
    return [*[f"{forms[0]}: {meaning}"] * (len(parts) == 1), *forms]


def headline(result: Result) -> str:
    return wording.fitted(*findings(result, wording.named))


def _effects(result: Result) -> tuple[pd.DataFrame, str, str]:
    """The table, with those found first and then by size; its figures' format; and their unit."""
    table = _largest_first(result.penalty_reward)
    if result.metric.kind != "percent":
        return table, "+.2f", "points of the outcome"
    scaled = {name: 100 * table[name] for name in _figures(table)}
    return table.assign(**scaled), "+.1f", "percentage points"


def _largest_first(table: pd.DataFrame) -> pd.DataFrame:
    size = table[["penalty", "reward"]].abs().sum(axis=1)
    return table.iloc[np.lexsort([-size.to_numpy(), (table["kind"] == EVEN).to_numpy()])]


def _figures(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name.startswith(("penalty", "reward"))]


def _footnote(result: Result, *notes: str) -> str:
    return wording.sentences(
        wording.base_note(result),
        f"Against a middle score, with 95% ranges. No figure under {MIN_BASE} answers.",
        "A lower outcome is better, so a minus is a rise in it."
        * result.directions.lower_is_better,
        *notes,
    )


def chart(result: Result) -> SeriesChart:
    every, form, unit = _effects(result)
    clear = {end: every[f"{end}_low"] * every[f"{end}_high"] > 0 for end in ("penalty", "reward")}
    telling, left_out = clear["penalty"] | clear["reward"], ""
    if telling.any():
        blanked = {name: every[name].where(clear[name.split("_")[0]]) for name in _figures(every)}
        every, left_out = every.assign(**blanked)[telling], "Bars within chance are left out."
    every = _largest_first(every)
    table, more = every.head(MAX_ROWS - 2), len(every) - MAX_ROWS + 2

    def series(name: str, effect: str) -> Series:
        cells = [cell(value, form) for value in table[effect]]
        ends = zip(table[f"{effect}_low"], table[f"{effect}_high"], strict=True)
        return Series(
            name,
            tuple(one.value for one in cells),
            tuple(one.text for one in cells),
            tuple(None if np.isnan(low) else (low, high) for low, high in ends),
        )

    marks = (f" ({kind.lower()})" * (kind != EVEN) for kind in table["kind"])
    return SeriesChart(
        key="penalty_reward",
        name="Penalty and reward",
        headline=headline(result),
        caution=caution(result),
        footnote=_footnote(
            result, left_out, f"{counted(more, 'smaller driver')} not shown." * (more > 0)
        ),
        how_to_read=_HOW_TO_READ,
        form="diverging",
        measure=f"Worse (−) or better (+), in {unit}",
        categories=tuple(label + mark for label, mark in zip(table["label"], marks, strict=True)),
        series=(
            series("Penalty of a low score", "penalty"),
            series("Reward of a high score", "reward"),
        ),
    )


def table(result: Result) -> Table:
    effects, form, unit = _effects(result)

    def figures(row: "pd.Series[float]", effect: str) -> tuple[Cell, Cell]:
        own, low, high = (cell(row[effect + end], form) for end in ("", "_low", "_high"))
        return own, own if own.value is None else Cell(f"{low.text} to {high.text}", heat=0.0)

    rows = tuple(
        (
            Cell(row["label"]),
            Cell(row["kind"], strong=row["kind"] != EVEN),
            *figures(row, "penalty"),
            *figures(row, "reward"),
            *(cell(row[count], ",") for count in ("n_low", "n_middle", "n_high")),
        )
        for _, row in effects.iterrows()
    )
    return Table(
        key="penalty_reward_table",
        name="Penalty and reward table",
        headline=headline(result),
        caution=caution(result),
        footnote=_footnote(result, f"In {unit}."),
        how_to_read=_HOW_TO_READ,
        columns=(
            "Driver", "Type", "Penalty", "Penalty’s range", "Reward", "Reward’s range",
            "Base, low", "Base, middle", "Base, high",
        ),
        rows=rows,
        together=((2, 3), (4, 5)),
    )  # fmt: skip
