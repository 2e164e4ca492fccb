"""The answers to a question, or to a whole battery, as bars."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

import numpy as np
import streamlit as st

from shapley_core.common.words import spelling
from shapley_core.errors import DataError
from shapley_core.survey import Answer, Column
from shapley_core.survey.cells import Floats, written
from shapley_core.ui.screens.data.edits import answer_title

MOST_BARS = 15
MOST_PERIODS = 24
BINS = 10


class AnswerCount(NamedTuple):
    """One bar."""

    label: str
    rows: int
    score: float | None = None
    missing: bool = False


def tallies(columns: Sequence[Column]) -> list[AnswerCount]:
    """One bar an answer. Many numbers are binned, and the rarest of many texts share a bar."""
    if all(column.kind == "number" for column in columns):
        scores = np.concatenate([column.scores() for column in columns])
        if len(np.unique(scores)) > MOST_BARS:
            return _binned(scores)
    answers = pooled(columns)
    given = [answer for answer in answers if not answer.missing]
    found = _by_date(columns) if len(given) > MOST_BARS else []
    found = found or _commonest(given, missing=False)
    found += _commonest([a for a in answers if a.missing and a.count], missing=True)
    if blank := sum(len(column.cells) for column in columns) - sum(a.count for a in answers):
        found.append(AnswerCount("No answer", blank, missing=True))
    return found


def pooled(columns: Sequence[Column]) -> list[Answer]:
    """The answers of all these columns, with the counts of like answers added up."""
    if len(columns) == 1:
        return list(columns[0].answers())
    alike: dict[object, Answer] = {}
    for answer in (answer for column in columns for answer in column.answers()):
        key = (spelling(answer.label), answer.score, answer.missing)
        known = alike.get(key)
        alike[key] = replace(known, count=known.count + answer.count) if known else answer
    return sorted(alike.values(), key=lambda answer: (answer.missing, answer.score or 0))


def _binned(scores: Floats) -> list[AnswerCount]:
    given = scores[np.isfinite(scores)]
    counts, edges = np.histogram(given, np.linspace(given.min(), given.max(), BINS + 1))
    found = [
        AnswerCount(f"{figure(low)} to {figure(high)}", int(count))
        for low, high, count in zip(edges[:-1], edges[1:], counts, strict=True)
    ]
    rest = len(scores) - len(given)
    return [*found, AnswerCount("Blank or missing", rest, missing=True)] if rest else found


def figure(number: float) -> str:
    """As in 0.125, 12.35 and 123,456."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def _by_date(columns: Sequence[Column]) -> list[AnswerCount]:
    """Bars by day, or by month or year where that is too many. None without readable dates."""
    try:
        dates = np.concatenate([column.dates() for column in columns])
    except DataError:
        return []
    dates = dates[~np.isnat(dates)]
    for unit in "DMY":
        periods, counts = np.unique(dates.astype(f"datetime64[{unit}]"), return_counts=True)
        if len(periods) <= MOST_PERIODS:
            return [
                AnswerCount(str(period), int(n)) for period, n in zip(periods, counts, strict=True)
            ]
    return []


def _commonest(answers: list[Answer], *, missing: bool) -> list[AnswerCount]:
    rest: list[Answer] = []
    if len(answers) > MOST_BARS:
        ranked = sorted(answers, key=lambda answer: -answer.count)
        answers, rest = ranked[:BINS], ranked[BINS:]
    found = [AnswerCount(answer_title(a), a.count, a.score, missing) for a in answers]
    if rest:
        others = sum(answer.count for answer in rest)
        found.append(AnswerCount(f"{len(rest):,} other answers", others, None, missing))
    return found


def small(bars: Sequence[AnswerCount]) -> str:
    """HTML for bars the height of two lines of text. Each names its answer when pointed at."""
    tallest = max((bar.rows for bar in bars), default=0) or 1
    spans = "".join(
        f'<span class="{"missing" * bar.missing}" title="{escape(bar.label[:200])}: {bar.rows:,}">'
        f'<i style="height:{bar.rows / tallest:.0%}"></i></span>'
        for bar in bars
    )
    return f'<div class="small-bars" role="img" aria-label="Distribution of answers">{spans}</div>'


def show(columns: Sequence[Column], boxed: Sequence[Column] = ()) -> None:
    """The table of answers, with each one's score and what it becomes in the `boxed` columns."""
    becomes: dict[float | None, set[float]] = {}
    for column, box in zip(columns, boxed, strict=False):
        if column.scoring.scores is not None:
            scores, first = np.unique(column.scores(), return_index=True)
            for point, final in zip(scores.tolist(), box.scores()[first].tolist(), strict=True):
                becomes.setdefault(point, set()).add(final)

    def scored(bar: AnswerCount) -> str:
        if bar.missing or bar.score is None:
            return "missing" * bar.missing
        finals = " or ".join(map(written, sorted(becomes.get(bar.score, ()))))
        return written(round(bar.score, 2)) + (f" → {finals}" if finals else "")

    bars = tallies(columns)
    longest = max(bar.rows for bar in bars) or 1
    rows = "".join(
        f'<tr class="{"missing" * bar.missing}"><th scope="row">{escape(bar.label[:200])}'
        f'</th><td>{scored(bar)}</td><td class="bar">'
        f'<div style="width:{bar.rows / longest:.1%}"></div></td><td>{bar.rows:,}</td></tr>'
        for bar in bars
    )
    score = "Score" if any(bar.score is not None for bar in bars) else ""
    counted = "In all items" if columns[1:] else "Count"
    st.html(
        '<table class="distribution" aria-label="Distribution of answers">'
        f'<thead><tr><th>Answer</th><th>{score}</th><th colspan="2">{counted}</th></tr></thead>'
        f"<tbody>{rows}</tbody></table>"
    )
