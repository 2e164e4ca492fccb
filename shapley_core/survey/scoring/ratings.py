"""The readings of bare numbers: ratings on a usual scale beside codes for no answer, or amounts."""

import tomllib
from collections.abc import Collection, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.survey.cells import Floats
from shapley_core.survey.scoring import thresholds as t

Tally = Mapping[float, int]
"""How many people gave each number."""

_CONVENTIONS = tomllib.loads((files(__package__) / "conventions.toml").read_text("utf-8"))
CODES = {code: float(cost) for cost, codes in _CONVENTIONS["codes"].items() for code in codes}
FAR_CODES = frozenset(code for code in CODES if abs(code) >= t.FAR and CODES[code] < t.CLOSE)
SLIDER_TOPS: list[int] = _CONVENTIONS["amounts"]["tops"]
_AMOUNT_CODES = [
    c for cost in _CONVENTIONS["amounts"]["codes"] for c in _CONVENTIONS["codes"][cost]
]

LOW, HIGH, UNUSUAL, _SKIPPED = np.array([[*one, np.nan][:4] for one in _CONVENTIONS["scales"]]).T
_RATINGS = frozenset(range(int(LOW.min()), int(HIGH.max()) + 1))


def on_scale(numbers: Floats) -> NDArray[np.bool_]:
    """[scale, number]: whether the number is a point of each usual scale."""
    within = (LOW[:, None] <= numbers) & (numbers <= HIGH[:, None])
    return np.asarray(within & (_SKIPPED[:, None] != numbers))


def is_rating(points: Collection[float]) -> bool:
    """Whether these could all be points of a rating scale."""
    return len(points) > 0 and all(point in _RATINGS for point in points)


def cliff(count: Any) -> Any:
    """The surprise of so many answers on one point and none on the next: 0 for 1, 3.5 for 20."""
    return t.CLIFF * np.log((1 + np.maximum(count, 1)) / 2)


def misfits(tally: Tally) -> Floats:
    """For each usual scale, the surprise of these answers on it."""
    if not 0 < len(tally) <= t.MOST_NUMBERS or any(number % 1 for number in tally):
        return np.full(len(LOW), np.inf)
    # All slips are alike, so the cache holds no one's own number.
    numbers, counts = sorted(tally), np.array([tally[number] for number in sorted(tally)], float)
    alike = (n if n in CODES else min(max(n, -t.MOST_POINTS), t.MOST_POINTS + 3) for n in numbers)
    surprise, edges, near, slips = _layout(tuple(alike))
    total = counts.sum()
    slips = slips @ counts
    # Beside 0 and 1, a rare -1 is as likely a refusal as a third point.
    is_rare = 0 < tally.get(-1, 0) < t.DIP * min(tally.get(0, 0), tally.get(1, 0))
    return np.asarray(
        surprise
        + edges @ cliff(counts)
        + t.TOUCHING * is_rare * (LOW == -1)
        + _tail_below_zero(tally) * (LOW >= 0) * (HIGH > 1)
        + t.COMMON_CODE * np.maximum(near @ counts / total - t.USUAL_CODE_SHARE, 0)
        + t.SLIP * np.maximum(slips > 0, slips / max(1, total / t.ANSWERS_PER_SLIP))
    )


@lru_cache(maxsize=1000)
def _layout(given: tuple[float, ...]) -> tuple[Floats, Floats, Floats, Floats]:
    """What does not depend on the counts. By scale, the surprise of its codes and unchosen points;
    and by scale and number, its unchosen neighbours, whether it is a small code, and a slip."""
    numbers = np.array(given)
    inside, below, above = on_scale(numbers), numbers < LOW[:, None], numbers > HIGH[:, None]
    edges = sum(
        inside * on_scale(n) * ~np.isin(n, numbers) * 1.0 for n in (numbers - 1, numbers + 1)
    )
    touching = (numbers == LOW[:, None] - 1) | (numbers == HIGH[:, None] + 1)
    cost = np.array([CODES.get(number, np.inf) for number in given])
    # Below a scale from -3 to 3, -8 may well be an answer from a wider one.
    negative = np.where(LOW[:, None] >= 0, np.minimum(cost, t.NEGATIVE_CODE), cost + t.NEXT_CODE)
    cost = np.where((numbers < 0) & (numbers > -t.FAR), negative, cost)
    cost = np.where(touching, np.minimum(cost, t.NEXT_CODE), cost)
    codes = (below | above) & np.isfinite(cost)
    near, slips = codes & (np.abs(numbers) < t.FAR), ~inside & ~codes
    runs_on = np.isin(HIGH + 1, numbers) & np.isin(HIGH + 2, numbers)
    surprise = t.UNCHOSEN * (HIGH - LOW + np.isnan(_SKIPPED) - inside.sum(axis=1))
    for group in (near & below, near & above, codes & ~near):
        surprise += np.where(group.any(axis=1), np.where(group, cost, np.inf).min(axis=1), 0)
    surprise += t.TOUCHING * (touching.sum(axis=1) + runs_on)
    surprise += t.NARROW_GAP * (np.isin(HIGH + 2, numbers) & (near.sum(axis=1) == 1))
    surprise += t.FURTHER_CODE * (near.sum(axis=1) - near.any(axis=1))
    surprise += t.FURTHER_SLIP * (slips.sum(axis=1) - slips.any(axis=1))
    return (
        np.where(inside.any(axis=1), surprise, np.inf),
        np.asarray(edges),
        near * 1.0,
        slips * 1.0,
    )


