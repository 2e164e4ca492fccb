"""A column's groups: their order in time, and which of their figures may be shown."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapley_core.analysis.base import Base
from shapley_core.analysis.spec import Segments
from shapley_core.common.words import bare
from shapley_core.engine.kernels import Ints
from shapley_core.errors import LimitError
from shapley_core.survey import Column
from shapley_core.survey.prepare.time_order import in_order, moment

MAX_GROUPS = 100

_WAVE = re.compile(
    r"(?<![a-z])(wave|welle|vague|oleada|onda|meting|(quarter|month|year|period)(?![a-z]| of ))",
    re.I,
)


def _time_order(column: Column, labels: list[str], codes: Ints, asked: bool) -> list[int] | None:
    """The groups from first to last, or None where only the alphabet would say."""
    listed = list(range(len(labels)))
    unit = re.search("month|quarter", column.name, re.I)
    if unit and all(re.fullmatch(r"\d\d?", label) for label in labels):
        labels = [f"{unit[0]} {int(label)}" for label in labels]
    elif column.kind != "category" or column.cells.ordered or not column.cells.is_text:
        return listed
    moments = [found for label in labels if (found := moment(label))]
    if moments and len(set(moments)) == len(labels):
        given = codes[codes >= 0]
        together = np.count_nonzero(np.diff(given)) < len(labels)
        return in_order(moments, pd.unique(given).tolist() if together else None, asked)
    counted = all(len(re.findall(r"\d+", label)) == 1 for label in labels)
    return listed if counted and len({re.sub(r"\d+", "", bare(t)) for t in labels}) == 1 else None


@dataclass(frozen=True)
class Grouping:
    codes: Ints
    """Each row's group in the whole survey, in the order shown; -1 for none."""
    names: list[str]
    waves: bool

    @classmethod
    def of(cls, column: Column, segments: Segments) -> "Grouping":
        if column.kind == "date":
            dates = pd.DatetimeIndex(column.dates()).to_period(segments.period[0].upper())
            codes, periods = pd.factorize(dates, sort=True)
            form = "%b %Y" if segments.period == "month" else "Q%q %Y"
            names = list(pd.PeriodIndex(periods).strftime(form))
        else:
            codes, labels = column.groups()
            names = list(labels)
        if len(names) > MAX_GROUPS:
            raise LimitError(
                f"“{segments.by}” has {len(names):,} groups, and the limit is {MAX_GROUPS}. "
                "Compare by a column such as region, brand or wave."
            )
        order = _time_order(column, names, codes, bool(segments.waves))
        named = bool(_WAVE.search(column.name)) or all(map(_WAVE.match, names))
        dated = all(moment(name) and re.search(r"\d", name) for name in names)
        waves = segments.waves
        if waves is None:
            waves = column.kind == "date" or (order is not None and (named or dated))
        if not waves:
            return cls(codes.astype(np.int64), names, False)
        if order is None:
            order = pd.unique(codes[codes >= 0]).tolist()  # As the file has them.
        return cls(np.append(np.argsort(order), -1)[codes], [names[i] for i in order], True)


def people_in(base: Base, codes: Ints, count: int, rows: np.ndarray | slice = slice(None)) -> Ints:
    """How many people each group has among these rows of the base; last, those in no group."""
    pairs = np.unique(codes[rows] % (count + 1) * base.people + base.person[rows])
    return np.bincount(pairs // base.people, minlength=count + 1)


def may_show(people: Ints, least: int) -> np.ndarray:
    """Which groups' figures may be shown, given `people_in`.

    A figure for the whole, less those shown, is the figure for everyone else. If that would be
    a few people, in a group or in none, the smallest group that could be shown joins them.
    """
    shown = people[:-1] >= least
    if shown.any() and 0 < people[:-1][~shown].sum() + people[-1] < least:
        shown[np.flatnonzero(shown)[people[:-1][shown].argmin()]] = False
    return shown
