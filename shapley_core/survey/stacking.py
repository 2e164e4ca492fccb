"""A brand grid as one row per person and brand."""

from collections.abc import Callable, Mapping

import numpy as np

from shapley_core.errors import ChoiceError, DataError
from shapley_core.survey.cells import Mask, Rows
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.joining import joined
from shapley_core.survey.limits import check_shape
from shapley_core.survey.preparation import Stack
from shapley_core.survey.words import counted

BRAND = "Brand"


def stacked_columns(
    stack: Stack, headings: Mapping[str, Heading], column: Callable[[str], Column]
) -> tuple[Rows, dict[str, Heading], Callable[[str], Column], str]:
    """The person behind each stacked row, the new headings, how to build a column, and a note."""
    _check(stack)
    sources = {
        question: [None if name is None else column(name) for name in names]
        for question, names in stack.questions.items()
    }
    used = [source for row in sources.values() for source in row if source]
    n_people, n_brands = len(used[0].cells), len(stack.brands)
    check_shape(n_people * n_brands, len(sources), "The stacked survey")
    shown = [_shown([row[i] for row in sources.values()], n_people) for i in range(n_brands)]
    person, brand = np.nonzero(np.column_stack(shown))
    if not len(person):
        raise DataError("Nobody answered the questions in the brand grid. Check its columns.")

    new = {BRAND: Heading(BRAND, BRAND, BRAND)} | _question_headings(sources)
    carried: dict[str, str] = {}
    in_grid = {source.name for source in used}
    for name in (name for name in headings if name not in in_grid):
        own = f"{name} (respondent)" if name in new else name
        carried[own] = name
        old = headings[name]
        new[own] = Heading(own, old.label if own == name else own, old.short_label, old.battery)

    def build(name: str) -> Column:
        if name == BRAND:
            return Column.of_groups(new[name], stack.brands, brand)
        if name in sources:
            whole = joined(new[name], sources[name], [n_people] * n_brands)
            return whole.take(brand * n_people + person)
        old = column(carried[name]).take(person)
        return Column(new[name], old.cells, old.scoring, old.rescore)

    note = (
        f"Stacked {counted(n_brands, 'brand')}: {len(np.unique(person)):,} people, "
        f"{counted(len(person), 'row')}."
    )
    if unseen := n_people * n_brands - len(person):
        note += f" A brand that a person was not shown gives no row ({unseen:,} in all)."
    return person, new, build, note


def _check(stack: Stack) -> None:
    if not stack.brands or not stack.questions:
        raise ChoiceError("A brand grid needs at least one brand and one question.")
    if len(set(stack.brands)) < len(stack.brands):
        raise ChoiceError("Two brands in the grid have the same name. Rename one.")
    for question, names in stack.questions.items():
        if question == BRAND:
            raise ChoiceError(f"“{BRAND}” names the column of brands. Rename that question.")
        if len(names) != len(stack.brands) or not any(names):
            raise ChoiceError(
                f"“{question}” needs one column, or none, for each of the grid's "
                f"{counted(len(stack.brands), 'brand')}, and at least one in all."
            )


def _shown(questions: list[Column | None], n_people: int) -> Mask:
    """Who was shown a brand: those with an answer about it. An empty tick-box is no evidence."""
    asked = [question for question in questions if question]
    shown = np.full(n_people, bool(asked) and all(q.scoring.blank == 0 for q in asked))
    for question in asked:
        shown |= question.cells.spread(~question.scoring.missing, False)
    return shown


def _question_headings(sources: Mapping[str, list[Column | None]]) -> dict[str, Heading]:
    """Questions that are answered in the same way, such as the tick-boxes, are one battery."""
    forms = {
        question: next((source.kind for source in row if source and source.kind != "empty"), None)
        for question, row in sources.items()
    }
    ticks = [question for question, kind in forms.items() if kind == "binary"]
    battery = set(ticks if len(ticks) > 1 else ())
    return {q: Heading(q, q, q, "Brand attributes" if q in battery else None) for q in sources}
