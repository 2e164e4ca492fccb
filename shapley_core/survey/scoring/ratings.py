"""The readings of bare numbers: ratings on a usual scale beside codes for no answer, or amounts."""

import tomllib
from collections.abc import Collection, Mapping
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
_GRID = np.arange(LOW.min() - 1, HIGH.max() + 2)
_RATINGS = frozenset(_GRID[1:-1].tolist())


def on_scale(numbers: Floats) -> NDArray[np.bool_]:
    """[scale, number]: whether the number is a point of each usual scale."""
    return (LOW[:, None] <= numbers) & (numbers <= HIGH[:, None]) & (_SKIPPED[:, None] != numbers)


_POINTS = on_scale(_GRID)
_STEPS = _POINTS[:, 1:] & _POINTS[:, :-1]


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
    numbers, counts = np.array(list(tally.items())).T
    total, inside = counts.sum(), on_scale(numbers)
    heights = np.array([tally.get(point, 0) for point in _GRID.tolist()])
    edges = cliff(heights[1:] + heights[:-1]) * (heights[1:] * heights[:-1] == 0)
    surprise = t.UNCHOSEN * (_POINTS @ (heights == 0.0).astype(float)) + _STEPS @ edges

    below, above = numbers < LOW[:, None], numbers > HIGH[:, None]
    touching = (numbers == LOW[:, None] - 1) | (numbers == HIGH[:, None] + 1)
    cost = np.array([CODES.get(number, np.inf) for number in tally])
    cost = np.where((numbers < 0) & (LOW[:, None] >= 0), np.minimum(cost, t.NEGATIVE_CODE), cost)
    cost = np.where(touching, np.minimum(cost, t.NEXT_CODE), cost)
    codes = (below | above) & np.isfinite(cost)
    near = codes & (np.abs(numbers) < t.FAR)
    for group in (near & below, near & above, codes & ~near):
        surprise += np.nan_to_num(np.where(group, cost, np.inf).min(axis=1), posinf=0)
    runs_on = np.isin(HIGH + 1, numbers) & np.isin(HIGH + 2, numbers)
    surprise += t.TOUCHING * (touching.sum(axis=1) + runs_on) + t.FURTHER_CODE * (
        near.sum(1) - near.any(1)
    )
    surprise += t.COMMON_CODE * np.maximum(near @ counts / total - t.USUAL_CODE_SHARE, 0)
    slips = (~inside & ~codes) @ counts
    surprise += t.SLIP * np.maximum(slips > 0, slips / max(1, total / t.ANSWERS_PER_SLIP))
    surprise += t.FURTHER_SLIP * np.maximum((~inside & ~codes).sum(axis=1) - 1, 0)
    return np.where(inside.any(axis=1), surprise, np.inf)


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
    suspect = np.isin(numbers, _AMOUNT_CODES)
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
    lone = (codes < 0) & (rest.min() >= 0) & ~((codes == -1) & (peak == 0))
    as_answer += t.LONE_NEGATIVE * np.log(counts.sum()) * lone
    as_code = np.array([CODES[code] for code in codes.tolist()]) + t.CODE_AMONG_AMOUNTS
    return surprise + np.minimum(as_answer, as_code).max(), codes, as_answer - as_code
