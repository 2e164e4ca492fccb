"""Some columns of one survey, each a witness to the scoring of the others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shapley_core.common.questions import Option
from shapley_core.common.words import quoted, spelling
from shapley_core.survey.cells import Floats, Mask
from shapley_core.survey.scoring import thresholds as t

if TYPE_CHECKING:
    from shapley_core.survey.column import Column

Changes = dict[str, dict[str, Any]]
"""The fields of a Recode, by column."""


class Hearing:
    """Looks at an even sample of the rows."""

    def __init__(self, columns: Sequence[Column], outcome: Column | None = None) -> None:
        self.columns, self.outcome = columns, outcome
        n = len(columns[0].cells)
        self.rows = np.linspace(0, n - 1, min(n, t.TESTIMONY_ROWS)).astype(np.intp)
        self._place = {column: i for i, column in enumerate(columns)}
        self._scores: dict[Column, Floats] = {}

    def per_row(self, column: Column, per_value: Any, blank: Any) -> Any:
        if column.cells.codes is None:
            return per_value[self.rows]
        return np.append(per_value, blank)[column.cells.codes[self.rows]]

    def scores(self, columns: Sequence[Column]) -> Floats:
        """[column, row]"""
        for column in (column for column in columns if column not in self._scores):
            self._scores[column] = self.per_row(column, column.value_scores(), column.scoring.blank)
        return np.array([self._scores[c] for c in columns]).reshape(len(columns), len(self.rows))

    def witnesses(self, column: Column, apart: Sequence[Column] = ()) -> list[Column]:
        """The outcome, and the nearest columns that have scores."""
        at = self._place[column]
        around = self.columns[max(at - t.WITNESSES, 0) : at + t.WITNESSES + 1]
        near = sorted(around, key=lambda other: abs(self._place[other] - at))
        others = (
            c for c in dict.fromkeys([self.outcome, *near]) if c and c not in (column, *apart)
        )
        return [c for c in others if c.kind in ("scale", "binary", "number")][: t.WITNESSES]

    def mates(self, column: Column) -> list[Column]:
        return [
            other for other in self.columns if column.battery and other.battery == column.battery
        ]


def option(label: str, changes: Changes) -> Option:
    return Option(label, {"recodes": changes})


def confirming(label: str, columns: Sequence[Column]) -> Option:
    return option(label, {column.name: {"confirmed": True} for column in columns})


def differing(column: Column, missing: Mask) -> Mask:
    """The answers that people gave which are missing in only one of its scoring and `missing`."""
    return np.asarray((missing != column.scoring.missing) & (column.cells.counts > 0))


def named(column: Column, answers: Mask) -> str:
    return quoted(sorted({column.wording(place) for place in np.flatnonzero(answers).tolist()}))


def missing_as(column: Column, missing: Mask) -> dict[str, Any]:
    """Adding to the missing answers leaves room for a code that first turns up in a later wave."""
    given = column.cells.counts > 0
    field = "missing" if (column.scoring.missing & ~missing & given).any() else "also_missing"
    return {field: list(dict.fromkeys(column.cells.values[missing & given].tolist()))}


def tally(columns: Sequence[Column]) -> tuple[tuple[str, int], ...]:
    """The answers with their counts, over all the columns. Of a long list, the last few."""
    counts: dict[str, int] = {}
    shown: dict[str, str] = {}
    for column in sorted(columns, key=lambda c: -len(c.answers())):
        for answer in (answer for answer in column.answers() if answer.count):
            label = shown.setdefault(spelling(answer.label), answer.label)
            counts[label] = counts.get(label, 0) + answer.count
    return tuple(counts.items())[-t.MANY_ANSWERS :]
