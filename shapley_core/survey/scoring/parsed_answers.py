"""What a column's distinct values say, before anything is decided about them."""

from collections.abc import Callable
from functools import cached_property
from math import isnan

import numpy as np

from shapley_core.survey.cells import Cells, Floats, Mask
from shapley_core.survey.column import Heading
from shapley_core.survey.language.bands import open_side
from shapley_core.survey.language.glossary import Glossary
from shapley_core.survey.language.lexicon import means_unsure
from shapley_core.survey.scoring.labelled import is_stray, worded_ends
from shapley_core.survey.scoring.numerals import numbered, read_numbers
from shapley_core.survey.scoring.ratings import Tally, bare_codes, is_rating, tally_of
from shapley_core.survey.scoring.scales import MAX_WORDINGS, Recognised, Scale
from shapley_core.survey.scoring.set_aside import is_weight

_SAMPLE = 300


class Evidence:
    """What a column's distinct values say, each as a number, some words or both."""

    def __init__(
        self, heading: Heading, load: Callable[[], Cells], glossary: Glossary | None = None
    ) -> None:
        self.heading, self._load, self.glossary = heading, load, glossary or Glossary()

    @cached_property
    def cells(self) -> Cells:
        return self._load()

    @cached_property
    def _parsed(self) -> tuple[Floats, dict[int, str], str | None]:
        cells, remark = self.cells, None
        words: dict[int, str] = {}
        if not cells.is_text:
            numbers = (
                cells.values if cells.values.dtype.kind == "f" else np.zeros(len(cells.values))
            )
        elif len(cells.values) <= MAX_WORDINGS:
            texts = cells.values.tolist()
            read, remark = self.glossary.numbers_and_words(frozenset(texts), cells.comma_file)
            numbers = np.array([read[text][0] for text in texts], np.float64)
            words = {place: read[text][1] for place, text in enumerate(texts)}
        else:
            numbers, words, remark = _many_texts(cells)
        if cells.labels:
            labelled = enumerate(cells.values.tolist())
            words = {place: text for place, text in words.items() if text}
            words |= {i: cells.labels[value] for i, value in labelled if value in cells.labels}
            numbers = _numbers_in_labels(numbers, words, self.glossary)
        return numbers, {place: text for place, text in words.items() if text}, remark

    @property
    def numbers(self) -> Floats:
        return self._parsed[0]

    @property
    def words(self) -> dict[int, str]:
        return self._parsed[1]

    @property
    def remark(self) -> str | None:
        """How numbers that could be read in two ways were read."""
        return self._parsed[2]

    @cached_property
    def no_answer(self) -> Mask:
        """The values that are declared missing, or whose words say that they are no answer."""
        numbers, words, cells = self.numbers, self.words, self.cells
        missing = np.isinf(numbers)
        said = [place for place, text in words.items() if self.glossary.means_missing(text)]
        if said:
            missing[said] = True
            codes = numbers[~missing & ~np.isnan(numbers)].tolist()
            others = frozenset(text for place, text in words.items() if not missing[place])
            for place in said:
                midpoint = len(codes) > 1 and 2 * numbers[place] == min(codes) + max(codes)
                missing[place] = not (
                    (midpoint and means_unsure(words[place]))
                    or self.glossary.is_answer_beside(words[place], others)
                )
        if cells.declared_missing:
            missing |= [value in cells.declared_missing for value in cells.values.tolist()]
        return missing

    @cached_property
    def off_scale(self) -> Mask:
        """The bare codes that stand for no answer, going by the other numbers."""
        off = bare_codes(self.numbers, self.cells.counts, self._numeric)
        for place in (place for place in self.words if off[place]):
            off[place] = not open_side(self.words[place])  # "97 or older" is an age
        if off.any() and is_weight(self.heading):
            off &= (self.numbers <= 0) | (self.numbers >= 90)
        return off

    @cached_property
    def tally(self) -> Tally:
        """The numbers that may be ratings or bare codes, for its battery to pool."""
        if self.cells.codes is None or self.cells.values.dtype.kind == "M":
            return {}
        given = self._numeric & (self.cells.counts > 0)
        return tally_of(self.numbers[given], self.cells.counts[given])

    @property
    def _numeric(self) -> Mask:
        return ~self.no_answer & ~np.isnan(self.numbers)

    @property
    def _given(self) -> Mask:
        return self._numeric & ~self.off_scale & (self.cells.counts > 0)

    @cached_property
    def ends(self) -> dict[str, float]:
        """The numbers of the worded points, in a scale such as "Poor", 2, 3, 4, "Excellent"."""
        if not self.cells.is_text or len(self.words) > MAX_WORDINGS or self._given.sum() < 2:
            return {}
        texts = self.cells.values[np.isnan(self.numbers) & ~self.no_answer].tolist()
        return worded_ends(self.numbers[self._given], texts, self.heading.label)

    @cached_property
    def span(self) -> tuple[float, float] | None:
        """The lowest and highest answer, if they are numbers but not ratings."""
        if self.cells.values.dtype.kind == "M" or is_rating(given := self.numbers[self._given]):
            return None
        return (float(given.min()), float(given.max())) if len(given) else None

    @cached_property
    def ratings(self) -> list[float]:
        """The numbers that were given as answers, for columns nearby to compare with."""
        if self.cells.codes is None or self.cells.values.dtype.kind == "M":
            return []
        return [*self.numbers[self._given].tolist(), *self.ends.values()]

    @cached_property
    def rated(self) -> tuple[float, float] | None:
        """The lowest and highest answer, if they are ratings from 0 or 1 up to 3 or more."""
        given = self.ratings
        rated = is_rating(given) and min(given) >= 0 and max(given) > 2
        return (min(given), max(given)) if rated else None

    @cached_property
    def _recognised(self) -> Recognised | None:
        if not self.cells.is_text or len(self.words) > 2 * MAX_WORDINGS:
            return None
        answers = frozenset(text for i, text in self.words.items() if not self.no_answer[i])
        return self.glossary.recognise(answers)

    @property
    def scale(self) -> Scale | None:
        """The worded scale of answers given as text, for columns nearby to compare with."""
        return self._recognised.scale if self._recognised else None

    @cached_property
    def common_degrees(self) -> set[int]:
        """The points of that scale which more than a few people chose."""
        degrees, counts = self._recognised.degrees if self._recognised else {}, self.cells.counts
        common = (text for i, text in self.words.items() if not is_stray(counts[i], counts.sum()))
        return {degrees[text] for text in common if text in degrees}


