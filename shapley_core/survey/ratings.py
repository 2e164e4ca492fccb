"""Plain numbers: which are codes for no answer, and whether the rest are ratings on a scale."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.survey.cells import Floats, Mask

USUAL_TOPS = (5, 7, 10)
_CODES = (97, 98, 99, 997, 998, 999, 9997, 9998, 9999, 99998, 99999, 999999, 9999999)
_RATING_CODES = (66, 77, 88, 96, 666, 777, 888, 996, 8888)
_NEGATIVE_CODES = (-66, -77, -88, -97, -98, -99, -997, -998, -999, -9998, -9999, -99999)
_FAR = 5
"""A code is off the scale when it is this many times any real answer."""
_ENOUGH = 50
"""Answers needed before an empty stretch of the scale is evidence."""
_RECOMMEND = re.compile(r"recomm|recomend|empfehl|raccomand|consigl|aanbevel|\bnps\b", re.I)


def is_rating(points: Floats) -> bool:
    """Whether these could all be points of a rating scale."""
    if not len(points) or points.min() < -5 or points.max() > 11:
        return False
    return bool(np.all(points == np.round(points)))


def bare_codes(numbers: Floats, counts: NDArray[Any], valid: Mask) -> Mask:
    """Which numbers lie so far off the scale that they stand for no answer, or are slips."""
    chosen = valid & (counts > 0)
    far = np.zeros(len(numbers), bool)
    outside = np.flatnonzero(valid & ((numbers >= 66) | (numbers <= -66)))
    far[outside] = np.isin(numbers[outside], (*_CODES, *_RATING_CODES, *_NEGATIVE_CODES))
    rest = numbers[chosen & ~far]
    if not len(rest):
        return far & (numbers < 0)
    if len(rest) <= 100:
        is_short = rest.min() >= 0 and rest.max() <= 7
        near = far if is_short else _near_codes(numbers, counts, chosen & ~far)
        if is_rating(numbers[chosen & ~far & ~near]):
            return far | near
    reach = _FAR * np.abs(rest).max()
    codes = numbers[far]
    far[far] = np.where(
        codes < 0, (rest.min() >= 0) | (-codes > reach), np.isin(codes, _CODES) & (codes > reach)
    )
    return far


def _near_codes(numbers: Floats, counts: NDArray[Any], chosen: Mask) -> Mask:
    """Codes such as -1 and 9, and slips such as 55, beside a scale that clearly ends."""
    total = counts[chosen].sum()
    for top in USUAL_TOPS:
        inside = chosen & (numbers >= 0) & (numbers <= top)
        at_top = counts[inside & (numbers == top)].sum()
        at_end = counts[inside & (numbers >= top - 1)].sum()
        if inside.sum() < 3 or not at_end:
            continue
        low = numbers[inside].min()
        codes = chosen & (np.isin(numbers, (-7, -8, -9)) | ((numbers == -1) & (low > 0 or top > 5)))
        # Counts of things tail off; ratings stop short at the top of their scale.
        if total >= _ENOUGH and at_end >= 0.15 * total and at_top >= 5:
            slips = chosen & (numbers > 2 * top)
            codes |= slips & (counts[slips].sum() <= max(1, total // 200))
            nines = chosen & np.isin(numbers, (8, 9) if top == 5 else (9,))
            codes |= nines & (top < 9 and low > 0 and (top == 5 or at_top >= 20))
        if np.array_equal(inside | codes, chosen):
            return np.asarray(codes)
    return np.zeros(len(numbers), bool)


def scale_ends(
    points: Floats,
    n: int,
    label: str,
    others: Iterable[tuple[float, float] | None],
    same_question: bool,
) -> tuple[float, float]:
    """The ends of the scale that these ratings are on, given the ranges used in columns nearby."""
    low, high = float(points.min()), float(points.max())
    if low < 0:
        return -max(-low, high), max(-low, high)
    if same_question or high not in USUAL_TOPS:
        ends = list(filter(None, others))
        top = Counter(top for _, top in ends).most_common(1)
        if top and high <= top[0][0] <= high + (5 if same_question and n < _ENOUGH else 2):
            high = top[0][0]
            low = min([low, *(o for o, t in ends if t == high and same_question)])
    if high == 8 or (n < _ENOUGH and high in (4, 6, 9)):
        high = float(next(top for top in USUAL_TOPS if top >= high))
    return starts_at(low, high, label), high


def starts_at(lowest: float, high: float, label: str) -> float:
    """Scales start at 1, unless someone chose 0 or it is the usual question on recommending."""
    return 0.0 if lowest == 0 or (high == 10 and _RECOMMEND.search(label)) else 1.0
