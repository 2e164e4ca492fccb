"""The one place that decides how a column scores: every reading is ranked by its surprise."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.common.words import bare, spelling
from shapley_core.survey import language
from shapley_core.survey.cells import Floats, Mask, written
from shapley_core.survey.column import Column
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.bare_numbers import of_bare_numbers
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.labelled import of_codes, of_text
from shapley_core.survey.scoring.parsed_answers import ParsedAnswers
from shapley_core.survey.scoring.ratings import HIGH, LOW, UNUSUAL, is_rating, on_scale
from shapley_core.survey.scoring.scores import Scoring
from shapley_core.survey.scoring.set_aside import numbers_set_aside, text_set_aside

TICK_BOX = NoteKind("tick-box", "read as a tick-box: 1 if ticked, 0 for {empty}")
_SEEN_BUT_EMPTY = -99
"""What some survey tools write, in place of 0, for a box that was seen and not ticked."""


def scored(item: ParsedAnswers, nearby: Sequence[ParsedAnswers] = ()) -> Column:
    """The scored column. `nearby` are its battery's other items, or else its neighbours."""
    numbers, words, remarks = item.parts

    def decided(missing: Mask, may_drop: bool) -> Scoring:
        best = _best(Case(item, nearby, numbers, words, missing, may_drop))
        has_remarks = remarks and best.scores is not None
        return best.with_(remarks=(*remarks, *best.remarks)) if has_remarks else best

    def rescore(missing: Mask) -> Scoring:
        if _only_hides_points(scoring, missing, item.cells.is_text):
            return scoring.hiding(missing)
        return decided(missing | np.isinf(numbers), may_drop=False)

    scoring = decided(item.no_answer, may_drop=True)
    return Column(item.heading, item.cells, scoring, rescore)


def _only_hides_points(scoring: Scoring, missing: Mask, is_text: bool) -> bool:
    """Whether the user's missing answers leave the scale itself as it was found."""
    if scoring.scores is None or scoring.scale is None or (scoring.missing & ~missing).any():
        return False
    at_ends = np.isin(scoring.scores[missing], scoring.scale).any()
    return (is_text and scoring.from_words) or not at_ends


def _best(case: Case) -> Scoring:
    """The best of the readings that suit the form of the answers: numbers, codes or text."""
    cells = case.item.cells
    if not case.chosen.any():
        return Scoring("empty", case.missing)
    if cells.values.dtype.kind == "M" or cells.joined:
        return Scoring("category" if cells.joined else "date", case.missing)
    if ticks := _tick_box(case):
        return ticks
    if not (cells.is_text and (unnumbered := case.chosen & np.isnan(case.numbers)).any()):
        return _of_numbers(case)
    if cells.ordered:
        numbers, words = np.cumsum(~case.missing, dtype=np.float64), dict(enumerate(cells.values))
        return of_codes(replace(case, numbers=numbers, all_words=words))
    return _of_mixed(case, unnumbered) or _of_words(case)


def _of_numbers(case: Case) -> Scoring:
    """Codes go by their labels, unless the labels are only those of a scale's ends."""
    if case.words and np.isnan(case.numbers).any():
        case = case.without(np.isnan(case.numbers))
    codes, counts = case.numbers[list(case.words)], case.item.cells.counts
    if len(codes) > 1 and counts[case.unlabelled].sum() < counts[case.chosen].sum() / 2:
        between = case.unlabelled & (case.numbers > codes.min()) & (case.numbers < codes.max())
        if between.sum() < max(1, len(codes) - 2):
            far = case.unlabelled & ((case.numbers < 0) | (case.numbers > codes.max() + 1))
            if far.any():
                case = case.without(far & of_bare_numbers(replace(case, all_words={})).missing)
            return of_codes(case)
    return numbers_set_aside(case) or of_bare_numbers(case)


def _of_mixed(case: Case, unnumbered: Mask) -> Scoring | None:
    """A few words among numbers are the ends of their scale, no answer, or points to be placed."""
    numbers, counts = case.numbers.copy(), case.item.cells.counts
    points, plain = numbers[case.chosen & ~unnumbered], case.unlabelled & ~unnumbered
    if not len(points):
        return None
    if ends := _worded_ends(case, unnumbered, points):
        numbers[list(ends[0])] = list(ends[0].values())
        return _of_numbers(replace(case, numbers=numbers)).with_(from_words=True, scale=ends[1])
    rated = is_rating(points[np.abs(points) < t.FAR]) and case.chosen.sum() <= t.MOST_POINTS + 1
    reason = "Some answers are numbers, and others are words."
    order = Scoring("scale", case.missing, ranks=numbers, sure_way=True, reason=reason)
    whole = points.min() <= 1 and points.max() in HIGH[UNUSUAL < 1] if rated else plain.any()
    few = case.may_drop and counts[unnumbered].sum() < counts[case.chosen].sum() / 2
    if few and (case.are_strays(unnumbered) or (whole and unnumbered.sum() <= t.FEW_WORDS)):
        best = _of_numbers(case.without(np.isnan(numbers)))
        asks = rated and counts[unnumbered].max() >= t.MATTERS
        if plain.any() or best.kind != "category":
            more = [order.with_(surprise=best.surprise + 1)] * bool(asks)
            return best.with_(find_rivals=lambda: (*best.rivals, *more))
    if rated and plain.sum() > max(2, unnumbered.sum()):
        return Scoring("category", case.missing, find_rivals=lambda: [order])
    return None


