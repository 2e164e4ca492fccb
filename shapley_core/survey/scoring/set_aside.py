"""Columns that are not answers to analyse: IDs, weights, dates and open text."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.common.words import bare
from shapley_core.survey.cells import Cells, Floats, Mask
from shapley_core.survey.column import Heading
from shapley_core.survey.scoring.dates import DATE
from shapley_core.survey.scoring.scores import Kind

_ID = re.compile(
    r"(?:(?:respondent|response|resp|record|case|participant|panel|panelist|user|customer|employee"
    r"|session|network|collector|interview|person) ?)?(?:id|uuid|guid)"
    r"|respondent|record|serial|seed|token|nr|lfdn|ip ?address"
    r"|(?:recipient ?)?e ?mail(?: ?address)?"
    r"|(?:recipient ?)?(?:first|last) ?name|external ?(?:data ?)?reference|location ?l\w+itude"
)
_OPEN = re.compile(
    r"\b(?:comments?|kommentar|commentaires?|comentarios?|commenti|opmerkingen?|anything else"
    r"|open ended|please specify|verbatim|own words)\b|\d text$"
)
_WHEN = re.compile(r"date|datum|fecha|timestamp|(?:start|end|completion) time", re.IGNORECASE)
_WEIGHT = re.compile(r"weight|gewicht|poids|peso|ponder|weging|\bwg?t\b")
_SAMPLE = 200
_MANY = 20


def _named(pattern: re.Pattern[str], heading: Heading) -> bool:
    return any(pattern.fullmatch(bare(text)) for text in (heading.name, heading.label))


def is_identifier(heading: Heading, numbers: Floats, counts: NDArray[Any], chosen: Mask) -> bool:
    """Whether numbers only name the rows: by their heading, or by counting up one at a time."""
    if len(numbers) <= 11 and counts.max() > 2 and numbers[chosen].max() <= 10:
        return False
    if _named(_ID, heading):  # but "Email" may also be an item that people rate
        return bool(
            np.abs(numbers[chosen]).min() > 10 or chosen.sum() > min(_MANY, counts.sum() / 2)
        )
    first = numbers[:_SAMPLE]
    counting = len(first) >= _MANY and bool(np.all(np.diff(first) == 1))
    return counting and counts[chosen].max() == 1


def is_weight(heading: Heading) -> bool:
    return bool(_WEIGHT.search(bare(heading.name)))


def is_serial_date(heading: Heading, numbers: Floats, chosen: Mask) -> bool:
    """Whether numbers under a date's heading are a spreadsheet's days, from 1982 to 2064."""
    if not _WHEN.search(heading.name):
        return False
    return bool(numbers[chosen].min() > 30_000 and numbers[chosen].max() < 60_000)


def set_aside(heading: Heading, cells: Cells, chosen: Mask) -> Kind | None:
    """Whether text is dates, IDs or open answers; None if it is a category."""
    if not cells.is_text:
        return None
    sample = cells.values[np.flatnonzero(chosen)[:_SAMPLE]].tolist()
    if sum(bool(DATE.match(text)) for text in sample) >= 0.9 * len(sample):
        return "date"
    if _named(_ID, heading):
        return "id"
    distinct, answers = int(chosen.sum()), int(cells.counts[chosen].sum())
    phrases = sum(" " in text or not text.isascii() for text in sample) > len(sample) / 4
    if distinct >= _MANY and distinct > answers / 2:
        return "text" if phrases or distinct < 0.9 * answers else "id"
    is_open = any(_OPEN.search(bare(text)) for text in (heading.name, heading.label))
    return "text" if is_open or (distinct > 1000 and phrases) else None
