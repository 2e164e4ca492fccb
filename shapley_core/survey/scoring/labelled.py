"""The readings of answers in words: text, or codes that all or nearly all have labels."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.common.words import bare, quoted
from shapley_core.survey import language
from shapley_core.survey.cells import Floats, Mask, written
from shapley_core.survey.language.bands import band_starts
from shapley_core.survey.language.lexicon import means_none, means_unsure, own_words
from shapley_core.survey.language.scales import STRONG, WordedScale, likely_degrees, misspells
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.ratings import CODES, cliff, is_rating
from shapley_core.survey.scoring.scores import Scoring

BY_WORDING = NoteKind("by wording", "scored by its wording, {span}")
BY_LABELS = NoteKind("by labels", "scored by its labels, as its codes are not in their order")
IN_FILE_ORDER = NoteKind("in file order", "scored in the file's order, from {low} to {high}")
MISSPELT = NoteKind("misspelt", "“{typed}” read as “{meant}”")
UNKNOWN = NoteKind(
    "unknown answers",
    "not scored, as the place of {answers} is not known: order it, or mark it as missing",
)

_OPTION_CODE = re.compile(r"(?:AO?|L)(\d{1,3})")
"""What LimeSurvey saves in place of an answer's text: A1, AO01 or L001."""


class Labelled:
    """Proposes a category, a scale by its wording, a scale by its codes, and an order to confirm."""

    def __init__(self, case: Case, coded: bool) -> None:
        self.case, self.coded, self.cells = case, coded, case.item.cells
        self.words, self.counts, self.glossary = case.words, self.cells.counts, case.item.glossary
        self.shown = coded and self.cells.is_text and not (self.cells.labels or self.cells.ordered)
        """Respondents saw the numbers, as in "4 - Good"."""
        self.found = self.glossary.recognise(frozenset(self.words.values()))
        known = self.found.degrees if self.found else {}
        self.meant = {
            place: right
            for place, text in self.words.items()
            for right in (known if text not in known and not coded else ())
            if misspells(text, right)
        }
        self.degrees = np.full(len(case.missing), np.nan)
        for place, text in self.words.items():
            self.degrees[place] = known.get(self.meant.get(place, text), np.nan)
        self.known = ~np.isnan(self.degrees)
        self.unknown = (case.chosen | self._mask(list(self.words))) & ~self.known
        distinct = len(set(known.values()))
        self.is_worded = distinct > 2 or bool(
            distinct == 2 and self.found and self.found.scale.topic
        )

    def readings(self) -> Iterator[Scoring]:
        category = self._category()
        scales = list(self._coded_scales() if self.coded else self._text_scales())
        yield category
        yield from scales
        acted = [
            one for one in scales if not one.needs_consent and one.surprise < category.surprise
        ]
        best = min(acted, key=lambda one: one.surprise, default=None)
        doubtful = self.unknown & self._mask(list(self.words))
        if best is None:
            yield from self._proposals(t.UNSTATED_ORDER, self.case.missing)
        elif (left_out := doubtful & best.missing).any() and not self.coded:
            if self.counts[left_out].sum() >= t.MATTERS:
                yield from self._proposals(best.surprise + 1, self.case.missing)
        elif left_out.any() and self._lacks_midpoint():
            yield from self._proposals(best.surprise + 1, best.missing & ~left_out)
        elif doubtful.any() and not left_out.any():  # for the data to confirm
            reason = "The data is at odds with the order of their codes."
            proposal = self._proposal(
                best.surprise + t.CLEAR, best.missing, self.case.numbers, False, reason
            )
            yield proposal
        elif not self.coded and self._lacks_midpoint() and self.known.sum() > 2:
            unsure = self._mask(
                [p for p, text in self.case.all_words.items() if means_unsure(text)]
            )
            if self.case.may_drop and unsure.any():
                ranks = np.where(unsure, 0, self.degrees)
                reason = "The scale has no other midpoint, but this may also mean “don't know”."
                yield self._proposal(
                    t.UNSURE_AS_MIDPOINT, best.missing & ~unsure, ranks, True, reason
                )

    def _mask(self, places: list[int]) -> Mask:
        mask = np.zeros(len(self.counts), bool)
        mask[places] = True
        return mask

    def _lacks_midpoint(self) -> bool:
        """Whether the known answers are two sides of equal length, with nothing between them."""
        sides = np.sign(np.unique(self.degrees[self.known]))
        return bool(
            self.is_worded
            and self.found
            and self.found.scale.is_mirrored
            and sides.all()
            and not sides.sum()
        )

    def _is_complete(self) -> bool:
        """Whether the known answers are a whole scale, with a strong answer at each end."""
        if (
            not self.found
            or len(degrees := self.found.scale.degrees) < 4
            or self.found.scale.is_open
        ):
            return False
        return (
            self.found.scale.points()[1] == len(degrees)
            and min(-min(degrees), max(degrees)) >= STRONG
        )

    def _category(self) -> Scoring:
        case, texts = self.case, [bare(text) for text in self.words.values()]
        codes = np.unique(case.numbers[~case.missing]) if self.coded else np.empty(0)
        alike = sum(map(case.item.answered_like, case.nearby)) if self.shown else 0
        leans = self.shown and any(map(self.glossary.leaning, self.words.values()))
        is_numbered = self.shown and len(codes) > 2 and (codes[0] <= 0 or leans or alike > 1)
        nested = (
            sum(f" {one} " in f" {other} " for one in texts for other in texts) > len(texts) + 1
        )
        signs = {
            "stated": self.cells.ordered or is_numbered,
            "worded": self.is_worded or (self.found and not self.unknown.any()) or self._hints()[2],
            "hinted": self.coded or nested or self.cells.listed_in_order,
        }
        surprise = max([0.0, *(t.NO_ORDER[sign] for sign, holds in signs.items() if holds)])
        odd = [text for place, text in self.words.items() if self.unknown[place]]
        remarks = (UNKNOWN(answers=quoted(odd)),) if self.is_worded and odd else ()
        return Scoring("category", case.missing, remarks=remarks, surprise=surprise)

    def _hints(self) -> tuple[Floats, bool, str]:
        """What the words suggest of the order; whether that shows its way; and why, if they do."""
        ranks = self.degrees.copy()
        options = {p: _OPTION_CODE.fullmatch(text) for p, text in self.words.items()}
        if all(options.values()):
            ranks[list(options)] = [int(match[1]) for match in options.values() if match]
            return ranks, False, "They are the survey tool's codes, in the questionnaire's order."
        degrees, sure = likely_degrees(self.words.values())
        if len(set(degrees.values())) > max(2, len(set(ranks[self.known])), len(self.words) / 2):
            ranks[list(self.words)] = [degrees.get(text, np.nan) for text in self.words.values()]
        elif not (sure := self.is_worded):
            return np.full(len(ranks), np.nan), False, ""
        return ranks, sure, "Their wording is a scale's, but not all of it is known."

    def _proposals(self, surprise: float, missing: Mask) -> Iterator[Scoring]:
        given = [self.words.get(p, "") for p in np.flatnonzero(~missing).tolist()]
        size = len({bare(text) or i for i, text in enumerate(given)})
        ranks, sure, reason = self._hints()
        is_list = any(means_none(text) and not self.glossary.leaning(text) for text in given)
        is_plain = is_list or language.is_only("demographic", self.case.item.heading.short_label)
        if (
            not 2 < size <= t.MOST_POINTS + 1
            or band_starts(given)
            or (is_plain and not self.is_worded)
        ):
            return
        if self._lacks_midpoint() and (unknown := self.unknown & ~missing).sum() == 1:
            ranks, sure = np.where(unknown, 0, self.degrees), True
        elif self.coded and not sure:
            ranks = self.case.numbers
            missing = missing | (self._ends_apart() & self.case.may_drop)
        elif self.cells.listed_in_order and not reason:
            ranks = np.arange(len(ranks), dtype=np.float64)
        yield self._proposal(surprise, missing, ranks, sure, reason)

    def _ends_apart(self) -> Mask:
        """Usual codes past a gap, such as 9 after 1 to 5."""
        codes = self.case.numbers
        rest = codes[~self.case.missing & ~np.isin(codes, list(CODES))]
        run = np.isin(codes, list(CODES)) & (len(rest) > 2)
        return run & ~np.isin(rest.max(initial=0) + 1, codes) & (codes > rest.max(initial=0))

    @staticmethod
    def _proposal(surprise: float, missing: Mask, ranks: Floats, sure: bool, why: str) -> Scoring:
        return Scoring(
            "scale",
            missing,
            ranks=ranks,
            sure_way=sure,
            surprise=surprise,
            reason=why,
            needs_consent=True,
        )

    def _text_scales(self) -> Iterator[Scoring]:
        """By the wording. An unknown answer is left out unasked only as a stray on a whole scale."""
        if not self.found or (self.unknown.any() and not (self.case.may_drop and self.is_worded)):
            return
        scoring = self._by_wording(
            self.case.missing | self.unknown, self._widened(self.found.scale)
        )
        if self.unknown.any() and scoring:
            odd = [self.words[place] for place in np.flatnonzero(self.unknown).tolist()]
            strange = self._is_complete() and not any(map(self._is_alike, odd))
            strays = self.counts[self.unknown].max() <= max(1, t.STRAY_SHARE * self.counts.sum())
            strays &= self.counts[self.unknown].sum() <= t.RARE_SHARE * self.counts.sum()
            is_midpoint = self._lacks_midpoint() and len(odd) == 1
            yield scoring.with_(
                surprise=t.UNKNOWN_END["complete" if strange and not is_midpoint else "apart"],
                reason="The other answers are a whole scale.",
                needs_consent=not (strange and strays) or is_midpoint,
            )
        elif scoring:
            yield scoring

    def _is_alike(self, text: str) -> bool:
        """Whether an unknown answer leans one way, or shares a word with the known ones."""
        theirs = (own_words(self.words[place]) for place in np.flatnonzero(self.known).tolist())
        return bool(self.glossary.leaning(text) or own_words(text) & set().union(*theirs))

    def _widened(self, scale: WordedScale) -> WordedScale:
        """With the points that only the columns nearby chose. Outside a battery, a neighbour with
        the very same points shows that a point which is common elsewhere was not on offer."""
        item = self.case.item
        others = {other: other.recognised.scale for other in self.case.nearby if other.recognised}
        if not item.heading.battery and scale in others.values():
            others = {other: its for other, its in others.items() if item.answered_like(other)}
        return self.glossary.widened(scale, frozenset(others.values()))

    def _by_wording(self, missing: Mask, scale: WordedScale) -> Scoring | None:
        if len(scale.degrees) < 2 and not scale.is_plain:
            return None
        (points, size), known = scale.points(), self.known & ~missing
        scores = np.array([points.get(degree, np.nan) for degree in self.degrees.tolist()])
        offered = sorted(points.values())
        if self._gaps(scores, offered) > (t.LOPSIDED if scale.is_mirrored else t.OWN_SCALE):
            scores, size = (
                np.where(known, np.searchsorted(offered, scores) + 1, np.nan),
                len(offered),
            )
        scores = np.where(known, scores - (size == 2), np.nan)
        ends = dict.fromkeys(int(pick(scores)) for pick in (np.nanargmin, np.nanargmax))
        span = " to ".join(
            f"{self.meant.get(p, self.words[p])} ({written(scores[p])})" for p in ends
        )
        if gaps := sorted(set(np.arange(np.nanmin(scores), np.nanmax(scores))) - set(scores)):
            span += f"; nobody chose {' or '.join(map(written, gaps))}"
        slips = (MISSPELT(typed=self.words[p], meant=right) for p, right in self.meant.items())
        return Scoring(
            "binary" if size == 2 else "scale",
            missing,
            scores,
            (0.0, 1.0) if size == 2 else (1.0, float(size)),
            remarks=(BY_WORDING(span=span), *slips),
            wordings=self.meant,
            from_words=True,
            sure_way=True,
        )

    def _gaps(self, scores: Floats, offered: list[float] | list[int]) -> float:
        """The surprise that nobody chose the points between those known to have been offered."""
        heaps = {point: self.counts[scores == point].sum() for point in offered}
        return float(
            sum(2 * cliff(min(heaps[a], heaps[b])) for a, b in pairwise(offered) if b > a + 1)
        )

    def _coded_scales(self) -> Iterator[Scoring]:
        """With the unknown answers at the ends kept or left out, whichever is less surprising, and
        again with the most doubtful of them the other way."""
        codes, case = self.case.numbers, self.case
        inner = codes[self.known] if self.known.sum() > 1 else codes[list(self.words)]
        beyond = np.maximum(codes - inner.max(), inner.min() - codes)
        doubt = np.zeros(len(codes))
        for place in np.flatnonzero(self.unknown & (beyond > 0) & case.may_drop).tolist():
            doubt[place] = self._as_end_point(place, beyond[place]) - t.UNKNOWN_LEFT_OUT
        for best in self._by_codes(case.missing | (doubt > 0)):
            yield best
            if len(open_to := np.flatnonzero((doubt != 0) & case.chosen)):
                closest = open_to[np.abs(doubt[open_to]).argmin()]
                for other in self._by_codes(case.missing | ((doubt > 0) ^ self._mask([closest]))):
                    yield other.with_(
                        surprise=best.surprise + abs(doubt[closest]), needs_consent=True
                    )

    def _as_end_point(self, place: int, beyond: float) -> float:
        code, text = self.case.numbers[place], self.words.get(place)
        between = np.isin(
            np.arange(1, min(beyond, t.MOST_POINTS)), np.abs(self.case.numbers - code)
        )
        is_stray = self.counts[place] <= max(1, t.STRAY_SHARE * self.counts.sum())
        if not text and (is_stray or self._is_complete()) and self.known.sum() > 1:
            return t.UNKNOWN_END["code"]
        if not between.all():
            return t.UNKNOWN_END["code" if code in CODES or not text else "apart"]
        if text and (self._is_alike(text) or not self.is_worded):
            return t.UNKNOWN_END["alike"]
        is_rare = not text and self.counts[place] < t.RARE_SHARE * self.counts.sum()
        return t.UNKNOWN_END["complete" if is_rare or self._is_complete() else "open"]

    def _by_codes(self, missing: Mask) -> Iterator[Scoring]:
        """The codes give the steps, and the labels that are known give the way or the order."""
        case, codes = (
            replace(self.case, missing=missing),
            np.where(missing, np.nan, self.case.numbers),
        )
        steps, degrees = (
            np.unique(codes[~missing]),
            self.degrees[self.known][codes[self.known].argsort()],
        )
        in_order = not (np.diff(degrees) > 0).any() or not (np.diff(degrees) < 0).any()
        lent = {n for other in case.nearby if case.item.answered_like(other) for n in other.tally}
        even = len(set(np.diff(steps))) == 1 or (
            (self.shown or (self.unknown & ~missing).any())
            and is_rating(steps)
            and self._gaps(codes, sorted({*steps, *(n for n in lent if steps[0] < n < steps[-1])}))
            <= t.LOPSIDED
        )
        if not even:
            codes, steps = (
                np.where(missing, np.nan, np.searchsorted(steps, codes) + 1),
                np.arange(len(steps)) + 1.0,
            )
        scoring = Scoring("scale", missing, codes, (float(steps[0]), float(steps[-1])))
        if (unknown := self.unknown & ~missing).any() or not self.found:
            few = len(set(degrees)) < 3 and not (
                self.is_worded and not unknown[np.isin(codes, steps[[0, -1]])].any()
            )
            middle = (
                self._lacks_midpoint()
                and unknown.sum() == 1
                and codes[unknown][0] in steps[[0, -1]]
            )
            surprise = t.UNKNOWN_LABELS * unknown.sum() / (~missing).sum() + t.FEW_KNOWN * few
            surprise += t.RULED_OUT * (not in_order or (middle and not self._is_complete()))
            yield self._partly_known(case, scoring.with_(surprise=surprise))
            return
        scale = self._widened(self.found.scale) if self.shown else self.found.scale
        worded, shared = self._by_wording(missing, scale), len(set(degrees)) < len(steps)
        if shared and len(steps) >= 5 and in_order and even:  # in "9 (Promoter)" the word is a band
            yield case.facing_up(scoring)
        elif worded and (
            shared or not even or worded.kind == "binary" or (self.shown and not in_order)
        ):
            same = np.array_equal(worded.scores, case.numbers * np.where(missing, np.nan, 1), True)
            yield worded.with_(remarks=(), from_words=False) if same else worded
        elif worded and not in_order:
            places = np.searchsorted(np.sort(degrees), self.degrees[self.known])
            codes[self.known] = steps[np.searchsorted(np.unique(places), places)]
            yield scoring.with_(remarks=(BY_LABELS(),), from_words=True, sure_way=True)
        elif worded and worded.scale:
            # In "1 - Very good" to "3 - Average", the words show the points that nobody chose.
            way = 1 if degrees[0] <= degrees[-1] else -1
            offsets = set((codes - way * np.asarray(worded.scores))[~missing].tolist())
            low, high = sorted(min(offsets) + way * end for end in worded.scale)
            fits = self.shown and len(offsets) == 1 and low in (0, 1)
            yield case.facing_up(scoring.with_(scale=(low, high)) if fits else scoring)

    def _partly_known(self, case: Case, scoring: Scoring) -> Scoring:
        codes = case.numbers
        low, high = (case.words[pick(case.words, key=codes.__getitem__)] for pick in (min, max))
        is_denial = bare(low).endswith(f" {bare(high)}")  # "NO TO: Fun" and "Fun"
        if set(codes[~case.missing]) == {0, 1} and (is_denial or self.glossary.leaning(low) < 0):
            return scoring.with_(kind="binary", surprise=-1.0, sure_way=True)
        faced = case.facing_up(scoring)
        if faced.remarks or faced.sure_way or self.shown:
            return faced
        return faced.with_(remarks=(IN_FILE_ORDER(low=low, high=high),))
