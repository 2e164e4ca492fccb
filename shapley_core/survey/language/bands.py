"""Puts bands such as "Less than a year", "1-5 years" and "Over 5 years" in order, for display."""

import math
import re
from collections.abc import Sequence

from shapley_core.common.words import bare
from shapley_core.survey.language.scales import leaning
from shapley_core.survey.language.topics import number, pattern, says, words

_FIGURE = re.compile(r"\d{1,9}(?:[.,]\d{1,2}(?!\d))?")
_THOUSANDS = re.compile(r"(?<=\d)[.,' \u00a0\u202f](?=\d{3}(?!\d))")
_RANGE = re.compile(r"\d\s*[-–—+]")


def open_side(band: str) -> int:
    """-1 for a band such as "Under 18", 1 for one such as "Over 65", and otherwise 0."""
    before = _FIGURE.split(band)[0]
    if "<" in before or "≤" in before or says("below", before):
        return -1
    return int(">" in before or says("above", before))


def band_starts(answers: Sequence[str]) -> list[tuple[float, int]] | None:
    """A key to sort each answer by, “None” first and “Other” last; None if they are no bands."""
    bands = [_THOUSANDS.sub("", answer) for answer in answers]
    figures = [_FIGURE.search(band) for band in bands]
    ranges = sum(bool(_is_range(b) or open_side(b)) for b in bands)
    if not any(figures) or ranges < len(bands) / 2:
        return None
    sizes = [_size(band[f.end() :]) if f else None for band, f in zip(bands, figures, strict=True)]
    # "18-24" beside "65 years or more" is in years too, but "500" beside "1k" is not in thousands.
    times = {size for size in sizes if size and size % 60 == 0}
    usual = times.pop() if len(times) == 1 else 1
    starts = []
    for band, figure, size in zip(bands, figures, sizes, strict=True):
        side = open_side(band)
        if figure:
            starts.append((float(figure[0].replace(",", ".")) * (size or usual), side))
        else:
            starts.append((-math.inf if side < 0 or leaning(band) < 0 else math.inf, int(not side)))
    return starts


def _is_range(band: str) -> bool:
    return bool(_RANGE.search(band) or re.search(rf"\d ?{pattern('range')}\b", bare(band)))


def _size(after_figure: str) -> int | None:
    """What the unit multiplies a number by. In "2 times a week" the unit is not the number's."""
    said = re.findall(r"[^\W\d]+", bare(after_figure))
    for before, word in zip(["", *said], said, strict=False):
        if size := number("unit", word):
            return None if before in words("per") and len(said) > 2 else size
    return None
