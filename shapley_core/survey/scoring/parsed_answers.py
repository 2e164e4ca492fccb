"""What a column's distinct values say, before anything is decided about them."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from math import isnan

import numpy as np

from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import bare
from shapley_core.survey.cells import Cells, Floats, Mask
from shapley_core.survey.column import Heading
from shapley_core.survey.language.bands import open_side
from shapley_core.survey.language.glossary import Glossary
from shapley_core.survey.language.lexicon import means_unsure
from shapley_core.survey.language.scales import WordedScale
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.numerals import numbered, read_numbers
from shapley_core.survey.scoring.ratings import FAR_CODES, HIGH, UNUSUAL, Tally, is_rating, misfits

SCORED_AS = NoteKind("scored as", "“{text}” scored as {score}")

Words = dict[int, str]
"""The wording of answers, by their place among the column's values."""


class ParsedAnswers:
    """A column's distinct values, each as a number, some words or both."""

    def __init__(
        self, heading: Heading, load: Callable[[], Cells], glossary: Glossary | None = None
    ) -> None:
        self.heading, self._load, self.glossary = heading, load, glossary or Glossary()

    @cached_property
    def cells(self) -> Cells:
        return self._load()

    @cached_property
    def parts(self) -> tuple[Floats, Words, list[Note]]:
        """Each value's number, or NaN; its words; and remarks on how numbers were read."""
        cells, remark, words = self.cells, None, Words()
        if not cells.is_text:
            is_date = cells.values.dtype.kind == "M"
            numbers = np.full(len(cells.values), np.nan) if is_date else cells.values
        elif len(cells.values) <= t.MOST_WORDINGS:
            texts = cells.values.tolist()
            read, remark = self.glossary.numbers_and_words(frozenset(texts), cells.comma_file)
            numbers = np.array([read[text][0] for text in texts], np.float64)
            words = {place: read[text][1] for place, text in enumerate(texts) if read[text][1]}
        else:
            numbers, words, remark = _many_texts(cells)
        remarks = [remark] if remark else []
        if cells.labels:
            labelled = enumerate(cells.values.tolist())
            words |= {i: cells.labels[value] for i, value in labelled if value in cells.labels}
            numbers = _numbers_in_labels(numbers, words, self.glossary)
        elif words:
            remarks += _settle_numbered_texts(numbers, words, cells, self.glossary)
        return numbers, {place: text for place, text in words.items() if text}, remarks

    @cached_property
    def no_answer(self) -> Mask:
        """The values that are declared missing, or whose words say that they are no answer."""
        (numbers, words, _), cells = self.parts, self.cells
        missing = np.isinf(numbers)
        if said := [place for place, text in words.items() if self.glossary.means_missing(text)]:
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

    def tally_of(self, numbers: Floats, given: Mask) -> Tally:
        """Empty where there are too many numbers for ratings."""
        tally: dict[float, int] = {}
        if np.count_nonzero(given := given & (self.cells.counts > 0)) <= t.MOST_WORDINGS:
            for number, count in zip(
                numbers[given].tolist(), self.cells.counts[given].tolist(), strict=True
            ):
                if not isnan(number):
                    tally[number] = tally.get(number, 0) + count
        return tally

    @cached_property
    def tally(self) -> Tally:
        return self.tally_of(self.parts[0], ~self.no_answer)

    @cached_property
    def misfits(self) -> Floats:
        """The surprise of its numbers on each usual scale."""
        return misfits(self.tally)

    @cached_property
    def unlike(self) -> Floats | None:
        """That, above the least of them. None if its numbers are no ratings."""
        return self.misfits - self.misfits.min() if np.isfinite(self.misfits.min()) else None

    @cached_property
    def top(self) -> float:
        """The top of its likeliest scale. For "Poor", 2, 3, 4, "Excellent", that is 5."""
        worded = self.shares and np.isnan(self.parts[0][~self.no_answer]).any()
        return max(self.tally) + 1 if worded else float(HIGH[(self.misfits + UNUSUAL).argmin()])

    @cached_property
    def span(self) -> tuple[float, float] | None:
        """The lowest and highest answer, bar usual codes, if they are numbers but not ratings."""
        numbers = self.parts[0][~self.no_answer & (self.cells.counts > 0)]
        numbers = numbers[np.isfinite(numbers) & ~np.isin(numbers, [*FAR_CODES, -1])]
        return (numbers.min(), numbers.max()) if len(numbers) and not is_rating(numbers) else None

    @cached_property
    def shares(self) -> dict[str, float]:
        """The share of each worded answer, to compare with the columns nearby."""
        cells, shares = self.cells, dict[str, float]()
        if (cells.is_text or cells.labels) and len(cells.values) <= t.MOST_WORDINGS:
            parts = (cells.counts / max(cells.counts.sum(), 1)).tolist()
            for value, share in zip(cells.values.tolist(), parts, strict=True):
                if key := self.glossary.answer_key(cells.labels.get(value, value)):
                    shares[key] = shares.get(key, 0) + share
        return shares

    def answered_like(self, other: "ParsedAnswers") -> bool:
        """Whether both have the same worded answers, but for rare ones."""
        ours, theirs = self.shares, other.shares
        odd = sum((ours | theirs)[answer] for answer in ours.keys() ^ theirs.keys())
        return len(ours.keys() & theirs.keys()) > 1 and odd <= t.RARE_SHARE

    @cached_property
    def worded(self) -> tuple[WordedScale, Counter[int]] | None:
        """For text that is mostly one scale, that scale and how many chose each of its degrees."""
        if not (self.cells.is_text and self.shares):
            return None
        words = {place: text for place, text in self.parts[1].items() if not self.no_answer[place]}
        found = self.glossary.recognise(frozenset(words.values()))
        if not found or len(found.degrees) < t.MOST * len(words):
            return None
        chose = Counter[int]()
        for place, text in words.items():
            if text in found.degrees:
                chose[found.degrees[text]] += int(self.cells.counts[place])
        return found.scale, chose


