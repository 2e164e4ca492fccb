"""Building and changing a brand grid. Each function takes a Stack and returns another."""

from collections.abc import Mapping, Sequence

from shapley_core.common.words import distinct_names, nearest, tidy
from shapley_core.errors import ChoiceError
from shapley_core.survey.prepare.grids import lists
from shapley_core.survey.prepare.grids.find import find_grid, titles_of
from shapley_core.survey.prepare.grids.grid import BrandColumn, Grid, Row
from shapley_core.survey.prepare.grids.spellings import guessed, row_of
from shapley_core.survey.prepare.preparation import Stack
from shapley_core.survey.prepare.stacking import (
    BRAND,
    attributes_of,
    is_no_brand,
    routing_questions,
)
from shapley_core.survey.survey import Survey


def with_question(
    survey: Survey, stack: Stack | None, columns: Sequence[str], name: str | None = None
) -> Stack:
    """With a battery, or one single-choice column, as one more question.

    Its items go to the brands by name, or in order where none is named. With no stack yet, they
    become the brands.
    """
    names = [own for own in map(survey.resolve, columns) if not is_no_brand(survey.label(own))]
    one = lists.of_answers(survey, names[0]) if len(names) == 1 else None
    if one is None and len(names) < 2:
        raise ChoiceError(
            "A question of the grid is a battery with a column for each brand, or a single-choice "
            "question whose answers are the brands. Choose one of those."
        )
    one = one or lists.of_battery(survey, names)
    grid = Grid.of(stack) if stack else Grid(list(one.columns))
    row = row_of(grid.brands, one)
    if row or one.is_choice:
        row |= guessed(survey, grid, one, [one])
    elif len(one.columns) == len(grid.brands):
        row = dict(zip(grid.brands, map(BrandColumn, one.columns.values()), strict=True))
    if not row:
        raise ChoiceError(
            f"“{titles_of([one])[0]}” names none of the grid's brands, and has no column "
            f"for each of the {len(grid.brands)}. Choose its columns in the brands' order."
        )
    title = name or distinct_names([BRAND, *grid.questions, *titles_of([one])])[-1]
    grid.questions[title] = row
    return _routed(survey, grid)


def without_questions(stack: Stack, names: Sequence[str]) -> Stack:
    grid = Grid.of(stack)
    grid.questions = {name: row for name, row in grid.questions.items() if name not in names}
    return grid.stack()


def with_brands(survey: Survey, stack: Stack, brands: Sequence[str]) -> Stack:
    """With just these brands. A new one's columns are looked for beside those of the others."""
    grid = Grid.of(stack)
    new = [brand for brand in brands if brand not in grid.brands]
    found = find_grid(survey, [*grid.brands, *new]) if new else None
    for other in Grid.of(found).questions.values() if found else ():
        for row in grid.questions.values():
            if {cell.column for cell in other.values()} & {cell.column for cell in row.values()}:
                row.update({brand: other[brand] for brand in new if brand in other})
    grid.left_out = tuple(dict.fromkeys([*grid.left_out, *grid.brands]))
    grid.brands = list(brands)
    return grid.stack()


def with_column(stack: Stack, question: str, brand: str, column: str | None) -> Stack:
    """With one question's answers about one brand taken from this column, or from none."""
    grid = Grid.of(stack)
    row = grid.questions[_known(question, list(grid.questions), "question")]
    row.pop(_known(brand, grid.brands, "brand"), None)
    if column:
        row[brand] = BrandColumn(column)
    return grid.stack()


def with_answer(stack: Stack, question: str, brand: str, answer: str | None) -> Stack:
    """With this answer to a single-choice question standing for a brand, or with none."""
    grid = Grid.of(stack)
    row = grid.questions[_known(question, list(stack.choices), "single-choice question")]
    column = next(iter(row.values())).column
    row.pop(_known(brand, grid.brands, "brand"), None)
    if answer:
        row[brand] = BrandColumn(column, answer)
    return grid.stack()


def swapped(survey: Survey, stack: Stack) -> Stack:
    """With the attributes as the brands, and any other question that is about them."""
    old = Grid.of(stack)
    brands = attributes_of(stack, survey.__getitem__)
    rows: dict[str, Row] = {
        title: {q: BrandColumn(old.questions[q][b].column) for q in brands if b in old.questions[q]}
        for title, b in zip(distinct_names([BRAND, *old.brands])[1:], old.brands, strict=True)
    }
    grid = Grid(brands, rows)
    found, used = find_grid(survey, brands), set(grid.columns())
    more = Grid.of(found).questions if found else {}
    own = {q: row for q, row in more.items() if used.isdisjoint(c.column for c in row.values())}
    grid.questions = own | rows
    return _routed(survey, grid)


def renamed_brand(stack: Stack, old: str, new: str) -> Stack:
    grid = Grid.of(stack)
    names = {_known(old, grid.brands, "brand"): _free(new, old, grid.brands, "brand")}
    grid.brands = [names.get(brand, brand) for brand in grid.brands]
    grid.questions = {question: _rekeyed(row, names) for question, row in grid.questions.items()}
    return grid.stack()


def renamed_question(stack: Stack, old: str, new: str) -> Stack:
    grid = Grid.of(stack)
    known = list(grid.questions)
    names = {_known(old, known, "question"): _free(new, old, [BRAND, *known], "question")}
    grid.questions = {
        names.get(question, question): row for question, row in grid.questions.items()
    }
    grid.shown_by = tuple(names.get(question, question) for question in grid.shown_by)
    return grid.stack()


def with_sources_renamed(stack: Stack, names: Mapping[str, str | None]) -> Stack:
    """With its columns under the names that another file gives them. None drops a column."""
    grid = Grid.of(stack)
    for question, row in grid.questions.items():
        grid.questions[question] = {
            brand: BrandColumn(column, cell.answer, cell.guess)
            for brand, cell in row.items()
            if (column := names.get(cell.column, cell.column))
        }
    return grid.stack()


def _routed(survey: Survey, grid: Grid) -> Stack:
    grid.shown_by = routing_questions(grid.stack(), survey.__getitem__)
    return grid.stack()


def _rekeyed(row: Row, names: Mapping[str, str]) -> Row:
    return {names.get(brand, brand): cell for brand, cell in row.items()}


def _known(name: str, known: Sequence[str], what: str) -> str:
    if name not in known:
        raise ChoiceError(f"The grid has no {what} “{name}”.{nearest(name, known)}")
    return name


def _free(new: str, old: str, taken: Sequence[str], what: str) -> str:
    name = tidy(new)
    if not name or (name != old and name in taken):
        raise ChoiceError(f"Each {what} in the grid needs a name of its own. Choose another.")
    return name
