"""What a column's distinct values say, before anything is decided about them."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from shapley_core.survey.cells import Cells, Floats, Mask
from shapley_core.survey.column import Heading
from shapley_core.survey.lexicon import means_missing, means_unsure
from shapley_core.survey.numerals import has_digits, numbered, read_numbers
from shapley_core.survey.ratings import bare_codes, is_rating
from shapley_core.survey.scales import MAX_WORDINGS, Scale, leaning, recognise

_SAMPLE = 300


class Evidence:
    """What a column's distinct values say, each as a number, some words or both."""

    def __init__(self, heading: Heading, load: Callable[[], Cells]) -> None:
        self.heading, self._load = heading, load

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
        else:
            numbers, sample = np.full(len(cells.values), np.nan), cells.values[:_SAMPLE].tolist()
            if has_digits(sample):
                numbers[:_SAMPLE], remark = read_numbers(sample, cells.comma_file)
                if len(numbers) > _SAMPLE and np.isfinite(numbers).sum() > _SAMPLE / 2:
                    numbers, remark = read_numbers(cells.values, cells.comma_file)
            worded = np.isnan(numbers)
            if worded.sum() > _SAMPLE:
                worded &= cells.counts > 1  # one-off answers among so many are open text or IDs
            words = {place: cells.values[place] for place in np.flatnonzero(worded).tolist()}
            if len(words) <= MAX_WORDINGS:
                for place, text in words.items():
                    numbers[place], words[place] = numbered(text)
        if cells.labels:
            labelled = enumerate(cells.values.tolist())
            words |= {i: cells.labels[value] for i, value in labelled if value in cells.labels}
            numbers = _numbers_in_labels(numbers, words)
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
        missing[[place for place, text in words.items() if means_missing(text)]] = True
        codes = numbers[~missing & ~np.isnan(numbers)] if words else ()
        for place in (place for place in words if missing[place]):
            midpoint = len(codes) > 1 and 2 * numbers[place] == min(codes) + max(codes)
            missing[place] = not (
                (midpoint and means_unsure(words[place])) or _is_region(words[place], words)
            )
        if cells.declared_missing:
            missing |= [value in cells.declared_missing for value in cells.values.tolist()]
        return missing

    @cached_property
    def ratings(self) -> Floats:
        """The numbers that were given as answers, for columns nearby to compare with."""
        if self.cells.codes is None or self.cells.values.dtype.kind == "M":
            return np.empty(0)
        valid = ~self.no_answer & ~np.isnan(self.numbers) & (self.cells.counts > 0)
        return self.numbers[valid & ~bare_codes(self.numbers, self.cells.counts, valid)]

    @cached_property
    def rated(self) -> tuple[float, float] | None:
        """The lowest and highest answer, if they are ratings from 0 or 1 up to 3 or more."""
        given = self.ratings
        rated = is_rating(given) and given.min() >= 0 and given.max() > 2
        return (float(given.min()), float(given.max())) if rated else None

    @cached_property
    def scale(self) -> Scale | None:
        """The worded scale of the answers, for columns nearby to compare with."""
        found = recognise({text for i, text in self.words.items() if not self.no_answer[i]})
        return found.scale if found else None


def _numbers_in_labels(codes: Floats, words: dict[int, str]) -> Floats:
    """Where code 1 is labelled "0" and code 11 "10", the label's number is the answer.

    Takes those numbers out of `words`.
    """
    split = {place: numbered(text) for place, text in words.items()}
    shown = {p: n for p, (n, text) in split.items() if not np.isnan(n) and not means_missing(text)}
    only_numbers = sum(not split[place][1] for place in shown)
    words |= {p: text for p, (n, text) in split.items() if n == codes[p] or only_numbers >= 2}
    if only_numbers < 2:
        return codes
    numbers = codes.copy()
    for direction in (1, -1):
        if len(offsets := {n - direction * codes[place] for place, n in shown.items()}) == 1:
            near = np.abs(codes - np.median(codes[list(shown)])) <= 11
            numbers[near] = direction * codes[near] + offsets.pop()
            break
    numbers[list(shown)] = list(shown.values())
    return numbers


def _is_region(text: str, words: dict[int, str]) -> bool:
    """Beside EMEA and APAC, NA is North America; beside SE and FI, DK is Denmark."""
    if not re.fullmatch("[A-Z]{2}", text):
        return False
    others = [other for other in words.values() if not means_missing(other)]
    codes = [other for other in others if re.fullmatch("[A-Z]{2,5}", other) and not leaning(other)]
    return len(codes) > max(1, len(others) / 2)
