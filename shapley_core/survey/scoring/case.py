"""One column as it is put to the readers of numbers and of words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.common.notes import NoteKind
from shapley_core.survey.cells import Floats, Mask, written
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.parsed_answers import ParsedAnswers, Words
from shapley_core.survey.scoring.scores import Scoring

TURNED = NoteKind(
    "turned round", "turned round so that higher means more: {top}, coded {was}, scores {now}"
)


@dataclass(frozen=True, eq=False)
class Case:
    item: ParsedAnswers
    nearby: Sequence[ParsedAnswers]
    """Its battery's other items, or else its neighbours."""
    numbers: Floats
    all_words: Words
    missing: Mask
    may_drop: bool
    """Whether further answers may be found to be missing. Not once the user has named them."""

    @cached_property
    def words(self) -> Words:
        return {place: text for place, text in self.all_words.items() if not self.missing[place]}

    @cached_property
    def chosen(self) -> Mask:
        return ~self.missing & (self.item.cells.counts > 0)

    @cached_property
    def unlabelled(self) -> Mask:
        return self.chosen & ~self.among(self.words)

    @property
    def shown(self) -> bool:
        """Whether respondents saw the numbers, as in "4 - Good"."""
        cells = self.item.cells
        return cells.is_text and not (cells.labels or cells.ordered)

    def among(self, places: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.missing), bool)
        mask[list(places)] = True
        return mask

    def are_strays(self, answers: Mask) -> bool:
        """Whether so few gave these answers that they can be slips of the hand."""
        counts = self.item.cells.counts
        few = counts[answers].max() <= max(1, t.STRAY_SHARE * counts.sum())
        return bool(few and counts[answers].sum() <= max(1, t.RARE_SHARE * counts.sum()))

    def without(self, answers: Mask) -> "Case":
        return replace(self, missing=self.missing | answers)

    def facing_up(self, scoring: Scoring) -> Scoring:
        """Codes turned round where their labels say that the lowest code means the most."""
        words = {place: text for place, text in self.words.items() if not scoring.missing[place]}
        if not words or scoring.scale is None or scoring.scores is None:
            return scoring
        scores, glossary = scoring.scores, self.item.glossary
        low, high = min(words, key=scores.__getitem__), max(words, key=scores.__getitem__)
        found = glossary.recognise(frozenset(words.values()))
        degrees = found.degrees if found else {}
        known = [(scores[p], degrees[text]) for p, text in words.items() if text in degrees]
        if not (sure := len({degree for _, degree in known}) > 1):
            sides = np.sign(scores[[low, high]] - np.mean(scoring.scale))
            way = int(sides @ [glossary.leaning(words[low]), glossary.leaning(words[high])])
        else:
            way = max(known)[1] - min(known)[1]
        if way >= 0:
            return scoring.with_(sure_way=sure)
        turned = sum(scoring.scale) - scores
        note = TURNED(top=words[low], was=written(scores[low]), now=written(turned[low]))
        remarks = (*scoring.remarks, note)
        return scoring.with_(scores=turned, remarks=remarks, from_words=True, sure_way=sure)