def _many_texts(cells: Cells) -> tuple[Floats, Words, Note | None]:
    """Numbers and words among many distinct texts. The first few show whether to read them all."""
    numbers = np.full(len(cells.values), np.nan)
    numbers[: t.SAMPLE], remark = read_numbers(cells.values[: t.SAMPLE], cells.comma_file)
    if len(numbers) > t.SAMPLE and np.isfinite(numbers).sum() > t.SAMPLE / 2:
        numbers, remark = read_numbers(cells.values, cells.comma_file)
    worded = np.isnan(numbers)
    if worded.sum() > t.SAMPLE:
        worded &= cells.counts > 1  # one-off answers among so many are open text or IDs
    words = {place: cells.values[place] for place in np.flatnonzero(worded).tolist()}
    if len(words) <= t.MOST_WORDINGS:
        for place, text in words.items():
            numbers[place], words[place] = numbered(text)
    return numbers, words, remark


def _settle_numbered_texts(
    numbers: Floats, words: Words, cells: Cells, glossary: Glossary
) -> list[Note]:
    """Keeps in `words` only those that label a number. Returns a remark on each number changed."""
    plain, remarks = ~np.isnan(numbers), []
    worded = [place for place in words if plain[place] and not glossary.means_missing(words[place])]
    plain[list(words)] = False
    if len(worded) > plain.sum() and len({bare(words[p]).rstrip("sen") for p in worded}) == 1:
        for place in worded:  # "4 stars" is a number with its unit, and "Wave 4" is a name
            if not cells.values[place][0].isdigit():
                numbers[place], words[place] = np.nan, cells.values[place]
            elif len(worded) > 1:
                del words[place]
        return []
    for place in worded:
        twins = cells.counts[plain & (numbers == numbers[place])].sum()
        if twins and (side := open_side(cells.values[place])):  # "More than 10" beside 10 is 11
            numbers[place] += side
            remarks.append(SCORED_AS(text=cells.values[place], score=f"{numbers[place]:g}"))
            del words[place]
        elif twins > cells.counts[place] or len(numbers) > t.MOST_WORDINGS:
            del words[place]  # "4 good" among many a plain "4" is one person's remark
    return remarks


def _numbers_in_labels(codes: Floats, words: Words, glossary: Glossary) -> Floats:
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
            near = np.abs(codes - np.median(codes[list(shown)])) <= t.MOST_POINTS
            numbers[near] = direction * codes[near] + offsets.pop()
            break
    numbers[list(shown)] = list(shown.values())
    return numbers
