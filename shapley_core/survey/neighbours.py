"""What the columns nearby show about a column of numbers. A battery's items share one scale."""

from collections.abc import Sequence
from statistics import median_high

import numpy as np

from shapley_core.survey.cells import Mask
from shapley_core.survey.evidence import Evidence

_SLIDER_TOPS = (1, 5, 7, 10, 100)
_ENOUGH = 100
"""Answers needed, over a battery, before a point that nobody chose shows where its scale ends."""


def battery_codes(item: Evidence, others: Sequence[Evidence]) -> Mask:
    """The item's codes for no answer, where it has too few high numbers to judge them alone."""
    off, numbers, counts = item.off_scale, item.numbers, item.cells.counts
    own = _unbroken_top(item)
    doubtful = (numbers > own) & np.isin(numbers, (7, 8, 9)) if own else None
    if doubtful is None or not doubtful.any():
        return off
    tops = [top for other in others if (top := _unbroken_top(other))]
    if len(tops) < 2:
        return off
    top = median_high(tops)
    if counts[doubtful].sum() <= max(4, 0.03 * counts.sum()):
        off = off & ~(doubtful & (numbers <= top))
    ends_there = top >= 4 and not any(top + 1 in one.ratings for one in (item, *others))
    if ends_there and counts.sum() * (1 + len(tops)) >= _ENOUGH:
        off = off | (doubtful & (numbers > top))
    return off


def _unbroken_top(item: Evidence) -> float | None:
    """The last point before the first gap above its commonest rating."""
    if not item.rated:
        return None
    rated = np.isin(item.numbers, item.ratings)
    top = float(item.numbers[rated][item.cells.counts[rated].argmax()])
    while top + 1 in item.ratings:
        top += 1
    return top


def slider_ends(item: Evidence, nearby: Sequence[Evidence]) -> tuple[float, float] | None:
    """The scale of sliders, percentages or mean scores, if several columns together fill one."""
    top = _slider_top(item)
    if top is None:
        return None
    spans = [one.span for one in (item, *nearby) if one.span and _slider_top(one) == top]
    if len(spans) < (2 if item.heading.battery else 3) or np.max(spans) < 0.9 * top:
        return None
    return float(top in (5, 7) and np.min(spans) >= 1), float(top)


def _slider_top(item: Evidence) -> int | None:
    if item.span is None or item.span[0] < 0:
        return None
    return next((top for top in _SLIDER_TOPS if item.span[1] <= top), None)
