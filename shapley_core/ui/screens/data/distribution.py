"""A column's answers as bars, and the table of all the columns."""

from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from shapley_core.errors import DataError
from shapley_core.survey import Answer, Column, Survey
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data.edits import answer_title
from shapley_core.ui.widgets.picker import ANSWERS, KIND_NAMES

MOST_BARS = 15
MOST_PERIODS = 24
BINS = 10


class Bar(NamedTuple):
    label: str
    rows: int
    score: str = ""
    missing: bool = False
    value: str | float | None = None


def remarks(column: Column) -> list[str]:
    """The column's notes, without its name before each."""
    return [note.removeprefix(f"{column.name}: ") for note in column.notes]


def bars(column: Column) -> list[Bar]:
    """One bar an answer. Many numbers are binned, and the rarest of many texts share a bar."""
    answers = column.answers()
    given = [answer for answer in answers if not answer.missing]
    if len(given) > MOST_BARS and given[0].score is not None:
        counts, edges = _histogram(column)
        found = [
            Bar(f"{low:,.4g} to {high:,.4g}", count)
            for low, high, count in zip(edges[:-1], edges[1:], counts, strict=True)
        ]
    else:
        found = _by_date(column) if len(given) > MOST_BARS else []
        found = found or _commonest(given, missing=False)
    found += _commonest([a for a in answers if a.missing and a.count], missing=True)
    if blank := len(column.cells) - sum(answer.count for answer in answers):
        found.append(Bar("No answer", blank, missing=True))
    return found


def _histogram(column: Column) -> tuple[list[int], list[float]]:
    scores = column.scores()
    scores = scores[np.isfinite(scores)]
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 1)
    counts, edges = np.histogram(scores, np.linspace(low, high, BINS + 1))
    return counts.tolist(), edges.tolist()


def _by_date(column: Column) -> list[Bar]:
    """Bars by day, or by month or year where that is too many. None without readable dates."""
    try:
        dates = column.dates()
    except DataError:
        return []
    dates = dates[~np.isnat(dates)]
    for unit in "DMY":
        periods, counts = np.unique(dates.astype(f"datetime64[{unit}]"), return_counts=True)
        if len(periods) <= MOST_PERIODS:
            return [Bar(str(period), int(n)) for period, n in zip(periods, counts, strict=True)]
    return []


def _commonest(answers: list[Answer], *, missing: bool) -> list[Bar]:
    rest: list[Answer] = []
    if len(answers) > MOST_BARS:
        ranked = sorted(answers, key=lambda answer: -answer.count)
        answers, rest = ranked[:BINS], ranked[BINS:]
    found = [
        Bar(
            answer_title(a),
            a.count,
            "" if a.score is None else written(round(a.score, 2)),
            missing,
            a.value,
        )
        for a in answers
    ]
    if rest:
        found.append(Bar(f"{len(rest):,} other answers", sum(a.count for a in rest), "", missing))
    return found


def show(column: Column, boxed: Column | None) -> None:
    """The distribution, with each answer's score and what a top or bottom box makes of it."""
    found = bars(column)
    if boxed:
        scores, first = np.unique(column.scores(), return_index=True)
        boxes = dict(zip(scores, boxed.scores()[first], strict=True))
        final: dict[object, str] = {
            a.value: written(float(boxes[a.score])) for a in column.answers() if a.score in boxes
        }
        found = [
            bar._replace(score=f"{bar.score} → {final[bar.value]}") if bar.value in final else bar
            for bar in found
        ]
    longest = max(bar.rows for bar in found) or 1
    rows = "".join(
        f'<tr class="{"missing" if bar.missing else ""}"><th scope="row">{escape(bar.label[:200])}'
        f'</th><td>{"missing" if bar.missing else bar.score}</td><td class="bar">'
        f'<div style="width:{bar.rows / longest:.1%}"></div></td><td>{bar.rows:,}</td></tr>'
        for bar in found
    )
    st.html(
        '<table class="distribution" aria-label="Distribution of answers">'
        '<thead><tr><th>Answer</th><th>Score</th><th colspan="2">Rows</th></tr></thead>'
        f"<tbody>{rows}</tbody></table>"
    )


def overview(survey: Survey) -> pd.DataFrame:
    """One row a column: its wording, its kind, its scale and the shape of its answers."""
    rows = []
    for name in survey.names:
        column = survey[name]
        shape: list[int] = []
        if column.kind == "number":
            shape = _histogram(column)[0]
        elif column.kind in ANSWERS:
            shape = [answer.count for answer in column.answers() if not answer.missing]
        scale = " to ".join(written(end) for end in column.scale or ())
        notes = "; ".join(remarks(column))
        kind = f"{KIND_NAMES[column.kind]}, {scale}" if column.kind == "scale" else None
        answered = sum(shape) if shape else None
        rows.append(
            (name, column.short_label, kind or KIND_NAMES[column.kind], answered, shape[:50], notes)
        )
    table = pd.DataFrame(rows, columns=["Name", "Wording", "Kind", "Answered", "Answers", "Notes"])
    coded = any(wording not in name for name, wording, *_ in rows)
    return table if coded else table.drop(columns="Name")