def _many_texts(cells: Cells) -> tuple[Floats, dict[int, str], str | None]:
    """Numbers and words among many distinct texts. The first few show whether to read them all."""
    numbers = np.full(len(cells.values), np.nan)
    numbers[:_SAMPLE], remark = read_numbers(cells.values[:_SAMPLE], cells.comma_file)
    if len(numbers) > _SAMPLE and np.isfinite(numbers).sum() > _SAMPLE / 2:
        numbers, remark = read_numbers(cells.values, cells.comma_file)
    worded = np.isnan(numbers)
    if worded.sum() > _SAMPLE:
        worded &= cells.counts > 1  # one-off answers among so many are open text or IDs
    words = {place: cells.values[place] for place in np.flatnonzero(worded).tolist()}
    if len(words) <= MAX_WORDINGS:
        for place, text in words.items():
            numbers[place], words[place] = numbered(text)
    return numbers, words, remark


def _numbers_in_labels(codes: Floats, words: dict[int, str], glossary: Glossary) -> Floats:
    """Where code 1 is labelled "0" and code 11 "10", the label's number is the answer.

    Takes those numbers out of `words`.
    """
    split = {place: glossary.numbered(text) for place, text in words.items()}
    shown = {
        p: n for p, (n, text) in split.items() if not (isnan(n) or glossary.means_missing(text))
    }
    points = sum(not split[p][1] or glossary.leaning(split[p][1]) != 0 for p in shown)
    is_scale = points >= 2 and len(set(shown.values())) == len(shown)
    words |= {p: text for p, (n, text) in split.items() if n == codes[p] or is_scale}
    if not is_scale:
        return codes
    numbers = codes.copy()
    for direction in (1, -1):
        if len(offsets := {n - direction * codes[place] for place, n in shown.items()}) == 1:
            near = np.abs(codes - np.median(codes[list(shown)])) <= 11
            numbers[near] = direction * codes[near] + offsets.pop()
            break
    numbers[list(shown)] = list(shown.values())
    return numbers
