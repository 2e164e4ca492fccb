"""Plain numbers: which are codes for no answer, and whether the rest are ratings on a scale."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.survey.cells import Floats, Mask

USUAL_TOPS = (5, 7, 10)
_CODES = frozenset((97, 98, 99, 997, 998, 999, 9997, 9998, 9999, 99998, 99999, 999999, 9999999))
_NEGATIVE_CODES = frozenset((-66, -77, -88, -97, -98, -99, -997, -998, -999, -9998, -9999, -99999))
_SMALL_CODES = frozenset((-7, -8, -9))
FAR_CODES = _CODES | _NEGATIVE_CODES | {66, 77, 88, 96, 666, 777, 888, 996, 8888}
"""Beside ratings, these stand for no answer however few the answers are."""
_POINTS = frozenset(range(-5, 12))
_FEW = 120
"""More distinct numbers than this are not ratings with some codes and slips."""
_FAR = 5
"""A code is off the scale when it is this many times any real answer."""
_ENOUGH = 50
"""Answers needed before an empty stretch of the scale is evidence."""
_RECOMMEND = re.compile(r"recomm|recomend|empfehl|raccomand|consigl|aanbevel|\bnps\b", re.I)


Tally = dict[float, int]
"""How many people gave each number."""


def is_rating(points: Collection[float]) -> bool:
    """Whether these could all be points of a rating scale."""
    return len(points) > 0 and all(point in _POINTS for point in points)


def tally_of(numbers: Floats, counts: NDArray[Any]) -> Tally:
    """Empty where there are too many numbers for ratings."""
    tally: Tally = {}
    if len(numbers) <= _FEW:
        for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
            tally[number] = tally.get(number, 0) + count
    return tally


def bare_codes(numbers: Floats, counts: NDArray[Any], valid: Mask) -> Mask:
    """Which numbers lie so far off the scale that they stand for no answer, or are slips."""
    chosen = valid & (counts > 0)
    given, codes = numbers[chosen], None
    if len(given) <= _FEW:
        codes = beside_ratings(tally_of(given, counts[chosen]))
    if codes is None:
        codes = _beside_quantities(given, counts[chosen])
    if len(numbers) > _FEW:
        return valid & np.isin(numbers, list(codes))
    listed: Mask = np.array([number in codes for number in numbers.tolist()], bool)
    return valid & listed


def beside_ratings(tally: Tally) -> Set[float] | None:
    """The numbers that are no answer if the others are ratings; None if they are not."""
    rest = {number: n for number, n in tally.items() if number not in FAR_CODES}
    if not rest:
        return _NEGATIVE_CODES
    codes = _below_scale(rest)
    codes |= _above_scale({number: n for number, n in rest.items() if number not in codes})
    return FAR_CODES | codes if is_rating(rest.keys() - codes) else None


def _below_scale(tally: Tally) -> set[float]:
    """Codes such as -1 and -9, where the scale cannot be one that runs from -3 to 3 or the like."""
    below = {number for number in tally if number < 0}
    points = [number for number in tally if 0 <= number <= 10]
    if not below or len(points) < 2:
        return set()
    near, top = below - _SMALL_CODES, max(points)
    enough = sum(tally.values()) >= _ENOUGH
    # A scale from -5 to 5 may have no zero, but its answers reach down to the middle.
    mirrored = top <= 5 and {-1, -2, -3} < near and near <= {-1, -2, -3, -4, -5}
    from_one = min(points) > 0 and top >= 4 and not mirrored and enough
    past_gap = top > 5 and max(near, default=0) <= -3 and enough
    # A change in some score tails off below zero, and with many at -1 would reach -2.
    apart = (min(points) == 1 and top in USUAL_TOPS) or (top == 10 and 0 in tally)
    minus_one = near == {-1} and apart and tally[-1] >= min(tally.get(0, 0), 20)
    return below if not near or from_one or past_gap or minus_one else set()


def _above_scale(tally: Tally) -> set[float]:
    """Codes such as 8 and 9, and slips such as 55, past a gap where the scale clearly ends."""
    total = sum(tally.values())
    for top in range(1, 11) if total >= _ENOUGH else ():
        if top not in tally or top + 1 in tally:
            continue
        points = [number for number in tally if number <= top]
        above = {number for number in tally if number > top}
        unbroken = len(points) == top - min(points) + 1
        if not above or len(points) < 3 - (top < 3) or not (unbroken or top in USUAL_TOPS):
            continue
        slips = {number for number in above if number > max(2 * top, 9)}
        nines, gap = above - slips, min(above) - top - 1
        in_nines = sum(tally[number] for number in nines)
        # Counts of things tail off; ratings stop short at the top of their scale.
        stops = tally[top] >= 5 and tally[top] + tally.get(top - 1, 0) >= 0.15 * total
        rare = sum(tally[number] for number in slips) <= max(1, total // 200)
        if slips and not ((rare and stops and top >= 4) or slips <= set(range(90, 97))):
            continue
        from_one = min(points) > 0 and top >= 4 and stops and (gap > 1 or tally[top] >= 20)
        from_one &= in_nines > 2 or 9 in nines or tally[top] >= 40
        heaped = gap >= 3 and in_nines >= (5 if stops else 10)
        heaped |= top in USUAL_TOPS and unbroken and in_nines >= 10
        if not nines or (nines <= {7, 8, 9} and max(nines) >= 8 and (from_one or heaped)):
            return above
    return set()


def _beside_quantities(given: Floats, counts: NDArray[Any]) -> Set[float]:
    """The numbers that are no answer among ages, amounts, sliders and other quantities."""
    suspect = np.isin(given, [*FAR_CODES, *_SMALL_CODES, -1])
    if not suspect.any() or suspect.all():
        return set()
    rest = given[~suspect]
    low, high = rest.min(), rest.max()
    reach = _FAR * max(-low, high)
    codes: set[float] = {code for code in _CODES if code > reach}
    codes |= {code for code in _NEGATIVE_CODES if low >= 0 or -code > reach}
    if low >= 0 and len(rest) >= 5:
        enough = counts.sum() >= _ENOUGH
        codes |= _SMALL_CODES | ({-1} if (low >= 1 or high == 100) and enough else set())
        # One 99 may be an age, but not a heap of them far above an unbroken run of answers.
        heap = counts[(given >= 97) & (given <= 99)].sum() >= max(5, counts.sum() / 100)
        if heap and high <= 75 and len(rest) > max(10, (high - low) / 2):
            codes |= {97, 98, 99}
    return codes


def scale_ends(
    points: Collection[float],
    n: int,
    label: str,
    others: Iterable[tuple[float, float] | None],
    same_question: bool,
) -> tuple[float, float]:
    """The ends of the scale that these ratings are on, given the ranges used in columns nearby."""
    low, high = min(points), max(points)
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
