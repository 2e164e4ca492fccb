"""A brand grid as one row per person and brand."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from shapley_core.common.limits import check_shape
from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import counted, distinct_names
from shapley_core.errors import ChoiceError, DataError
from shapley_core.survey.batteries import parts_of
from shapley_core.survey.cells import Mask, Rows
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.language.lexicon import means_missing, means_none
from shapley_core.survey.prepare.joining import joined
from shapley_core.survey.prepare.preparation import Stack

BRAND = "Brand"
STACKED = NoteKind("stacked", "Stacked {brands}: {people:,} people, {count}.{unseen}", "row")
_NET = re.compile(r"(?:NET|SUM)\b.*|.*\((?i:net)\)|(?i:net)(?::.*)?")
_QUESTION_NUMBER = re.compile(r"[A-Za-z]+\d+")

Sources = Mapping[str, list[Column | None]]
"""Each question's column for each brand."""


def is_no_brand(label: str) -> bool:
    """Whether a column is a grid's "None of these", "Don't know" or NET."""
    return any(
        _NET.fullmatch(part) or means_none(part) or (i and means_missing(part))
        for i, part in enumerate(parts_of(label))
    )


def stacked_columns(
    stack: Stack, headings: Mapping[str, Heading], column: Callable[[str], Column]
) -> tuple[Rows, dict[str, Heading], Callable[[str], Column], list[Note]]:
    """The person behind each stacked row, the new headings, how to build a column, and a note."""
    _check(stack)
    sources = {
        question: [None if name is None else column(name) for name in names]
        for question, names in stack.questions.items()
    }
    used = {source.name: source for row in sources.values() for source in row if source}
    n_people, n_brands = len(next(iter(used.values())).cells), len(stack.brands)
    check_shape(n_people * n_brands, len(sources), "The stacked survey")
    shown = [_shown([row[i] for row in sources.values()], n_people) for i in range(n_brands)]
    person, brand = np.nonzero(np.column_stack(shown))
    if not len(person):
        raise DataError("Nobody answered the questions in the brand grid. Check its columns.")

    new = {BRAND: Heading(BRAND, BRAND, BRAND)} | _question_headings(sources)
    own = [old for old in headings.values() if old.name not in used and not is_no_brand(old.label)]
    names = distinct_names([*new, *(old.name for old in own)])[len(new) :]
    carried = dict(zip(names, own, strict=True))
    new |= {name: replace(old, name=name) for name, old in carried.items()}

    def build(name: str) -> Column:
        if name == BRAND:
            return Column.of_groups(new[name], stack.brands, brand)
        if name in sources:
            whole = joined(new[name], sources[name], [n_people] * n_brands)
            return whole.take(brand * n_people + person)
        return replace(column(carried[name].name).take(person), heading=new[name])

    unseen = n_people * n_brands - len(person)
    note = STACKED(
        count=len(person),
        brands=counted(n_brands, "brand"),
        people=len(np.unique(person)),
        unseen=f" A brand that a person was not shown gives no row ({unseen:,} in all)."
        * (unseen > 0),
    )
    return person, new, build, [note]


def _check(stack: Stack) -> None:
    if not stack.brands or not stack.questions:
        raise ChoiceError("A brand grid needs at least one brand and one question.")
    if len(set(stack.brands)) < len(stack.brands):
        raise ChoiceError("Two brands in the grid have the same name. Rename one.")
    for question, names in stack.questions.items():
        if question == BRAND:
            raise ChoiceError(f"“{BRAND}” names the column of brands. Rename that question.")
        if len(names) != len(stack.brands) or all(name is None for name in names):
            raise ChoiceError(
                f"“{question}” needs one column, or none, for each of the grid's "
                f"{counted(len(stack.brands), 'brand')}, and at least one in all."
            )


def _shown(questions: list[Column | None], n_people: int) -> Mask:
    """Who was shown a brand: those with an answer about it.

    An empty tick-box is no evidence. Nor is the "no" to a question such as awareness, after
    which nobody was asked anything more.
    """
    asked = [question for question in questions if question]
    explicit = [q for q in asked if q.scoring.blank != 0 and q.kind != "empty"]
    if not explicit:
        return np.full(n_people, any(question.kind != "empty" for question in asked))
    answers = np.sum([q.cells.spread(~q.scoring.missing, False) for q in asked], axis=0)
    for question in explicit if len(explicit) > 1 else ():
        if question.kind == "binary" and np.all(answers[no := question.scores() == 0] == 1):
            answers[no] = 0
    return np.asarray(answers > 0)


def _question_headings(sources: Sources) -> dict[str, Heading]:
    """The largest set of questions that share a kind, and any question number, is a battery."""

    def form(row: list[Column | None]) -> object:
        first = max(filter(None, row), key=lambda source: source.kind != "empty")
        number = _QUESTION_NUMBER.match(first.name) or _QUESTION_NUMBER.match(first.label)
        return first.kind, first.scale and first.scale[1] > 7, number and number[0]

    forms = {question: form(row) for question, row in sources.items()}
    usual, size = Counter(forms.values()).most_common(1)[0]
    return {
        name: Heading(name, name, name, "Brand attributes" if own == usual and size > 1 else None)
        for name, own in forms.items()
    }
