"""Finds a grid of questions by brands among the columns, from their wordings and names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from shapley_core.common.words import distinct_names
from shapley_core.survey.batteries import parts_of
from shapley_core.survey.prepare.preparation import Stack
from shapley_core.survey.prepare.stacking import BRAND, is_no_brand
from shapley_core.survey.survey import Survey

Template = tuple[str, ...]
"""The parts of a heading, with a gap where the brand goes."""
Slots = dict[Template, dict[str, str]]
"""For each template, the column that each filler of its gap leads to."""
Forms = Counter[tuple[bool, bool, bool]]
"""How a question's columns are answered: by tick or yes/no, on a short scale, or in text."""

_GAP = "\0"
_INDEXED = re.compile(r"([A-Za-z]+\d*[a-z]?)(?:[_.#]?[rc]?(\d+))?[_.rc]+(\d+)")
_JOINT = re.compile(r"(?<=[^\W_])[_.](?=[^\W_])")
_SPACE = re.compile(r"(?<=\w) (?=\w)")
_MIN_QUESTIONS = 3
"""An outcome and two drivers."""
_CANDIDATES = 4
_SENTENCE = 4
"""So many words that every brand shares are a question's, and no part of their names."""


@dataclass(frozen=True)
class _Grid:
    brands: list[str]
    questions: Slots

    def names(self) -> Iterator[str]:
        for columns in self.questions.values():
            yield from columns.values()


def find_grid(survey: Survey) -> Stack | None:
    """The survey's brand grid, ready for `Preparation.stack`; None if it has none."""
    if survey.person is not None:
        return None
    labels = {name: survey.label(name) for name in survey.names}
    labels = {name: label for name, label in labels.items() if not is_no_brand(label)}
    if grid := _best_worded(survey, _slots({n: parts_of(t) for n, t in labels.items()}), labels):
        return _stack(grid)
    indexed = {n: [p for p in m.groups() if p] for n in labels if (m := _INDEXED.fullmatch(n))}
    others = {name: name for name in labels if name not in indexed}
    grid = _best(survey, _numbered_grids(_slots(indexed)))
    if grid := grid or _best(survey, _grids(_slots_by_cutting(others, _JOINT))):
        return _stack(_labelled(grid, labels))
    # "Apple is fun". Ordinary statements can fall into this pattern too, so it takes an outcome.
    opening = {t: c for t, c in _slots_by_cutting(labels, _SPACE).items() if t[0] == _GAP}
    grid = _best_worded(survey, opening, labels)
    return _stack(grid) if grid and _has_outcome(_forms_of(survey, grid)) else None


def _best_worded(survey: Survey, slots: Slots, labels: Mapping[str, str]) -> _Grid | None:
    grids = map(_with_short_brands, _grids(slots))
    return _best(survey, (_with_worded_questions(grid, survey, labels) for grid in grids))


def _slots(parts: Mapping[str, Sequence[str]]) -> Slots:
    slots: Slots = {}
    for name, texts in parts.items():
        for i, text in enumerate(texts if 1 < len(texts) < 8 else ()):
            slots.setdefault((*texts[:i], _GAP, *texts[i + 1 :]), {}).setdefault(text, name)
    return slots


def _slots_by_cutting(texts: Mapping[str, str], cuts: re.Pattern[str]) -> Slots:
    """Texts such as easy_to_use_apple or "Apple is easy to use", cut once at each joint."""
    slots: Slots = {}
    for name, text in texts.items():
        for cut in islice(cuts.finditer(text), 8):
            before, after = text[: cut.start()], text[cut.end() :]
            if not after.isdigit():
                slots.setdefault((before, _GAP), {})[after] = name
                slots.setdefault((_GAP, after), {})[before] = name
    return {
        template: {text: name for text, name in columns.items() if not is_no_brand(text)}
        for template, columns in slots.items()
        if len(columns) > 1 and not is_no_brand("".join(template).strip(_GAP))
    }


def _grids(slots: Slots) -> Iterator[_Grid]:
    """A grid for each of the sets of fillers that most often recur."""
    slots = {template: columns for template, columns in slots.items() if len(columns) > 1}
    seeds = Counter(frozenset(columns) for columns in slots.values())
    likely = sorted((s for s in seeds if seeds[s] > 1), key=lambda s: -seeds[s] * len(s))
    return (_grown(seed, slots) for seed in likely[:_CANDIDATES])


def _numbered_grids(slots: Slots) -> Iterator[_Grid]:
    """Grids of names such as Q5_3_2. A battery such as Q4_2 joins if its numbers are the same."""
    for gap in (2, 1):
        for grid in _grids({t: c for t, c in slots.items() if len(t) == 3 and t[gap] == _GAP}):
            batteries = {t: c for t, c in slots.items() if len(t) == 2 and {*c} == {*grid.brands}}
            yield _Grid(grid.brands, batteries | grid.questions)