def _tail_below_zero(tally: Tally) -> float:
    """The surprise of -1 as a code where it carries on a tail: 9, 6 and 3 gave 1, 0 and -1.

    Many at -1 with none at -2 are a heap, and no tail.
    """
    above, zero, below = (tally.get(number, 0) for number in (1, 0, -1))
    if below and zero and -2 in tally:
        return t.CUT_TAIL
    dwindles = 0 < below <= zero < above + np.sqrt(above) - 1
    return float(dwindles * max(t.CUT_TAIL - 2 * cliff(below), 0))


def _peak(tally: Tally) -> float | None:
    """The commonest number, if it stands out."""
    ranked = sorted(tally, key=tally.__getitem__, reverse=True)[:3]
    return ranked[0] if ranked and tally[ranked[0]] > t.PEAK * tally[ranked[-1]] else None


def tails_off(tally: Tally) -> bool:
    """Whether the answers peak at 0 or 1 and dwindle to a few, bar chance, as counts do."""
    if (peak := _peak(tally)) is None or peak not in (0, 1):
        return False
    steps = [(tally.get(n - 1, 0), count) for n, count in tally.items() if peak < n < t.FAR]
    few = any(before and count < t.RARE_SHARE * tally[peak] for before, count in steps)
    return few and all(count <= before + t.LINK_Z * np.sqrt(before + 1) for before, count in steps)


def as_amounts(numbers: Floats, counts: NDArray[Any], tally: Tally) -> tuple[float, Floats, Floats]:
    """The surprise of the numbers as ages, counts or sums of money; any usual codes among them;
    and how much more surprising each of those is as an answer than as a code."""
    suspect = (numbers < 0) | (numbers >= t.FAR)
    suspect[suspect] = np.isin(numbers[suspect], _AMOUNT_CODES) if suspect.any() else False
    peak = _peak(tally)
    surprise = t.COUNT if peak in (0, 1) else t.AMOUNT
    # Counts of things tail off, where ratings stop short at the top of their scale.
    stops = [
        n for number, n in tally.items() if number + 1 not in tally and number not in FAR_CODES
    ]
    starts = [n for number, n in tally.items() if number - 1 not in tally and 1 < number < t.FAR]
    surprise += min(float(cliff(np.array(stops + starts)).sum()), t.MOST_CLIFFS)
    if not suspect.any():
        return surprise, np.empty(0), np.empty(0)
    codes, which = np.unique(numbers[suspect], return_inverse=True)
    rest = numbers[~suspect] if not suspect.all() else np.where(codes > 0, codes, 1)
    distance = np.log(np.maximum(np.abs(codes) / max(np.abs(rest).max(), 1), 1))
    as_answer = t.OUTLIER * distance * np.bincount(which, counts[suspect]) ** t.HEAP
    lone = (
        (codes < 0)
        & (rest.min() >= 0)
        & ~((codes == -1) & (peak == 0 or _tail_below_zero(tally) > 0))
    )
    as_answer += t.LONE_NEGATIVE * np.log(counts.sum()) * lone
    as_code = np.array([CODES[code] for code in codes.tolist()]) + t.CODE_AMONG_AMOUNTS
    return surprise + np.minimum(as_answer, as_code).max(), codes, as_answer - as_code
