"""The user's changes to a column's scoring, and averages of several columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shapley_core.common.record import Record
from shapley_core.common.words import counted, quoted
from shapley_core.errors import ChoiceError
from shapley_core.survey.cells import Cells, Mask, Value, written
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.scoring.scores import Scoring


class Recode(Record):
    """Changes to one column's scoring. Answers are named as the file has them, or by label."""

    missing: tuple[str | float, ...] | None = None
    """The answers to treat as missing, in place of the detected ones. Empty keeps every one."""
    order: tuple[str | float, ...] = ()
    """The answers from lowest to highest, scored 1, 2, 3 and so on."""
    reverse: bool = False
    """Turn the scale round from how it would otherwise be scored."""
    at_least: float | None = None
    """Top box: 1 for this score or more, otherwise 0. Applied after `reverse`."""
    at_most: float | None = None
    """Bottom box: 1 for this score or less, otherwise 0."""
    label: str | None = None
    """The wording to show on screens and slides."""


def recoded(column: Column, recode: Recode) -> Column:
    """The column with the user's missing answers, order, reversal and box, in that order."""
    absent = []
    if recode.missing is not None:
        missing = np.zeros(len(column.cells.values), bool)
        for answer, found in zip(recode.missing, column.find(recode.missing), strict=True):
            missing |= found[:-1]
            if not found.any():
                absent.append(written(answer))
        column = replace(column, scoring=column.rescore(missing))
    if recode.order:
        column = replace(column, scoring=_ordered(column, recode.order))
    if recode.reverse:
        column = replace(column, scoring=_reversed(column))
    if recode.at_least is not None or recode.at_most is not None:
        column = replace(column, scoring=_boxed(column, recode.at_least, recode.at_most))
    if absent:
        remarks = (*column.scoring.remarks, f"has no answer {quoted(absent)} to treat as missing")
        column = replace(column, scoring=column.scoring.with_(remarks=remarks))
    return column


def _ordered(column: Column, order: Sequence[Value]) -> Scoring:
    """An answer that this column lacks keeps its place, so one order serves a whole battery."""
    scores = np.full(len(column.cells.values) + 1, np.nan)
    for point, found in enumerate(column.find(order), start=1):
        if not np.isnan(scores[found]).all():
            raise ChoiceError(
                f"The order for “{column.name}” names “{written(order[point - 1])}” twice."
            )
        scores[found] = point
    unplaced = np.isnan(scores[:-1])
    forgotten = unplaced & ~column.scoring.missing & (column.cells.counts > 0)
    if forgotten.any():
        left_out = quoted([written(value) for value in column.cells.values[forgotten]])
        raise ChoiceError(
            f"The order for “{column.name}” leaves out {left_out}. "
            "Give every answer a place, or mark it as missing."
        )
    remark = f"put in order, from {written(order[0])} (1) to {written(order[-1])} ({len(order)})"
    return column.scoring.with_(
        kind="scale",
        missing=unplaced,
        scores=scores[:-1],
        scale=(1.0, float(len(order))),
        blank=float(scores[-1]),
        remarks=(remark,),
    )


def _reversed(column: Column) -> Scoring:
    scores, scoring = column.value_scores(), column.scoring
    ends = sum(scoring.scale or (np.nanmin(scores), np.nanmax(scores)))
    remarks = (*scoring.remarks, "reversed, as asked")
    return scoring.with_(scores=ends - scores, blank=ends - scoring.blank, remarks=remarks)


def _boxed(column: Column, at_least: float | None, at_most: float | None) -> Scoring:
    scores = np.append(column.value_scores(), column.scoring.blank)
    inside, terms = np.ones(len(scores), bool), []
    if at_least is not None:
        inside &= scores >= at_least
        terms.append(f"{written(at_least)} or more")
    if at_most is not None:
        inside &= scores <= at_most
        terms.append(f"{written(at_most)} or less")
    boxed = np.where(np.isnan(scores), np.nan, inside)
    return column.scoring.with_(
        kind="binary",
        scores=boxed[:-1],
        scale=(0.0, 1.0),
        blank=float(boxed[-1]),
        boxes=("Other answers", " and ".join(terms)),
        remarks=(*column.scoring.remarks, f"scored 1 for {' and '.join(terms)}, otherwise 0"),
    )


def averaged(heading: Heading, items: Sequence[Column]) -> Column:
    """Each respondent's mean over the items, where they answered at least half of them."""
    if not items:
        raise ChoiceError(f"The average “{heading.name}” has no items. Choose some.")
    total, answered = np.zeros((2, len(items[0].cells)))
    for item in items:
        scores = item.scores()
        total += np.nan_to_num(scores)
        answered += ~np.isnan(scores)
    needed = (len(items) + 1) // 2
    cells = Cells.of(np.where(answered >= needed, total / np.maximum(answered, 1), np.nan))
    ends = np.array([item.scale or (np.nan, np.nan) for item in items])
    scale = None if np.isnan(ends).any() else (float(ends.min()), float(ends.max()))
    remark = (
        f"the mean of {quoted([item.name for item in items])}, "
        f"for those who answered at least {counted(needed, 'item')}"
    )

    def score(missing: Mask) -> Scoring:
        scores = np.where(missing, np.nan, cells.values)
        return Scoring("number", missing, scores, scale, remarks=(remark,))

    return Column(heading, cells, score(np.zeros(len(cells.values), bool)), score)
