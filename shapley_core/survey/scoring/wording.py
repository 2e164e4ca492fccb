"""What is known of one column's worded answers, and the scores that their wording gives."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.survey.cells import Floats, Mask, written
from shapley_core.survey.language.lexicon import is_denial, own_words
from shapley_core.survey.language.scales import STRONG, WordedScale, likely_degrees, misspells
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.case import Case
from shapley_core.survey.scoring.ratings import cliff
from shapley_core.survey.scoring.scores import Scoring

BY_WORDING = NoteKind("by wording", "scored by its wording, {span}")
MISSPELT = NoteKind("misspelt", "“{typed}” read as “{meant}”")

_OPTION_CODE = re.compile(r"(?:AO?|L)(\d{1,3})")
"""What LimeSurvey saves in place of an answer's text: A1, AO01 or L001."""


class Wording:
    def __init__(self, case: Case, typed: bool) -> None:
        """`typed`: the answers are text, which may be misspelt, and not the labels of codes."""
        self.case, self.words, self.counts = case, case.words, case.item.cells.counts
        found = case.item.glossary.recognise(frozenset(self.words.values()))
        degrees = found.degrees if found else {}
        self.scale = found.scale if found else WordedScale(None, frozenset(), False)
        odd = {place: text for place, text in self.words.items() if typed and text not in degrees}
        self.meant = {p: right for p in odd for right in degrees if misspells(odd[p], right)}
        self.degrees = np.full(len(self.counts), np.nan)
        self.degrees[list(self.words)] = [
            degrees.get(text, np.nan) for text in (self.words | self.meant).values()
        ]
        self.known = ~np.isnan(self.degrees)
        self.unknown = (case.chosen | case.among(self.words)) & ~self.known
        self.is_scale = len(self.scale.degrees) > (1 if self.scale.topic else 2)

    def lacks_midpoint(self) -> bool:
        """Whether the known answers are two sides of equal length, with nothing between them."""
        scale, sides = self.scale, np.sign(list(self.scale.degrees))
        mirror = scale.two_poles or scale.topic == "agreement" or not sum(scale.degrees)
        return bool(
            self.is_scale and scale.is_mirrored and mirror and sides.all() and not sides.sum()
        )

    def is_complete(self) -> bool:
        """Whether the known answers are a whole scale, with a strong answer at each end."""
        degrees = self.scale.degrees
        if len(degrees) < t.FEWEST_ALONE or self.scale.is_open:
            return False
        return self.scale.points()[1] == len(degrees) and min(-min(degrees), max(degrees)) >= STRONG

    def is_alike(self, place: int) -> bool:
        """Whether an unknown answer leans one way, or shares a word with the known ones."""
        text = self.words.get(place, "")
        theirs = (own_words(other) for p, other in self.words.items() if self.known[p])
        leans = self.case.item.glossary.leaning(text) and not is_denial(text)
        return bool(leans or own_words(text) & set().union(*theirs))

    def hints(self) -> tuple[Floats, bool, str]:
        """What the words suggest of the order; whether that shows its way; and why, if they do."""
        ranks, places = self.degrees.copy(), list(self.words)
        if all(codes := [_OPTION_CODE.fullmatch(text) for text in self.words.values()]):
            ranks[places] = [int(code[1]) for code in codes if code]
            return ranks, False, "They are the survey tool's codes, in the questionnaire's order."
        degrees, sure = likely_degrees(self.words.values())
        if self.lacks_midpoint() and self.unknown.sum() == 1:
            ranks[self.unknown], sure = 0, True
        elif len(set(degrees.values())) > max(2, len(self.scale.degrees), len(places) / 2):
            ranks[places] = [degrees.get(text, np.nan) for text in self.words.values()]
        elif not (sure := self.is_scale):
            return ranks + np.nan, False, ""
        return ranks, sure, "Their wording is a scale's, but not all of it is known."

    def scoring(self, missing: Mask, widen: bool) -> Scoring:
        """The known answers as points of their scale, where a point that nobody chose keeps its
        place unless heaps on both sides show that it was never offered."""
        scale, others = self._widened() if widen else (self.scale, [])
        points, size = scale.points()
        scores = np.array([points.get(degree, np.nan) for degree in self.degrees.tolist()])
        offered = sorted(map(float, points.values()))
        # The whole battery's counts decide, so that its items have the same steps.
        heaps = (
            {
                float(point): self.counts[self.degrees == degree].sum()
                + sum(one[degree] for one in others)
                for degree, point in points.items()
            }
            if offered[-1] - offered[0] >= len(offered)
            else {}
        )
        if gap_surprise(heaps) > (t.LOPSIDED if scale.is_mirrored else t.OWN_SCALE):
            scores, size = np.searchsorted(offered, scores) + 1.0, len(offered)
        scores = np.where(self.known & ~missing, scores - (size == 2), np.nan)
        given = {score: place for place, score in enumerate(scores.tolist()) if score >= 0}
        words, low, high = self.words | self.meant, min(given), max(given)
        span = " to ".join(f"{words[given[end]]} ({end:g})" for end in sorted({low, high}))
        if gaps := [point for point in range(int(low), int(high)) if point not in given]:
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

    def _widened(self) -> tuple[WordedScale, list[Counter[int]]]:
        """With the points that only the columns nearby chose, and their counts. Outside a battery,
        a neighbour with the very same points shows that one common elsewhere was not on offer."""
        item = self.case.item
        others = {other: other.worded for other in self.case.nearby if other.worded}
        if not item.heading.battery and any(its == self.scale for its, _ in others.values()):
            others = {other: its for other, its in others.items() if item.answered_like(other)}
        scale = item.glossary.widened(self.scale, frozenset(its for its, _ in others.values()))
        alike = (one for one in others.values() if one[0].topic == scale.topic)
        return scale, [chose for its, chose in alike if its.degrees <= scale.degrees]


def gap_surprise(heaps: Mapping[float, int]) -> float:
    """That nobody chose the points between those that were offered, given how many chose these."""
    gaps = (step for step in pairwise(sorted(heaps)) if step[1] > step[0] + 1)
    return float(sum(2 * cliff(min(heaps[low], heaps[high])) for low, high in gaps))
