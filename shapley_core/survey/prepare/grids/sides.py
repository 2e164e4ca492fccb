"""Which reading of the columns is a brand grid, and which side of it holds the brands."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mean

import numpy as np

from shapley_core.survey import language
from shapley_core.survey.column import Column
from shapley_core.survey.prepare.grids.attributes import names_outcome
from shapley_core.survey.prepare.grids.lists import GAP, NameList
from shapley_core.survey.prepare.grids.spellings import matched
from shapley_core.survey.prepare.names import is_number
from shapley_core.survey.prepare.stacking import BRAND
from shapley_core.survey.prepare.time_order import moment
from shapley_core.survey.survey import Survey

_MIN_QUESTIONS = 3
"""An outcome and two drivers."""
_CODE = re.compile(r"[A-Za-z]{0,3}\d+\w*|\w")
_DIGITS, _YEAR = re.compile(r"\d+"), re.compile(r"20\d\d")
_LONGEST_BRAND = 4
"""In words, on average. Longer names are statements."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """Names that may be the brands, and the lists that are about them."""

    brands: list[str]
    lists: list[NameList]

    @property
    def is_block(self) -> bool:
        return len(self.brands) > 1 and len(self.lists) > 1

    @cached_property
    def columns(self) -> set[str]:
        """Every column of the lists, whichever name it is about."""
        return {column for one in self.lists for column in one.columns.values()}

    @cached_property
    def rows(self) -> list[list[str]]:
        """Each list's columns about these brands."""
        return [
            [one.columns[name] for name in matched(self.brands, list(one.columns)).values()]
            for one in self.lists
        ]


@dataclass(frozen=True)
class _Judged:
    candidate: Candidate
    cells: frozenset[str]
    odd: float
    """The part of the cells that are answered in another way than the rest of their question."""
    has_outcome: bool


def best_of(
    survey: Survey, candidates: Sequence[Candidate], needs_outcome: bool
) -> Candidate | None:
    """The largest block of columns that is like a brand grid, read the likelier way round."""
    judged = [found for one in candidates if (found := _judged(survey, one, needs_outcome))]
    if not judged:
        return None
    largest = max(judged, key=lambda one: _largest_battery(one.candidate))
    rivals = [one for one in judged if len(one.cells & largest.cells) > len(largest.cells) / 3]
    shared = frozenset.intersection(*(one.cells for one in rivals))
    least_odd = min(one.odd for one in rivals)
    return max(rivals, key=lambda one: _brand_likeness(one, shared, least_odd)).candidate


def _largest_battery(candidate: Candidate) -> int:
    """The cells of the lists that name the brands and no one else."""
    rows = zip(candidate.lists, candidate.rows, strict=True)
    return sum(len(row) for one, row in rows if len(one.columns) <= len(candidate.brands) + 1)


def _form(column: Column) -> tuple[str, bool]:
    """How a column is answered, and whether on a short scale."""
    if column.scoring.scores is None:
        return "text", False
    if column.kind == "binary":
        return "tick", False
    return "number", bool(column.scale and column.scale[1] <= 7)


def _judged(survey: Survey, candidate: Candidate, needs_outcome: bool) -> _Judged | None:
    """None for what is no brand grid. A question is answered in the same way for every brand."""
    brands = candidate.brands
    if not (_may_be_brands(candidate) and _may_be_questions(candidate)):
        return None
    columns = [[survey[name] for name in row] for row in candidate.rows]
    forms = [[_form(column) for column in row if column.kind != "empty"] for row in columns]
    usual = [Counter(row).most_common(1)[0][0] for row in forms if row]
    scored = [form for form in usual if form[0] != "text"]
    if len(scored) < _MIN_QUESTIONS or not _has_battery(candidate, columns):
        return None
    kinds = [Counter(kind for kind, _ in row) for row in forms if row]
    odd = sum(row.total() - max(row.values()) for row in kinds) / sum(map(len, forms))
    has_outcome = len(set(scored)) > 1 or any(_names_outcome(one) for one in candidate.lists)
    # The same items rated twice, as for importance and satisfaction, are not two brands.
    if odd > 0.15 or (not has_outcome and (needs_outcome or len(brands) < 3)):
        return None
    cells = frozenset(name for row in candidate.rows for name in row)
    return _Judged(candidate, cells, odd, has_outcome)


def _has_battery(candidate: Candidate, columns: Sequence[Sequence[Column]]) -> bool:
    """Whether two questions are on one scale, as attributes are. A timer's seconds are on none."""
    scales = [Counter(_points(c) for c in row if c.scoring.scores is not None) for row in columns]
    usual = [own.most_common(1)[0][0] for own in scales if own]
    if not any(map(_names_outcome, candidate.lists)):
        usual = [scale for scale in usual if scale]
    return len(set(usual)) < len(usual)


def _points(column: Column) -> tuple[float, float] | None:
    """The scale of a column whose answers are whole numbers."""
    return None if np.any(column.value_scores() % 1 > 0) else column.scale


def _may_be_brands(candidate: Candidate) -> bool:
    """Not statements, nor waves ("Before", "2024"), nor a pair of measures ("Satisfaction")."""
    brands = candidate.brands
    if mean(len(brand.split()) for brand in brands) > _LONGEST_BRAND:
        return False
    if all(moment(brand) or _YEAR.fullmatch(brand) for brand in brands):
        return False
    if len(brands) < 3 and any(language.is_only("outcome", brand) for brand in brands):
        return False
    stems = {_DIGITS.sub("", brand).strip() for brand in brands} - {BRAND}
    if len(stems) != 1 and sum(bool(_CODE.fullmatch(brand)) for brand in brands) <= len(brands) / 2:
        return True
    # Products may go by codes, as in "Liking - A". So may any battery's items, as in HOME[A1].
    complete = all(len(one.columns) == len(brands) for one in candidate.lists)
    return complete and any(map(_names_outcome, candidate.lists))


def _may_be_questions(candidate: Candidate) -> bool:
    """Not a page timer's repeated "Timing", nor "Child 1" to "Child 3", nor the SQ1 in AGE[SQ1]."""
    worded = {
        tuple(part if is_number(part) else _DIGITS.sub("", part) for part in one.frame)
        for one in candidate.lists
        if one.frame[0] != GAP or not _CODE.fullmatch(one.frame[-1])
    }
    # People rate the importance of attributes, so a few such lists are about attributes.
    weighs = any(map(_asks_importance, candidate.lists))
    return len(worded) >= _MIN_QUESTIONS + 2 * weighs


def _asks_importance(one: NameList) -> bool:
    return any(language.says("importance", part) for part in one.wording)


def _names_outcome(one: NameList) -> bool:
    return any(map(names_outcome, one.wording[-1:]))


def _brand_likeness(one: _Judged, shared: frozenset[str], least_odd: float) -> tuple[float, ...]:
    """What tells brands from attributes, the strongest sign first."""
    brands, lists = one.candidate.brands, one.candidate.lists
    elsewhere = sum(shared.isdisjoint(row) for row in one.candidate.rows)
    signs = (
        2 * min(elsewhere, 3)  # Tick lists and outcomes name the brands, and not the attributes.
        + 3 * (one.odd <= least_odd + 0.02)
        + one.has_outcome
        - 2 * any(map(names_outcome, brands))
        - 2 * any(map(_asks_importance, lists))
    )
    words = mean(len(brand.split()) for brand in brands)
    last = mean(each.frame[-1] == GAP for each in lists)
    return signs, -round(words), last, len(one.cells)
