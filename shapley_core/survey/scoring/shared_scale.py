"""What the columns nearby show about a column of numbers. A battery's items share one scale."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from shapley_core.survey.cells import Mask
from shapley_core.survey.scoring.parsed_answers import Evidence
from shapley_core.survey.scoring.ratings import beside_ratings

_SLIDER_TOPS = (1, 5, 7, 10, 100)
_DOUBTFUL = (*range(-9, 0), 7, 8, 9)
"""Numbers that are codes on one scale and points on another."""


def battery_codes(item: Evidence, others: Sequence[Evidence]) -> Mask:
    """The item's codes for no answer, where its battery's answers together show more than its own.

    A heap of codes in one item stands, in case the battery mixes scales.
    """
    off, counts = item.off_scale, item.cells.counts
    if not (item.tally and others and (doubtful := np.isin(item.numbers, _DOUBTFUL)).any()):
        return off
    pooled: Counter[float] = Counter()
    for one in (item, *others):
        pooled.update(one.tally)
    if (codes := beside_ratings(pooled)) is None:
        return off
    few = counts[off & doubtful].sum() <= max(4, 0.03 * counts.sum())
    found: Mask = (doubtful & np.isin(item.numbers, list(codes))) | (off & ~(doubtful & few))
    return found


def slider_ends(item: Evidence, nearby: Sequence[Evidence]) -> tuple[float, float] | None:
    """The scale of sliders, percentages or mean scores, if several columns together fill one."""
    top = _slider_top(item)
    if top is None:
        return None
    spans, ends = [], None
    for one in (item, *nearby):
        if one.span and _slider_top(one) == top:
            spans.append(one.span)
        if len(spans) >= (2 if item.heading.battery else 3) and np.max(spans) >= 0.9 * top:
            ends = float(top in (5, 7) and np.min(spans) >= 1), float(top)
            if not ends[0]:
                break  # No further column can change it, and each takes time to read.
    return ends


def _slider_top(item: Evidence) -> int | None:
    if item.span is None or item.span[0] < 0:
        return None
    return next((top for top in _SLIDER_TOPS if item.span[1] <= top), None)
