"""Puts bands such as "Less than a year", "1-5 years" and "Over 5 years" in order, for display."""

import math
import re
from collections.abc import Sequence
from functools import cache

from shapley_core.common.words import bare
from shapley_core.survey.language.lexicon import entries, wordings
from shapley_core.survey.scoring.scales import leaning

_FIGURE = re.compile(r"\d{1,9}(?:[.,]\d{1,2}(?!\d))?")
_THOUSANDS = re.compile(r"(?<=\d)[.,' \u00a0\u202f](?=\d{3}(?!\d))")
_RANGE = re.compile(r"\d\s*(?:[-–—+]|to\b|bis\b|à|a\b|tot\b)")
_RATE = ("a", "per", "pro", "par", "por", "al")
"""The word before the unit in "2 times a week", where the unit is not the number's own."""


@cache
def _opening(side: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^| )(?:{'|'.join(entries(wordings('bands')[side]))})(?: |$)")


@cache
def _units() -> dict[str, int]:
    listed = wordings("bands")["units"]
    return {unit: int(size) for size, units in listed.items() for unit in entries(units)}


def open_side(band: str) -> int:
    """-1 for a band such as "Under 18", 1 for one such as "Over 65", and otherwise 0."""
    before = _FIGURE.split(band)[0]
    if "<" in before or "≤" in before or _opening("below").search(bare(before)):
        return -1
    return int(">" in before or bool(_opening("above").search(bare(before))))


def band_starts(answers: Sequence[str]) -> list[tuple[float, int]] | None:
    """A key to sort each answer by, “None” first and “Other” last; None if they are no bands."""
    bands = [_THOUSANDS.sub("", answer) for answer in answers]
    figures = [_FIGURE.search(band) for band in bands]
    ranges = sum(bool(_RANGE.search(b) or open_side(b)) for b in bands)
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


def _size(after_figure: str) -> int | None:
    words = re.findall(r"[^\W\d]+", bare(after_figure))
    for before, word in zip(["", *words], words, strict=False):
        if word in _units():
            return None if before in _RATE and len(words) > 2 else _units()[word]
    return 1 if any(word.startswith("min") for word in words) else None
