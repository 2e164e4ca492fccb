"""Which name in a list is which brand: by its spelling, or else as a guess to ask about."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache, partial

import numpy as np

from shapley_core.common.words import bare
from shapley_core.survey.cells import Floats
from shapley_core.survey.prepare.grids.grid import BrandColumn, Grid, Row
from shapley_core.survey.prepare.grids.lists import NameList
from shapley_core.survey.prepare.preparation import Guess
from shapley_core.survey.survey import Survey

_ASIDE = re.compile(r"\s*\([^()]*\)?$")
_SLIP, _SIMILAR = 0.8, 0.6
_SAMPLE = 5000
_WITNESSES = 12
"""How many of a brand's questions are correlated with a column that may be about it."""


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The same for "Coca-Cola" and "coca cola", but not for "Disney" and "Disney+"."""
    return bare(name.replace("+", "plus")).replace(" ", "") or name


def likeness(one: str, other: str) -> float:
    """From 0 to 1. "Alder Bakery" is like "Alder", as they share a word."""
    ours, theirs = set(bare(one).split()), set(bare(other).split())
    shared = len(ours & theirs) / max(min(len(ours), len(theirs)), 1)
    return max(SequenceMatcher(None, key(one), key(other)).ratio(), 0.8 * shared)


def _is_slip(name: str, brand: str) -> bool:
    """ "Vodaphone" for "Vodafone" and "Orange (UK)" for "Orange"; not "Plan B" for "Plan A"."""
    if key(_ASIDE.sub("", name)) == key(brand) or key(_ASIDE.sub("", brand)) == key(name):
        return True
    ours, theirs = bare(name).split(), bare(brand).split()
    differing = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    a, b = differing[0]
    close = SequenceMatcher(None, a, b).ratio() >= _SLIP
    return close and a[0] == b[0] and min(len(a), len(b)) > 5 and (a + b).isalpha()


def matched(brands: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Each brand's name in a list, where the spelling leaves no doubt."""
    keyed = {key(name): name for name in names}
    found = {b: b if b in names else keyed[key(b)] for b in brands if key(b) in keyed}
    for brand in (brand for brand in brands if brand not in found):
        slips = [n for n in names if n not in found.values() and _is_slip(n, brand)]
        if len(slips) == 1:
            found[brand] = slips[0]
    return found


def is_about(brands: Sequence[str], one: NameList) -> bool:
    """Whether a list names more than half of the brands, in one spelling or another."""
    keys = set(map(key, one.columns))
    if (exact := sum(key(brand) in keys for brand in brands)) < max(len(brands) / 4, 1):
        return False
    if exact > len(brands) / 2:
        return True
    found = matched(brands, list(one.columns))
    spare = [name for name in one.columns if name not in found.values()]
    gaps = [brand for brand in brands if brand not in found]
    similar = sum(any(likeness(brand, name) >= _SIMILAR for name in spare) for brand in gaps)
    as_many = len(found) > 1 and len(spare) == len(gaps)
    return len(found) + similar + as_many > len(brands) / 2


def row_of(brands: Sequence[str], one: NameList) -> Row:
    return {brand: _cell(one, name) for brand, name in matched(brands, list(one.columns)).items()}


def _cell(one: NameList, name: str, guess: Guess | None = None) -> BrandColumn:
    return BrandColumn(one.columns[name], name if one.is_choice else None, guess)


