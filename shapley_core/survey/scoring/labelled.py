"""Scores for answers in words: a worded scale, or codes with labels."""

import difflib
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.common.words import bare, quoted
from shapley_core.survey.cells import Floats, Mask, written
from shapley_core.survey.scoring.ratings import USUAL_TOPS, is_rating, starts_at
from shapley_core.survey.scoring.scales import Recognised, Scale, leaning, recognise
from shapley_core.survey.scoring.scores import Scoring

Words = Mapping[int, str]
"""The wording of each answer that is not missing, by its place among the column's values."""

_USUAL_ENDS = ((1, 5), (1, 7), (1, 10), (0, 10), (0, 100))


def is_stray(count: int, total: int) -> bool:
    """Whether so few answers can be slips of the hand, rather than a point that we don't know."""
    return count <= max(0.01 * total, 1 if total >= 10 else 0)


def score_words(
    words: Words,
    found: Recognised,
    counts: NDArray[Any],
    missing: Mask,
    widen: Callable[[Scale], Scale],
    may_drop: bool,
) -> Scoring | None:
    """Text answers as points of a known scale; None if they are not one."""
    total = int(counts[~missing].sum())
    known = {place: found.degrees[w] for place, w in words.items() if w in found.degrees}
    missing, wordings, remarks, unknown = missing.copy(), {}, [], []
    for place in sorted(words.keys() - known.keys()):
        spellings = {bare(words[p]): p for p in known if p not in wordings}
        close = difflib.get_close_matches(bare(words[place]), spellings, n=1, cutoff=0.85)
        if close and (is_stray(counts[place], total) or _one_slip(bare(words[place]), close[0])):
            meant = spellings[close[0]]
            known[place], wordings[place] = known[meant], words[meant]
            remarks.append(f"“{words[place]}” read as “{words[meant]}”")
        else:
            unknown.append(place)
    strays = all(is_stray(counts[place], total) for place in unknown) and may_drop
    if unknown and not (strays and counts[unknown].sum() <= max(1, 0.05 * total)):
        if len(found.scale.degrees) < 3:
            return None
        odd = quoted([words[place] for place in sorted(unknown)])
        remark = f"not scored, as the place of {odd} is not known: order it, or mark it as missing"
        return Scoring("category", missing, remarks=(remark,))
    missing[unknown] = True
    scale = widen(found.scale)
    if len(scale.degrees) < 2 and scale.degrees.isdisjoint({-30, 30}):
        return None
    scoring = _on_points(known, scale, missing, words)
    return scoring.with_(wordings=wordings, remarks=(*scoring.remarks, *remarks))


def _one_slip(typed: str, meant: str) -> bool:
    """Whether a letter or so was dropped or added, which cannot have made it the opposite."""
    alike = difflib.SequenceMatcher(None, typed, meant).ratio() >= 0.92
    return alike and abs(len(typed) - len(meant)) <= 1 and typed[0] == meant[0]


