"""Respondents in a later wave's file who are already in the survey."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapley_core.common.notes import Note, NoteKind
from shapley_core.errors import ChoiceError
from shapley_core.survey import language
from shapley_core.survey.column import Column
from shapley_core.survey.survey import Survey

Prints = NDArray[np.uint64]
"""A number for each row, the same for rows with the same answers."""

REPEATED = NoteKind(
    "repeated rows", "{file} also holds the earlier respondents: {count} left out.", "row"
)
SAME_ANSWERS = NoteKind(
    "same answers", "{file} has the same answers as {wave} to the questions that they share."
)

_TELLING = 20
"""Fewer different rows than this may agree by chance."""


def without_repeats(
    survey: Survey, later: Survey, pairs: Mapping[str, str | None]
) -> tuple[Survey, list[Note]]:
    """The later wave without the earlier waves that a cumulative export repeats.

    A file that is one of the waves over again is refused.
    """
    shared = {old: new for old, new in pairs.items() if new and not language.says("weight", old)}
    theirs = _prints([later[name] for name in shared.values()], later.n_rows)
    if len(np.unique(theirs)) < _TELLING:
        return later, []
    ours = _prints([survey[name] for name in shared], survey.n_rows)
    waves = np.zeros(survey.n_rows, np.intp)
    titles: tuple[str, ...] = (survey.name,)
    if survey.wave_column:
        waves, titles = survey[survey.wave_column].groups()
    has_ids = any(survey[name].kind == "id" for name in shared)
    repeated = np.zeros(later.n_rows, bool)
    for place, title in enumerate(titles):
        rows = waves == place
        if np.array_equal(np.sort(ours[rows]), np.sort(theirs)):
            asked = {name for name in pairs if survey[name].cells.filled[rows].any()}
            if asked != {name for name in later.names if later[name].cells.filled.any()}:
                return later, [SAME_ANSWERS(file=later.name, wave=title)]
            raise _again(later, title)
        if has_ids and rows.sum() >= _TELLING and np.isin(ours[rows], theirs).mean() > 0.9:
            repeated |= np.isin(theirs, ours[rows])
    if repeated.all():
        raise _again(later, "the waves so far")
    if not repeated.any():
        return later, []
    note = REPEATED(count=int(repeated.sum()), file=later.name)
    return later.take(np.flatnonzero(~repeated)), [note]


def _again(later: Survey, earlier: str) -> ChoiceError:
    return ChoiceError(
        f"{later.name} holds the same respondents and answers as {earlier}, so adding it would "
        "count everyone twice. Choose the later wave's file."
    )


def _prints(columns: list[Column], n_rows: int) -> Prints:
    prints = np.zeros(n_rows, np.uint64)
    for column in columns:
        own = column.cells.spread(pd.util.hash_array(column.cells.values, categorize=False), 0)
        prints = prints * np.uint64(1_000_003) + own.astype(np.uint64)
    return prints
