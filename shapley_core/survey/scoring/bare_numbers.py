"""The readings of numbers of which at most a few, such as the ends of a scale, have labels."""

from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from shapley_core.survey import language
from shapley_core.survey.cells import Floats, Mask
from shapley_core.survey.language.bands import open_side
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.ratings import (
    HIGH,
    LOW,
    SLIDER_TOPS,
    UNUSUAL,
    Tally,
    as_amounts,
    is_rating,
    misfits,
    on_scale,
    tails_off,
)
from shapley_core.survey.scoring.scores import Scoring


def of_bare_numbers(case: Case) -> Scoring:
    """The likeliest set of codes for no answer, with the scale that the rest are on."""
    tally = case.item.tally_of(case.numbers, ~case.missing)
    scales = _scale_surprises(case, tally)

    def reading(surprise: float, codes: Mask, reason: str) -> Scoring:
        scoring = _scored(case.without(codes) if codes.any() else case, scales)
        return case.facing_up(scoring).with_(surprise=surprise, reason=reason)

    def rivals() -> Iterator[Scoring]:
        others: dict[bytes, tuple[float, Mask, str]] = {}
        for one in sorted(_code_sets(case, tally, scales, t.OUT_OF_REACH), key=itemgetter(0)):
            others.setdefault((one[1] | case.missing).tobytes(), one)
        return (reading(*one) for one in list(others.values())[1 : t.READINGS])

    if not case.may_drop:
        return reading(0.0, case.missing, "")
    return reading(*min(_code_sets(case, tally, scales, 0), key=itemgetter(0))).with_(
        find_rivals=rivals
    )


def _labelled_ends(case: Case) -> tuple[float, float] | None:
    """The outermost labelled numbers, if one label is a low point and the other a high one."""
    sides = {case.numbers[p]: case.item.glossary.leaning(text) for p, text in case.words.items()}
    ends = [float(number) for number, side in sides.items() if side]
    return (min(ends), max(ends)) if ends and sides[min(ends)] != sides[max(ends)] else None


def _scale_surprises(case: Case, tally: Tally) -> Floats:
    """For each usual scale: how unusual it is, and how ill it fits the answers, labels, heading
    and the columns nearby."""
    item = case.item
    surprise: Floats = UNUSUAL + (item.misfits if tally == item.tally else misfits(tally))
    if np.isinf(surprise).all():
        return surprise
    most = t.UNLIKE_BATTERY if item.heading.battery else t.UNLIKE_NEIGHBOURS
    if fits := [other.unlike for other in case.nearby if other.unlike is not None]:
        unlike = np.minimum(fits, most).mean(axis=0)
        surprise += unlike - unlike.min()
    if max(tally) > t.MOST_POINTS / 2 and language.says("recommend", item.heading.label):
        surprise += t.HEADING * (LOW == 1) * (HIGH == 10)
    if points := [place for place, text in case.words.items() if item.glossary.leaning(text)]:
        surprise += t.RULED_OUT * ~on_scale(case.numbers[points]).all(axis=1)
    if ends := _labelled_ends(case):
        surprise += t.PAST_LABELLED_ENDS * ((ends[0] != LOW) | (ends[1] != HIGH))
    return surprise


def _code_sets(
    case: Case, tally: Tally, scales: Floats, reach: float
) -> Iterator[tuple[float, Mask, str]]:
    """The codes that each scale within reach of the best would leave, and those among amounts."""
    item, numbers, given = case.item, case.numbers, case.chosen
    if np.isfinite(scales.min()):
        off = ~on_scale(numbers)
        if not reach and scales.min() < t.COUNT and not off[scales.argmin()].any():
            yield scales.min(), off[scales.argmin()], ""  # no amount can be less surprising
            return
        if not case.words and tails_off(tally):
            scales = scales + t.CUT_TAIL * (off & (numbers >= 0) & (numbers < t.FAR)).any(axis=1)
        scales = scales + t.RULED_OUT * off.any(axis=1) * language.says("weight", item.heading.name)
        for i in np.flatnonzero(scales <= scales.min() + reach).tolist():
            yield (
                scales[i],
                off[i],
                f"The other answers fit a scale from {LOW[i]:g} to {HIGH[i]:g}.",
            )
    surprise, codes, doubt = as_amounts(numbers[given], item.cells.counts[given], tally)
    if ends := _labelled_ends(case):
        surprise += t.PAST_LABELLED_ENDS + t.AMOUNT * is_rating(ends)
    elif tally and language.says("quantity", item.heading.short_label):
        surprise -= t.COUNT
    off = np.isin(numbers, codes[doubt > 0]) if len(codes) else np.zeros(len(numbers), bool)
    if ends and ends[1] in SLIDER_TOPS and not is_rating(ends):
        off |= (numbers < ends[0]) | (numbers > ends[1])
    off[[place for place, text in case.words.items() if open_side(text)]] = False  # "97 or older"
    yield surprise, off, "The answers look like amounts."
    if len(codes):
        closest = np.abs(doubt).argmin()
        other = off ^ (numbers == codes[closest])
        yield surprise + abs(doubt[closest]), other, "The answers look like amounts."


def _scored(case: Case, scales: Floats) -> Scoring:
    numbers, missing = case.numbers, case.missing
    if not case.chosen.any():
        return Scoring("empty", missing)
    scores = np.where(missing, np.nan, numbers) if missing.any() else numbers
    labelled = numbers[list(case.words)]
    points = np.append(numbers[case.chosen], labelled)
    ends = float(points.min()), float(points.max())
    at_ends = len(labelled) > 1 and set(ends) <= set(labelled.tolist())
    if not is_rating(points) or not (holds := on_scale(points).all(axis=1)).any():
        return Scoring("number", missing, scores, ends if at_ends else _slider_ends(case, ends))
    if ends[0] >= 0 and ends[1] <= 1:
        return Scoring("binary", missing, scores, (0.0, 1.0))
    # 2, 3 and 4 in a battery of 1 to 5 items are on that scale too.
    reach = [other.top for other in case.nearby if other.tally]
    if (
        case.item.heading.battery
        and reach
        and (usual := holds & (max(reach, key=reach.count) == HIGH)).any()
    ):
        holds = usual
    best = np.flatnonzero(holds)[scales[holds].argmin()]
    return Scoring(
        "scale", missing, scores, ends if at_ends else (float(LOW[best]), float(HIGH[best]))
    )


def _slider_ends(case: Case, own: tuple[float, float]) -> tuple[float, float] | None:
    """The scale of sliders, percentages or mean scores, if several columns together fill one."""

    def top_of(span: tuple[float, float]) -> int | None:
        return next((top for top in SLIDER_TOPS if span[0] >= 0 and span[1] <= top), None)

    top, spans, ends = top_of(own), [own], None
    for other in case.nearby if top else ():
        if (span := other.span) and top_of(span) == top:
            spans.append(span)
        enough = len(spans) >= (2 if case.item.heading.battery else 3)
        if top and enough and np.max(spans) >= t.SLIDER_FILLED * top:
            ends = float(top in (5, 7) and np.min(spans) >= 1), float(top)
            if not ends[0]:
                break  # No further column can change it, and each takes time to read.
    return ends