def worded_ends(points: Floats, texts: list[str], label: str) -> dict[str, float]:
    """The numbers of the worded points of a scale such as "Poor", 2, 3, 4, "Excellent"."""
    points = points[np.abs(points) < 66]
    if not 0 < len(texts) <= 3 or not is_rating(points) or points.min() < 0:
        return {}
    found = recognise(texts)
    known = found.degrees if found and len(found.degrees) == len(texts) else {}
    sides = [int(np.sign(known[text])) if text in known else leaning(text) for text in texts]
    if len(set(sides)) < len(sides) or (0 in sides and not known):
        return {}
    top = points.max() + (1 in sides)
    high = next((usual for usual in USUAL_TOPS if top <= usual <= top + 1), top)
    low = starts_at(points.min() - (-1 in sides), high, label)
    spots = [float({-1: low, 0: (low + high) // 2, 1: high}[side]) for side in sides]
    if (points.max() in USUAL_TOPS and 1 in sides) or set(spots) & set(points):
        return {}
    return dict(zip(texts, spots, strict=True))


def _on_points(degrees: Mapping[int, int], scale: Scale, missing: Mask, words: Words) -> Scoring:
    points, size = scale.points()
    first = 0 if size == 2 else 1
    scores = np.full(len(missing), np.nan)
    scores[list(degrees)] = [points[degree] - 1 + first for degree in degrees.values()]
    ends = (min(degrees, key=degrees.__getitem__), max(degrees, key=degrees.__getitem__))
    span = " to ".join(dict.fromkeys(f"{words[p]} ({written(scores[p])})" for p in ends))
    remark = f"scored by its wording, {span}"
    chosen = {points[degree] for degree in degrees.values()}
    if gaps := sorted(set(range(min(chosen), max(chosen))) - chosen):
        remark += f"; nobody chose {' or '.join(map(str, gaps))}"
    return Scoring(
        "binary" if size == 2 else "scale",
        missing,
        scores,
        (float(first), float(size - 1 + first)),
        remarks=(remark,),
        from_words=True,
    )


def score_codes(
    codes: Floats,
    words: Words,
    found: Recognised | None,
    missing: Mask,
    widen: Callable[[Scale], Scale],
    *,
    ordered: bool,
    shown: bool,
    may_drop: bool,
) -> Scoring:
    """Codes that all, or nearly all, have labels.

    `ordered`: the file says that the codes run in order. `shown`: respondents saw the numbers.
    """
    known = {p: found.degrees[w] for p, w in words.items() if found and w in found.degrees}
    if found and may_drop:
        missing = missing | _off_scale(codes, words, known, found)
    valid = np.flatnonzero(~missing).tolist()
    degrees = [known[place] for place in sorted(known, key=codes.__getitem__)]
    rising, falling = degrees == sorted(degrees), degrees == sorted(degrees, reverse=True)
    distinct = sorted(set(codes[valid].tolist()))
    even = len({high - low for low, high in pairwise(distinct)}) == 1

    if found and len(known) == len(valid) and len(found.scale.degrees) > 1:
        points, size = found.scale.points()
        shared = len(found.scale.degrees) != len(distinct)
        # In "9 (Promoter)" the number is the answer, and the word only its band.
        banded = shared and len(distinct) >= 5 and (rising or falling) and (even or shown)
        if not banded and (size == 2 or shared or not (even or shown)):
            scoring = _on_points(known, found.scale, missing, words)
            same = np.array_equal(codes[valid], np.asarray(scoring.scores)[valid])
            return scoring.with_(remarks=(), from_words=False) if same else scoring
        if not (rising or falling):
            ladder = dict(zip(sorted(points), distinct, strict=True))
            scores = np.full(len(codes), np.nan)
            scores[valid] = [ladder[known[place]] for place in valid]
            remark = "scored by its labels, as its codes are not in their order"
            return _by_codes(scores, missing).with_(remarks=(remark,), from_words=True)
    elif len(set(known.values())) < max(3, len(words) / 2) or not (rising or falling):
        return _unknown_order(codes, words, missing, ordered)
    scoring = _by_codes(codes, missing)
    if found and shown and len(known) == len(valid):
        # In "1 - Very good" to "3 - Average", the words show the points that nobody chose.
        (points, size), way = widen(found.scale).points(), 1 if rising else -1
        offsets = {float(codes[place]) - way * points[degree] for place, degree in known.items()}
        low, high = sorted(min(offsets) + way * point for point in (1, size))
        if len(offsets) == 1 and low in (0, 1):
            scoring = scoring.with_(scale=(low, high))
    return scoring if rising else turned_round(scoring, words)


def _off_scale(codes: Floats, words: Words, known: Mapping[int, int], found: Recognised) -> Mask:
    """Codes that are no point of the scale: past a gap, or past its proper end."""
    off = np.zeros(len(codes), bool)
    points, size = found.scale.points()
    if len(points) < 3:
        return off
    for end, side in (
        (min(known, key=codes.__getitem__), -1),
        (max(known, key=codes.__getitem__), 1),
    ):
        closed = len(points) == size >= 4 and abs(known[end]) >= 40
        beyond = side * (codes - codes[end])
        for place in np.flatnonzero(beyond > 0).tolist():
            off[place] |= beyond[place] > 2 or (closed and not leaning(words.get(place, "")))
    return off


def beyond_ends(codes: Floats, sides: Mapping[int, int]) -> Mask:
    """Codes outside a usual scale whose two ends are labelled. `sides`: how each label leans."""
    leaning_at = {float(codes[place]): side for place, side in sides.items() if side}
    low, high = min(leaning_at, default=0), max(leaning_at, default=0)
    # Unlabelled codes that carry on past the last label show that it is not the end.
    unlabelled = set(codes.tolist()) - {float(codes[place]) for place in sides}
    runs_on = high + 1 in unlabelled and high + 2 in codes
    if (low, high) not in _USUAL_ENDS or leaning_at[low] == leaning_at[high] or runs_on:
        return np.zeros(len(codes), bool)
    return (codes < low) | (codes > high)


def _unknown_order(codes: Floats, words: Words, missing: Mask, ordered: bool) -> Scoring:
    low, high = min(words, key=codes.__getitem__), max(words, key=codes.__getitem__)
    is_denial = bare(words[low]).endswith(f" {bare(words[high])}")  # "NO TO: Fun" and "Fun"
    if set(codes[~missing]) == {0, 1} and (is_denial or leaning(words[low]) < 0):
        return _by_codes(codes, missing).with_(kind="binary")
    if not ordered:
        return Scoring("category", missing)
    scoring = _by_codes(codes, missing)
    if runs_downwards(codes, words, np.array(scoring.scale)):
        return turned_round(scoring, words)
    return scoring.with_(
        remarks=(f"scored in the file's order, from {words[low]} to {words[high]}",)
    )


def _by_codes(codes: Floats, missing: Mask) -> Scoring:
    scores = np.where(missing, np.nan, codes)
    ends = float(np.fmin.reduce(scores)), float(np.fmax.reduce(scores))
    return Scoring("scale", missing, scores, ends)


def runs_downwards(codes: Floats, words: Words, ends: Floats) -> bool:
    """Whether the labels at the ends of a scale say that its lowest code means the most."""
    low, high = min(words, key=codes.__getitem__), max(words, key=codes.__getitem__)
    found = recognise({words[low], words[high]})
    if low != high and found and len(found.scale.degrees) == 2:
        return found.degrees[words[low]] > found.degrees[words[high]]
    sides = np.sign(codes[[low, high]] - ends.mean())
    return bool(sides @ [leaning(words[low]), leaning(words[high])] < 0)


def turned_round(scoring: Scoring, words: Words) -> Scoring:
    """The scale reversed, so that higher means more."""
    assert scoring.scale and scoring.scores is not None
    scores = sum(scoring.scale) - scoring.scores
    top = max((place for place in words if not scoring.missing[place]), key=scores.__getitem__)
    was, now = written(scoring.scores[top]), written(scores[top])
    remark = f"turned round so that higher means more: {words[top]}, coded {was}, scores {now}"
    return scoring.with_(scores=scores, remarks=(*scoring.remarks, remark), from_words=True)
