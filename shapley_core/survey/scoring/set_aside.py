"""Columns that are not answers to analyse: IDs, dates and open text."""

import re

import numpy as np

from shapley_core.survey import language
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.dates import SERIAL_DAYS, is_date
from shapley_core.survey.scoring.scores import Kind, Scoring

_QUALTRICS_TEXT = re.compile(r"\d[_ ]TEXT$", re.IGNORECASE)


def _named_as_id(case: Case) -> bool:
    heading = case.item.heading
    return any(language.is_only("id", text) for text in {heading.name, heading.label})


def numbers_set_aside(case: Case) -> Scoring | None:
    """Numbers that only name the rows, by their heading or by counting up; or a sheet's days."""
    numbers, cells = case.numbers, case.item.cells
    given, first = numbers[case.chosen], numbers[: t.SAMPLE]
    if len(numbers) <= t.MOST_POINTS and cells.counts.max() > 2 and given.max() < t.MOST_POINTS:
        return None
    kind: Kind | None = None
    if _named_as_id(case):  # but "Email" may also be an item that people rate
        many = len(given) > min(t.MANY_ANSWERS, cells.counts.sum() / 2)
        kind = "id" if many or np.abs(given).min() >= t.MOST_POINTS else None
    elif len(first) >= t.MANY_ANSWERS and np.all(np.diff(first) == 1):
        kind = "id" if cells.counts[case.chosen].max() == 1 else None
    elif given.min() > SERIAL_DAYS[0] and given.max() < SERIAL_DAYS[1]:
        kind = "date" if language.says("date", case.item.heading.name) else None
    if kind is None:
        return None
    too_long = cells.is_text and np.abs(given).max() >= 2**53
    return Scoring(
        kind, case.missing, None if too_long else np.where(case.missing, np.nan, numbers)
    )


def text_set_aside(case: Case) -> Kind | None:
    """Whether text is dates, IDs or open answers; None if it is a category."""
    cells, heading = case.item.cells, case.item.heading
    if not cells.is_text:
        return None
    sample = cells.values[np.flatnonzero(case.chosen)[: t.SAMPLE]].tolist()
    if sum(map(is_date, sample)) >= t.NEARLY_ALL * len(sample):
        return "date"
    distinct, answers = int(case.chosen.sum()), int(cells.counts[case.chosen].sum())
    # "Email" or "Being able to comment" is an item where a few answers keep coming back.
    usual = np.median(cells.counts[case.chosen])
    if 1 < distinct <= t.MOST_POINTS and usual > (1 if heading.battery else t.MOST_POINTS):
        return None
    if _named_as_id(case):
        return "id"
    phrases = sum(" " in text or not text.isascii() for text in sample) > t.PHRASES * len(sample)
    if distinct >= t.MANY_ANSWERS and distinct > answers / 2:
        return "text" if phrases or distinct < t.NEARLY_ALL * answers else "id"
    headings = heading.name, heading.label
    is_open = any(language.says("open_text", h) or _QUALTRICS_TEXT.search(h) for h in headings)
    return "text" if is_open or (distinct > t.MANY_PHRASES and phrases) else None