def _of_words(case: Case) -> Scoring:
    """Text, in which a number is one more wording, unless it is a code such as -99."""
    cells, plain = case.item.cells, case.unlabelled & ~np.isnan(case.numbers)
    codes = plain & ((case.numbers < 0) | (case.numbers >= t.FAR))
    if case.may_drop and 0 < plain.sum() <= t.FEW_WORDS and np.array_equal(codes, plain):
        case = case.without(codes)
    best = Scoring("category", case.missing)
    if np.count_nonzero(~case.missing) <= t.MOST_WORDINGS:
        words = {p: cells.labels.get(value, value) for p, value in enumerate(cells.values)}
        best = of_text(replace(case, all_words=words))
    aside = best.scores is None and text_set_aside(case)
    return Scoring(aside, case.missing) if aside else best


def _worded_ends(
    case: Case, unnumbered: Mask, points: Floats
) -> tuple[dict[int, float], tuple[float, float]] | None:
    """The worded points' numbers in a scale such as "Poor", 2, 3, 4, "Excellent", and its ends."""
    item, places = case.item, np.flatnonzero(unnumbered).tolist()
    texts = [case.words.get(place, "") for place in places]
    given = {point for point in points.tolist() if 0 <= point < t.FAR}
    if len(texts) > t.FEW_WORDS or not is_rating(given):
        return None
    found = item.glossary.recognise(frozenset(texts))
    known = found.degrees if found and len(found.degrees) == len(texts) else {}
    sides = [int(np.sign(known[text])) if known else item.glossary.leaning(text) for text in texts]
    for other in (o for o in case.nearby if o.shares.keys() & item.shares.keys()):
        given |= {point for point in other.tally if 0 <= point < t.FAR}
    if len(set(sides)) < len(sides) or (0 in sides and not known) or len(given) < 2:
        return None
    spots = np.array([{-1: LOW, 0: (LOW + HIGH) // 2, 1: HIGH}[side] for side in sides]).T
    held = on_scale(np.array(list(given))).all(axis=1) & ~np.isin(spots, list(given)).any(axis=1)
    unchosen = HIGH - LOW + 1 - len(given) - len(sides)
    surprise = np.where(held & (LOW >= 0), UNUSUAL + unchosen, np.inf)
    if language.says("recommend", item.heading.label):
        surprise[(LOW == 1) & (HIGH == 10)] += t.HEADING
    if np.isinf(surprise.min()) or (max(given) in HIGH[UNUSUAL < 1] and 1 in sides):
        return None
    best = surprise.argmin()
    return dict(zip(places, spots[best].tolist(), strict=True)), (
        float(LOW[best]),
        float(HIGH[best]),
    )


def _tick_box(case: Case) -> Scoring | None:
    """One answer, given or not: the option's label or a code, or else 0, a dash or a blank."""
    cells, numbers, heading = case.item.cells, case.numbers, case.item.heading
    if len(numbers) - np.count_nonzero(case.missing) > t.FEWEST_ALONE:
        return None
    blanks = bool(cells.counts.sum() < len(cells))
    unticked = ~case.missing & ((numbers == 0) | (numbers == _SEEN_BUT_EMPTY))
    for place, text in case.all_words.items():
        is_mark = not bare(text) or (text.casefold() in ("na", "nan", "null") and not blanks)
        unticked[place] = np.isnan(numbers[place]) and (
            is_mark or language.is_only("unticked", text)
        )
    ticked = np.flatnonzero(~case.missing & ~unticked).tolist()
    if len({spelling(written(value)) for value in cells.values[ticked]}) != 1:
        return None
    if not case.may_drop:
        unticked &= ~case.missing
    if (wording := case.words.get(ticked[0])) is None:
        code = numbers[ticked[0]]
        others = ({n for n in other.tally if n != _SEEN_BUT_EMPTY} for other in case.nearby)
        alike = {given.pop() for given in others if len(given) == 1}
        if 0 in numbers or not (
            alike and (code == 1 or heading.battery or alike & {code - 1, code + 1})
        ):
            return None
    else:
        found = case.item.glossary.recognise(frozenset([wording]))
        is_item = bare(heading.label).endswith(bare(wording))
        is_point = found and (found.scale.topic or not found.scale.is_plain)
        if not is_item and (is_point or text_set_aside(case) in ("text", "date")):
            return None
        blanks |= is_item and heading.battery is not None
    if not (blanks or unticked.any()):
        return None
    missing = case.missing & ~unticked
    scores = np.where(missing, np.nan, ~unticked)
    empty = written(cells.values[unticked][0]) if unticked.any() else "a blank"
    remarks = () if unticked.any() and np.array_equal(scores, numbers) else (TICK_BOX(empty=empty),)
    blank = np.nan if unticked.any() else 0.0
    return Scoring("binary", missing, scores, (0.0, 1.0), blank, remarks, sure_way=True)