def guessed(survey: Survey, grid: Grid, one: NameList, lists: Sequence[NameList]) -> Row:
    """Cells for the brands that a list seems to lack, from its names that match no brand.

    A name that stands beside a brand in any of `lists` is another brand. Of the rest, each goes to
    the gap that it is most like in spelling, in its place in the list and in its answers.
    """
    names = list(one.columns)
    found = matched(grid.brands, names)
    gaps = [brand for brand in grid.brands if brand not in found]
    spare = (
        [n for n in names if n not in found.values() and any(map(str.isalpha, n))] if gaps else []
    )
    pairs = []
    for name in spare:
        beside = {key(n) for other in lists if name in other.columns for n in other.columns}
        if not (open_ := [brand for brand in gaps if key(brand) not in beside]):
            continue
        closest = _closest_in_answers(survey, grid, _cell(one, name), row_of(grid.brands, one))
        for brand in open_:
            alike, agrees = likeness(brand, name), closest == brand
            in_place = names.index(name) == grid.brands.index(brand)
            likely = agrees or (closest is None and (alike >= _SIMILAR or _same_start(brand, name)))
            if likely or alike >= _SIMILAR or len(spare) <= len(gaps):
                likely |= alike >= 0.8
                pairs.append((alike + agrees / 2 + in_place / 4, brand, name, likely))
    row: Row = {}
    for _, brand, name, likely in sorted(pairs, reverse=True):
        if brand not in row and name in spare:
            row[brand] = _cell(one, name, Guess(name=name, likely=likely))
            spare.remove(name)
    return row


def agreed(grid: Grid, lists: Mapping[str, NameList], guesses: Mapping[str, Row]) -> dict[str, Row]:
    """Each list's guesses, made to agree: a name is one brand throughout the grid.

    If "Pepsi Light" is likely to be Diet Pepsi in one list, it fills no other gap in the next, and
    Diet Pepsi's gap takes no unlikely name.
    """
    cells = [(brand, cell.guess) for row in guesses.values() for brand, cell in row.items()]
    votes = Counter((key(one.name), brand) for brand, one in cells if one and one.likely)
    usual = dict(pair for pair, _ in reversed(votes.most_common()))

    def stands(brand: str, guess: Guess | None) -> bool:
        return guess is not None and key(guess.name) not in usual and brand not in usual.values()

    rows = {}
    for title, one in lists.items():
        rows[title] = {b: cell for b, cell in guesses[title].items() if stands(b, cell.guess)}
        taken = matched(grid.brands, list(one.columns))
        for name in one.columns:
            brand = usual.get(key(name))
            if brand and brand not in taken and name not in taken.values():
                rows[title][brand] = _cell(one, name, Guess(name=name, likely=True))
    return rows


def _same_start(brand: str, name: str) -> bool:
    return key(brand)[:2] == key(name)[:2]


def _closest_in_answers(survey: Survey, grid: Grid, cell: BrandColumn, known: Row) -> str | None:
    """The brand whose other answers clearly go most with this cell's, if any does.

    They must go the way that they do for `known`, the list's other brands. Those who like Coke
    seldom buy Diet Coke: a strong link, but one that tells the two apart.
    """
    sample = cache(partial(_sample, survey))

    def link(one: BrandColumn, other: BrandColumn) -> float | None:
        ours, theirs = sample(one), sample(other)
        return None if ours is None or theirs is None else _signed_chi_squared(ours, theirs)

    @cache
    def way(question: str) -> int:
        row = grid.questions[question]
        usual = sum(link(known[brand], row[brand]) or 0 for brand in known if brand in row)
        return -1 if usual < 0 else 1

    strength = {}
    for brand in grid.brands:
        asked = [q for q, row in grid.questions.items() if brand in row and row != known]
        links = {q: link(cell, grid.questions[q][brand]) for q in asked[-_WITNESSES:]}
        tests = [way(q) * found for q, found in links.items() if found is not None]
        strength[brand] = float(np.mean(tests)) if tests else 0.0
    second, best = sorted([0.0, *strength.values()])[-2:]
    return max(strength, key=strength.__getitem__) if best > max(3, 1.5 * second) else None


def _sample(survey: Survey, cell: BrandColumn) -> Floats | None:
    column = survey[cell.column]
    if cell.answer is not None:
        return column.rows_with([cell.answer])[:_SAMPLE].astype(float)
    return None if column.scoring.scores is None else column.scores()[:_SAMPLE]


def _signed_chi_squared(a: Floats, b: Floats) -> float:
    """n r² with the sign of r. It is about ±1 for unrelated answers."""
    both = ~np.isnan(a + b)
    if both.sum() < 10 or not (np.ptp(a[both]) and np.ptp(b[both])):
        return 0.0
    r = np.corrcoef(a[both], b[both])[0, 1]
    return float(both.sum() * r * abs(r))
