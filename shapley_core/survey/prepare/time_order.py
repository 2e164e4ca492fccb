"""The order in time of labels such as "Q4 2025", "Mar 26", "2025-12", "December" and "Post"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapley_core.common.words import bare
from shapley_core.survey import language
from shapley_core.survey.cells import Rows
from shapley_core.survey.column import Column

_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_IN_FIGURES = (rf"(?P<year>20\d\d) ?m?{_MONTH}", rf"{_MONTH} (?P<year>20\d\d)")


class Moment(NamedTuple):
    year: int
    """0 where the label has none."""
    part: int
    parts: int
    """How many make a year; 0 for a count that never starts again."""


def moment(label: str) -> Moment | None:
    text = bare(label)
    if (stage := language.number("stage", text)) is not None:
        return Moment(0, stage, 0)
    for form in _IN_FIGURES:
        if found := re.fullmatch(form, text):
            return Moment(int(found["year"]), int(found["month"]), 12)
    for parts, units in language.numbered_patterns("per_year").items():
        number = r"(1[0-2]|\d)" if parts == 12 else r"(\d)"
        found = re.search(rf"(?<![a-z])(?:{units}) ?{number}(?!\d)", text)
        if not found and parts == 4:
            ending = language.pattern("ordinal_ending")
            found = re.search(rf"(?<!\d)(\d) ?{ending}? ?{units}(?![a-z])", text)
        if found:
            return Moment(_year(text.replace(found[0], " ")), int(found[1]), parts)
    for topic in ("month", "season"):
        for month, names in language.numbered_patterns(topic).items():
            if re.search(rf"\b{names}(?![a-z])", text):
                return Moment(_year(text), month, 12)
    return None


def _year(text: str) -> int:
    year = re.search(r"\d{4}|\d\d", text)
    return int(year[0]) if year else 0


def in_order(moments: list[Moment], in_file: list[int] | None, anyway: bool) -> list[int] | None:
    """The moments' places from first to last. Where that cannot be told, None unless `anyway`.

    With no years, "Q4" and "Q1" may cross a New Year. The order must then span the shortest time,
    and be the calendar's or `in_file`: that of the groups' rows, where each group's lie together.
    """
    order = sorted(range(len(moments)), key=moments.__getitem__)
    parts = moments[0].parts
    if not parts or any(one.year or one.parts != parts or one.part > parts for one in moments):
        return order
    turns = [order[start:] + order[:start] for start in range(len(order))]
    spans = [(moments[turn[-1]].part - moments[turn[0]].part) % parts for turn in turns]
    shortest = [turn for turn, span in zip(turns, spans, strict=True) if span == min(spans)]
    likely = (one for one in (in_file, order) if one in shortest)
    return next(likely, (in_file or order) if anyway else None)


def wave_order(column: Column, labels: Sequence[str], codes: Rows, asked: bool) -> list[int] | None:
    """The groups' places from first to last; None unless they are waves, or were `asked` to be."""
    order = _time_order(column, labels, codes, asked)
    if asked:
        return order or pd.unique(codes[codes >= 0]).tolist()  # As the file has them.
    named = _names_waves(column.name) or all(_opens_as_wave(label) for label in labels)
    dated = all(moment(label) and re.search(r"\d", label) for label in labels)
    return order if named or dated else None


def _names_waves(text: str) -> bool:
    """ "Survey wave" and "Quarter" do; "Year of birth" does not."""
    period = language.says("period", text) and not language.says("part_of_time", text)
    return period or language.says("wave", text)


def _opens_as_wave(label: str) -> bool:
    """ "Month 3" does; "1 month" does not."""
    return _names_waves(label) and _names_waves(bare(label).partition(" ")[0])


def _time_order(
    column: Column, labels: Sequence[str], codes: Rows, asked: bool
) -> list[int] | None:
    """The groups from first to last, or None where only the alphabet would say."""
    listed = list(range(len(labels)))
    words = re.findall(r"[A-Z]?[^\W\dA-Z_]{3,}|[A-Z]{3,}", column.name)
    unit = next((word for word in words if language.number("per_year", word)), None)
    if unit and all(re.fullmatch(r"\d\d?", label) for label in labels):
        labels = [f"{unit} {int(label)}" for label in labels]
    elif column.kind != "category" or column.cells.ordered or not column.cells.is_text:
        return listed
    moments = [found for label in labels if (found := moment(label))]
    if moments and len(set(moments)) == len(labels):
        given = codes[codes >= 0]
        together = np.count_nonzero(np.diff(given)) < len(labels)
        return in_order(moments, pd.unique(given).tolist() if together else None, asked)
    counted = all(len(re.findall(r"\d+", label)) == 1 for label in labels)
    return listed if counted and len({re.sub(r"\d+", "", bare(t)) for t in labels}) == 1 else None
