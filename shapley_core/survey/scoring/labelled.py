"""The readings of answers in words: a category, a scale by its wording or by its codes, and an
order that can only be proposed."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.common.words import bare, quoted
from shapley_core.survey import language
from shapley_core.survey.cells import Floats, Mask
from shapley_core.survey.language.bands import band_starts
from shapley_core.survey.language.lexicon import means_none, means_unsure
from shapley_core.survey.language.scales import built_alike
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.ratings import CODES, is_rating
from shapley_core.survey.scoring.scores import Scoring, best_of
from shapley_core.survey.scoring.wording import Wording, gap_surprise

BY_LABELS = NoteKind("by labels", "scored by its labels, as its codes are not in their order")
IN_FILE_ORDER = NoteKind("in file order", "scored in the file's order, from {low} to {high}")
UNKNOWN = NoteKind(
    "unknown answers",
    "not scored, as the place of {answers} is not known: order it, or mark it as missing",
)


def of_text(case: Case) -> Scoring:
    """An unknown answer is left out unasked only where it is a stray beside a whole scale."""
    said = Wording(case, typed=True)
    readings, odd = [_category(said, said.unknown, stated=False)], said.unknown
    if not odd.any() and (len(said.scale.degrees) > 1 or said.scale.is_plain):
        readings.append(said.scoring(case.missing, widen=True).with_(surprise=-1.0))
    elif odd.any() and len(said.scale.degrees) == 2 and case.may_drop and _are_slips(said):
        readings.append(said.scoring(case.missing | odd, widen=False).with_(surprise=-1.0))
        return best_of(readings, lambda _: ())
    elif odd.any() and said.is_scale and case.may_drop:
        alike = sum(map(said.is_alike, np.flatnonzero(odd).tolist()))
        apart = said.is_complete() and not said.lacks_midpoint() and not alike
        without = said.scoring(case.missing | odd, widen=True).with_(
            surprise=t.UNKNOWN_END["complete" if apart else "apart"],
            needs_consent=not (apart and case.are_strays(odd)),
        )
        readings += [without] * bool(odd.sum() == 1 or not alike)
    return best_of(readings, lambda best: _order_of_text(said, best))


def of_codes(case: Case) -> Scoring:
    """Unknown answers at the ends are kept or left out, whichever is less surprising."""
    said, cells, codes = Wording(case, typed=False), case.item.cells, case.numbers
    labelled = np.sort(codes[list(case.words)])
    inner = labelled[1:-1] if len(labelled) > t.FEWEST_ALONE else labelled
    inner = codes[said.known] if said.known.sum() > 1 else inner
    beyond = np.maximum(codes - inner.max(), inner.min() - codes)
    doubt = np.zeros(len(codes))
    for place in np.flatnonzero(said.unknown & (beyond > 0) & case.may_drop).tolist():
        doubt[place] = t.UNKNOWN_END[_as_end(said, place, beyond[place])] - t.UNKNOWN_LEFT_OUT
    scale = _by_codes(said, case.missing | (doubt > 0))
    # Respondents saw the numbers, which start at 0, label a leaning answer or serve a battery.
    numbered = (
        case.shown
        and len(set(codes[~case.missing])) > 2
        and (
            labelled[0] <= 0
            or any(map(case.item.glossary.leaning, case.words.values()))
            or sum(map(case.item.answered_like, case.nearby)) > 1
        )
    )

    def others(best: Scoring) -> Iterator[Scoring]:
        for place in np.flatnonzero((doubt != 0) & case.chosen).tolist()[-t.FEWEST_ALONE :]:
            other = _by_codes(said, case.missing | ((doubt > 0) ^ case.among([place])))
            yield other.with_(surprise=scale.surprise + abs(doubt[place]))
        yield from _order_of_codes(said, best)

    return best_of(
        [_category(said, said.unknown & ~scale.missing, cells.ordered or numbered), scale], others
    )


def _are_slips(said: Wording) -> bool:
    """Whether the unknown answers are a few bare numbers, as 0 is among "Yes" and "No"."""
    few = said.counts[said.unknown].sum() < t.USUAL_CODE_SHARE * said.counts.sum()
    return few and all(said.words[p].isdigit() for p in np.flatnonzero(said.unknown).tolist())


def _category(said: Wording, unknown: Mask, stated: bool) -> Scoring:
    is_worded = said.is_scale or not unknown.any()
    odd = [text for place, text in said.words.items() if said.unknown[place]]
    remarks = (UNKNOWN(answers=quoted(odd)),) if said.is_scale and odd else ()
    surprise = t.NO_ORDER["stated"] if stated else t.NO_ORDER["worded"] * is_worded
    return Scoring("category", said.case.missing, remarks=remarks, surprise=surprise)


def _as_end(said: Wording, place: int, beyond: float) -> str:
    """What sort of end point an unknown answer would be: a key of UNKNOWN_END."""
    case, code = said.case, said.case.numbers[place]
    steps = np.arange(1, min(beyond, t.MOST_POINTS))
    is_labelled, in_step = place in said.words, np.isin(steps, np.abs(case.numbers - code)).all()
    if not is_labelled and (said.is_complete() or case.are_strays(case.among([place]))):
        return "code"
    if not in_step:
        return "apart" if is_labelled and code not in CODES else "code"
    if is_labelled and (said.is_alike(place) or not said.is_scale):
        return "alike"
    is_few = said.counts[place] < t.USUAL_CODE_SHARE * said.counts.sum()
    return "complete" if said.is_complete() or (is_few and not is_labelled) else "open"


def _by_codes(said: Wording, missing: Mask) -> Scoring:
    """The codes give the steps, and the labels that are known give the way or the order."""
    case, unknown = said.case, said.unknown & ~missing
    codes = np.where(missing, np.nan, case.numbers)
    steps, degrees = np.unique(codes[~missing]), said.degrees[said.known]
    rises = np.diff(degrees[codes[said.known].argsort()])
    in_order = (rises >= 0).all() or (rises <= 0).all()
    if not (even := _are_steps(said, codes, steps)):
        codes = np.where(missing, np.nan, np.searchsorted(steps, codes) + 1)
        steps = np.arange(len(steps)) + 1.0
    scoring = Scoring("scale", missing, codes, (float(steps[0]), float(steps[-1])))
    if unknown.any() or len(said.scale.degrees) < 2:
        at_end = unknown[np.isin(codes, steps[[0, -1]])].any()
        few = len(said.scale.degrees) < 3 and (at_end or not said.is_scale)
        # In 1 "As before", 2 "Better", 3 "Worse", the unknown answer belongs in the middle.
        middle = at_end and said.lacks_midpoint() and unknown.sum() == 1
        surprise = t.UNKNOWN_LABELS * unknown.sum() / len(steps) + t.FEW_KNOWN * few
        surprise += t.RULED_OUT * (middle or not in_order)
        return _partly_known(case.without(missing), scoring.with_(surprise=surprise))
    worded, shared = said.scoring(missing, widen=case.shown), len(set(degrees)) < len(steps)
    assert worded.scores is not None and worded.scale
    if shared and in_order and even and len(steps) > t.FEWEST_ALONE:
        return case.facing_up(scoring)  # in "9 (Promoter)" the word is only the number's band
    if shared or not even or worded.kind == "binary" or (case.shown and not in_order):
        same = np.array_equal(worded.scores[~missing], case.numbers[~missing])
        return worded.with_(remarks=(), from_words=False) if same else worded
    if not in_order:
        codes[said.known] = steps[np.unique(degrees, return_inverse=True)[1]]
        return scoring.with_(remarks=(BY_LABELS(),), from_words=True, sure_way=True)
    # In "1 - Very good" to "3 - Average", the words show the points that nobody chose.
    way = np.sign(rises.sum())
    offsets = set((codes - way * worded.scores)[~missing].tolist())
    low, high = sorted(float(min(offsets) + way * end) for end in worded.scale)
    fits = case.shown and len(offsets) == 1 and low in (0, 1)
    return case.facing_up(scoring.with_(scale=(low, high)) if fits else scoring)


def _are_steps(said: Wording, codes: Floats, steps: Floats) -> bool:
    """Whether the codes measure the steps: 1, 2, 4, 5 may lack a 3, but 1, 2, 6, 7, 11 do not."""
    case = said.case
    if len(set(np.diff(steps))) <= 1:
        return True
    heaps = Counter(case.item.tally_of(codes, ~case.missing))
    for other in filter(case.item.answered_like, case.nearby):
        heaps.update({n: count for n, count in other.tally.items() if steps[0] <= n <= steps[-1]})
    may_lack = (case.shown or not said.is_scale) and is_rating(steps)
    return may_lack and gap_surprise(dict.fromkeys(steps, 0) | heaps) <= t.LOPSIDED


def _partly_known(case: Case, scoring: Scoring) -> Scoring:
    codes = case.numbers
    low, high = (case.words[pick(case.words, key=codes.__getitem__)] for pick in (min, max))
    is_denial = low.endswith(f" {high}")  # "NO TO: Fun" and "Fun"
    if scoring.scale == (0, 1) and (is_denial or case.item.glossary.leaning(low) < 0):
        return scoring.with_(kind="binary", surprise=-1.0, sure_way=True)
    if scoring.surprise > t.NO_ORDER["worded"] and not (case.shown or case.item.cells.ordered):
        return scoring
    faced = case.facing_up(scoring)
    said = faced.remarks or faced.sure_way or case.shown
    return faced if said else faced.with_(remarks=(IN_FILE_ORDER(low=low, high=high),))


def _order_of_text(said: Wording, best: Scoring) -> Iterator[Scoring]:
    case = said.case
    unsure = case.among(p for p, text in case.all_words.items() if means_unsure(text))
    if best.scores is None or said.counts[said.unknown].sum() >= t.MATTERS:
        listed = np.arange(len(unsure), dtype=float) if case.item.cells.listed_in_order else None
        yield from _proposed(said, best, case.missing, listed)
    elif case.may_drop and unsure.any() and said.lacks_midpoint() and said.known.sum() > 2:
        yield Scoring(
            "scale",
            best.missing & ~unsure,
            ranks=np.where(unsure, 0, said.degrees),
            sure_way=True,
            surprise=best.surprise + t.UNSURE_AS_MIDPOINT,
            reason="The scale has no other midpoint, but this may also mean “don't know”.",
        )


def _order_of_codes(said: Wording, best: Scoring) -> Iterator[Scoring]:
    case, codes = said.case, said.case.numbers
    odd = said.unknown & case.among(said.words)
    if best.scores is None:
        # A usual code past a gap, such as 9 after 1 to 5, is no point.
        usual = np.isin(codes, list(CODES))
        top = codes[~case.missing & ~usual].max(initial=0)
        apart = usual & (codes > top) & (top + 1 not in codes) & case.may_drop
        yield from _proposed(said, best, case.missing | apart, codes)
    elif (odd & best.missing).any() and said.lacks_midpoint():
        yield from _proposed(said, best, best.missing & ~odd, codes)
    elif odd.any() and not (odd & best.missing).any():
        reason = "People's other answers are at odds with the order of the codes."
        surprise = best.surprise + t.CLEAR
        yield Scoring("scale", best.missing, ranks=codes, surprise=surprise, reason=reason)


def _proposed(
    said: Wording, best: Scoring, missing: Mask, listed: Floats | None
) -> Iterator[Scoring]:
    """An order for answers that may be a scale. `listed` is the file's, if it has one."""
    item = said.case.item
    given = [said.words.get(place, "") for place in np.flatnonzero(~missing).tolist()]
    if not 2 < len({bare(text) or i for i, text in enumerate(given)}) <= t.MOST_POINTS + 1:
        return
    is_list = any(means_none(text) and not item.glossary.leaning(text) for text in given)
    is_list |= sum(language.is_only("region", text) for text in given) > 1
    is_plain = is_list or language.is_only("demographic", item.heading.short_label)
    if band_starts(given) or (is_plain and not said.is_scale):
        return
    ranks, sure, reason = said.hints()
    sign = "worded" if reason else "hinted" if listed is not None or built_alike(given) else ""
    surprise = t.UNSTATED_ORDER - max(t.NO_ORDER.get(sign, 0) - best.surprise, 0)
    if listed is not None and not (sure or (reason and item.cells.listed_in_order)):
        ranks = listed
    if best.scores is not None:
        surprise = best.surprise + 1
    yield Scoring("scale", missing, ranks=ranks, sure_way=sure, surprise=surprise, reason=reason)
