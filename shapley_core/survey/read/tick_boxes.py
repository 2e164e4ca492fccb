"""Splits tick-boxes that are joined in one cell, as in "Online;By phone", into a column each."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from shapley_core.common.words import natural_key
from shapley_core.survey.cells import Cells
from shapley_core.survey.read.raw_table import RawColumn
from shapley_core.survey.scoring.numerals import read_numbers

_SEPARATORS = (";", "|", ",")
_CODE = re.compile(r"[1-9]\d?")
_UNANSWERED = re.compile(r"[-−]\d+")
"""Such as the -99 that Qualtrics writes for a question that was seen and skipped."""
_MAX_OPTIONS = 100
_SAMPLE = 300


def with_options(name: str, label: str, cells: Cells) -> list[RawColumn]:
    """A text column, followed by a 0/1 column for each option if it joins several in a cell."""
    separator = next((mark for mark in _SEPARATORS if _joins_with(mark, cells)), None)
    if separator is None:
        return [RawColumn.of(name, label, cells)]
    columns = [RawColumn.of(name, label, replace(cells, joined=True))]
    lists = [_split(text, separator) for text in cells.values.tolist()]
    for option, part in _options(lists, cells, separator).items():
        ticked = np.array([part in parts for parts in lists], np.int8)
        load = partial(_ticks, cells, ticked)
        columns.append(RawColumn(f"{name} [{option}]", f"{label or name} [{option}]", load))
    return columns


def _joins_with(separator: str, cells: Cells) -> bool:
    sample = [text for text in cells.values[:_SAMPLE].tolist() if not _UNANSWERED.fullmatch(text)]
    if sum(separator in text for text in sample) < 2:
        return False
    lists = [_split(text, separator) for text in cells.values[:_SAMPLE].tolist()]
    if separator == "," and not np.isnan(read_numbers(sample)[0]).any():
        return _are_pairs_of_codes(lists)
    return _are_ticks(lists, cells)


def _are_pairs_of_codes(lists: list[list[str]]) -> bool:
    """Whether "1,3", "2,3" and "1,2" are two ticks each, and not decimals.

    Ticks are listed lowest first, each second code is also given alone or first, and there are
    several of them. Decimals soon break a rule: "2,1", "3,3", "1,7" with no 7, or only ever ",5".
    """
    if not all(_CODE.fullmatch(part) for parts in lists for part in parts):
        return False
    pairs = [parts for parts in lists if len(parts) > 1]
    later = {part for parts in pairs for part in parts[1:]}
    return (
        all(int(a) < int(b) for parts in pairs for a, b in pairwise(parts))
        and len(pairs) > 2
        and len(later) > 1
        and later <= {parts[0] for parts in lists if parts}
    )


def _ticks(cells: Cells, ticked: np.ndarray) -> Cells:
    return Cells(np.array([0.0, 1.0]), cells.spread(ticked, 0))


def _split(text: str, separator: str) -> list[str]:
    return [
        part
        for part in map(str.strip, text.split(separator))
        if part and not _UNANSWERED.fullmatch(part)
    ]


def _are_ticks(lists: list[list[str]], cells: Cells) -> bool:
    """Options recur in different company, and one that comes first in one list follows in another.

    That rules out sentences, "London, UK", "Yes, definitely" and rankings of every option.
    """
    company = Counter(part for parts in lists for part in set(parts))
    weights = cells.counts[: len(lists)]
    recurring = weights @ [sum(company[part] > 1 for part in parts) for parts in lists]
    first = {parts[0] for parts in lists if parts}
    later = {part for parts in lists for part in parts[1:]}
    return bool(
        len({len(parts) for parts in lists if parts}) > 1
        and first & later
        and recurring >= 0.7 * (weights @ list(map(len, lists)))
        and sum(n > 1 for n in company.values()) <= _MAX_OPTIONS
    )


def _options(lists: list[list[str]], cells: Cells, separator: str) -> dict[str, str]:
    """Each option's wording, and its first part. What only one person wrote in is no option."""
    people: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for parts, count in zip(lists, cells.counts.tolist(), strict=True):
        people.update(dict.fromkeys(parts, count))
        pairs.update(dict.fromkeys(pairwise(parts), count))
    # An option with a comma of its own was cut into parts that never appear without each other.
    follows = {
        a: b for (a, b), n in pairs.items() if separator == "," and people[a] == people[b] == n
    }
    options, tails = {}, set(follows.values())
    for first, count in people.most_common(_MAX_OPTIONS):
        if count > 1 and first not in tails:
            parts = [first]
            while parts[-1] in follows and follows[parts[-1]] not in parts:
                parts.append(follows[parts[-1]])
            options[", ".join(parts)] = first
    return {option: options[option] for option in sorted(options, key=natural_key)}
