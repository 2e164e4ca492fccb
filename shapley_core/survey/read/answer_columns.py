"""Rejoins a question that was exported with a column for each answer, as SurveyMonkey can."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.common.words import counted, tidy
from shapley_core.survey.cells import Cells, small, written
from shapley_core.survey.read.raw_table import RawColumn, RawTable

REJOINED = NoteKind("rejoined", "{count} that each held one answer became {joined}.", "column")

_DASH = " - "
_WRITE_IN = re.compile(r"(?:\(\D+ \D+\)|:)$")
"""The end of "Other (please specify)" or "Comments:", but not of "Poor (1)"."""
_FEWEST_RESPONDENTS = 8
"""Among fewer, tick-boxes too could all have been ticked one at a time."""


def rejoined(table: RawTable) -> RawTable:
    """The table with "Staff - Poor", "Staff - Fair" and "Staff - Good" as one column, "Staff".

    Columns are joined where nobody has an entry in two of them, so tick-boxes stay apart.
    """
    columns: list[RawColumn] = []
    made: list[int] = []
    for question, run in groupby(table.columns, lambda column: column.question):
        own = list(run)
        options = [column for column in own if question and _is_option(column)]
        joined = _as_one(question, options) or _by_item(question, options)
        if joined:
            made += range(len(columns), len(columns) + len(joined))
            own = joined + [column for column in own if column not in options]
        columns += own
    if not made:
        return table
    repeats = Counter(column.name for column in columns)
    for place in made:
        if repeats[columns[place].name] > 1:
            columns[place] = replace(columns[place], name=columns[place].label)
    before = len(table.columns) - len(columns) + len(made)
    note = REJOINED(count=before, joined=counted(len(made), "question"))
    return replace(table, columns=columns, log=(*table.log, note))


def _item(column: RawColumn) -> str:
    return column.label.removeprefix(column.question).removeprefix(_DASH)


def _is_option(column: RawColumn) -> bool:
    """Whether every entry is the column's own answer or one code, unlike "Other (specify)"."""
    cells, item = column.load(), _item(column)
    given = cells.values[cells.counts > 0][:2].tolist()
    if not given:
        return bool(item) and not _WRITE_IN.search(item)
    entry = tidy(written(given[0]))
    return len(given) == 1 and bool(item) and (entry.isdecimal() or item.endswith(entry))


def _as_one(question: str, options: Sequence[RawColumn]) -> list[RawColumn]:
    cells = _chosen(options, [_item(column) for column in options])
    return [] if cells is None else [RawColumn.of(question, question, cells)]


def _by_item(question: str, options: Sequence[RawColumn]) -> list[RawColumn]:
    """A column for each row of a matrix, or none unless every row took a single answer."""
    texts = [_item(column) for column in options]

    def item_of(place: int) -> str:
        """The longest start shared with a neighbour: "Staff" of "Staff - 1 - Poor"."""
        around = [*texts[max(place - 1, 0) : place], *texts[place + 1 : place + 2]]
        item = texts[place]
        while item := item.rpartition(_DASH)[0]:
            if any(other.startswith(item + _DASH) for other in around):
                break
        return item

    columns = []
    for item, run in groupby(range(len(options)), item_of):
        places = list(run)
        answers = [texts[place].removeprefix(item + _DASH) for place in places]
        cells = _chosen([options[place] for place in places], answers, fewest=0)
        if not item or cells is None:
            return []
        columns.append(RawColumn.of(item, f"{question}{_DASH}{item}", cells))
    answered = sum(int(column.load().filled.sum()) for column in columns)
    return columns if answered >= _FEWEST_RESPONDENTS else []


def _chosen(
    options: Sequence[RawColumn], answers: list[str], fewest: int = _FEWEST_RESPONDENTS
) -> Cells | None:
    """The answer that each respondent chose, or None if anyone chose two."""
    if len(options) < 2:
        return None
    filled = np.array([column.load().filled for column in options])
    ticks = filled.sum(axis=0)
    if ticks.max(initial=0) > 1 or ticks.sum() < fewest:
        return None
    codes = small(np.where(ticks, filled.argmax(axis=0), -1), len(answers))
    return replace(Cells.of_text(answers, codes), listed_in_order=True)