def _best(survey: Survey, grids: Iterable[_Grid]) -> _Grid | None:
    """Of the ways to read the columns as a grid, the one most like a brand grid.

    A question is answered in the same way for every brand, while the outcome and the attributes
    usually differ. That tells brands from attributes, whichever comes first in a heading.
    """
    ranked = []
    for grid in grids:
        if len(grid.questions) < _MIN_QUESTIONS:
            continue
        forms = _forms_of(survey, grid)
        uniform = all(len(form) < 2 or max(form.values()) > 0.8 * form.total() for form in forms)
        has_outcome = _has_outcome(forms)
        # The same items rated twice, as for importance and satisfaction, are not two brands.
        if uniform and (len(grid.brands) > 2 or has_outcome):
            length = sum(len(brand.split()) for brand in grid.brands) / len(grid.brands)
            last = sum(template[-1] == _GAP for template in grid.questions) / len(grid.questions)
            covered = len(list(grid.names()))
            ranked.append(((covered, has_outcome, -round(length), last), grid))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _has_outcome(forms: Sequence[Forms]) -> bool:
    """Whether some question is answered in another way than the rest."""
    return len({form.most_common(1)[0][0] for form in forms if form}) > 1


def _grown(seed: frozenset[str], slots: Slots) -> _Grid:
    """Every question about these brands, and every other brand that most of them ask about."""
    questions = {
        t: c for t, c in slots.items() if len(seed & c.keys()) > max(len(seed), len(c)) / 2
    }
    asked = Counter(brand for columns in questions.values() for brand in columns)
    brands = [brand for brand, n in asked.items() if n >= len(questions) / 2]
    used: set[str] = set()
    kept: Slots = {}
    for template, columns in questions.items():
        if own := {b: columns[b] for b in brands if b in columns and columns[b] not in used}:
            kept[template] = own
            used.update(own.values())
    return _Grid(brands, kept)


def _forms_of(survey: Survey, grid: _Grid) -> list[Forms]:
    return [_forms(survey, columns) for columns in grid.questions.values()]


def _forms(survey: Survey, columns: Mapping[str, str]) -> Forms:
    answered = (survey[name] for name in columns.values() if survey[name].kind != "empty")
    return Counter(
        (c.kind == "binary", bool(c.scale and c.scale[1] <= 7), c.scoring.scores is None)
        for c in answered
    )


def _with_short_brands(grid: _Grid) -> _Grid:
    """Where a whole question names the brand, as "How do you rate Apple?" does, only the brand."""
    split = [re.findall(r"\w+|\W", brand) for brand in grid.brands]
    start = _in_common(split)
    end = _in_common([pieces[start:][::-1] for pieces in split])
    brands = ["".join(pieces[start : len(pieces) - end]).strip() for pieces in split]
    shared = "".join([*split[0][:start], *split[0][len(split[0]) - end :]]) if split else ""
    if len(shared.split()) < _SENTENCE or len(set(brands) - {""}) < len(brands):
        return grid
    short = dict(zip(grid.brands, brands, strict=True))
    questions = {t: {short[b]: name for b, name in c.items()} for t, c in grid.questions.items()}
    return _Grid(brands, questions)


def _in_common(lists: list[list[str]]) -> int:
    """How many pieces all the lists start with."""
    return len(list(takewhile(lambda pieces: len(set(pieces)) == 1, zip(*lists, strict=False))))


def _with_worded_questions(grid: _Grid, survey: Survey, labels: Mapping[str, str]) -> _Grid:
    """Adds questions that name the brand in a sentence, or have only the brand as their label."""
    brands = sorted(grid.brands, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, brands))})(?!\w)")
    used = set(grid.names())
    slots: Slots = {}
    for name, label in labels.items():
        if name not in used and len(found := set(pattern.findall(label))) == 1:
            brand = found.pop()
            wording = survey.headings[name].battery if label == brand else None
            slots.setdefault((wording or pattern.sub("…", label),), {})[brand] = name
    more = {template: c for template, c in slots.items() if len(c) > len(grid.brands) / 2}
    return _Grid(grid.brands, more | grid.questions)


def _labelled(grid: _Grid, labels: Mapping[str, str]) -> _Grid:
    """A grid found by its names, with brands and questions called what their labels share."""

    def shared(names: Sequence[str], unless: Sequence[str] = ()) -> list[str]:
        wordings = [labels[name].split() if labels[name] != name else [] for name in names]
        return [w for w in wordings[0] if w not in unless and all(w in other for other in wordings)]

    everywhere = shared(list(grid.names()))
    brands = []
    for brand in grid.brands:
        columns = [c[brand] for c in grid.questions.values() if brand in c]
        words = " ".join(shared(columns, everywhere))
        brands.append(words or (f"{BRAND} {brand}" if brand.isdigit() else brand))
    renamed = dict(zip(grid.brands, distinct_names(brands), strict=True))
    titles = distinct_names(
        " ".join(shared(list(columns.values()), everywhere)).strip(" -–:")
        or "_".join(part for part in template if part != _GAP)
        for template, columns in grid.questions.items()
    )
    questions: Slots = {
        (title,): {renamed[brand]: name for brand, name in columns.items()}
        for title, columns in zip(titles, grid.questions.values(), strict=True)
    }
    return _Grid(list(renamed.values()), questions)


def _stack(grid: _Grid) -> Stack:
    """Each question is called by its own words, without a stem that it shares with others."""
    texts = [[part for part in template if part != _GAP] for template in grid.questions]
    uses = Counter(part for parts in texts for part in set(parts))
    titles = [" - ".join([part for part in parts if uses[part] == 1] or parts) for parts in texts]
    columns = [tuple(map(sources.get, grid.brands)) for sources in grid.questions.values()]
    names = distinct_names([BRAND, *titles])[1:]
    return Stack(brands=tuple(grid.brands), questions=dict(zip(names, columns, strict=True)))
