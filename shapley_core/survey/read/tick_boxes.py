"""Splits tick-boxes that are joined in one cell, as in "Online;By phone", into a column each."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from shapley_core.common.words import natural_key
from shapley_core.survey.cells import Cells
from shapley_core.survey.read.raw_table import RawColumn
from shapley_core.survey.scoring.numerals import read_numbers

_SEPARATORS = (";", "|", ",")
_MAX_OPTIONS = 100
_SAMPLE = 300


def option_columns(column: RawColumn) -> Iterator[RawColumn]:
    """A 0/1 column for each option that the column joins; none if it is not of that kind."""
    cells = column.load()
    sample = cells.values[:_SAMPLE].tolist()
    for separator in _SEPARATORS:
        if sum(separator in text for text in sample) < 2:
            continue
        if separator == "," and not np.isnan(read_numbers(sample)[0]).any():
            continue
        if not _are_ticks([_split(text, separator) for text in sample], cells):
            continue
        lists = [_split(text, separator) for text in cells.values.tolist()]
        for option, part in _options(lists, cells, separator).items():
            ticked = np.array([part in parts for parts in lists], np.int8)
            name, label = f"{column.name} [{option}]", f"{column.label} [{option}]"
            yield RawColumn(name, label, partial(_ticks, cells, ticked))
        return


def _ticks(cells: Cells, ticked: np.ndarray) -> Cells:
    return Cells(np.array([0.0, 1.0]), cells.spread(ticked, 0))


def _split(text: str, separator: str) -> list[str]:
    return [part for part in map(str.strip, text.split(separator)) if part]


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
        len(set(map(len, lists))) > 1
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
