"""Build or correct a brand grid: its brands, its questions and their columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import listed, tidy
from shapley_core.survey import Column, Outline, Preparation, Stack, Survey
from shapley_core.survey.prepare.grids import edits
from shapley_core.survey.prepare.grids.grid import Grid
from shapley_core.ui.screens.data import grid
from shapley_core.ui.screens.data.grid_changes import brand_renamed, question_renamed, stacked
from shapley_core.ui.session import state
from shapley_core.ui.widgets.checked import attempt, editing
from shapley_core.ui.widgets.filter_editor import column_title
from shapley_core.ui.widgets.picker import Choice, Zone, picker
from shapley_core.ui.widgets.spec_inputs import bound, folded
from shapley_core.ui.widgets.text import plain

_ZONE = Zone(
    "question", "Add to the grid", "A battery, or a single-choice brand question", many=True
)
_TABLE_HEIGHT = 250
_REACH = 400
"""How many columns to each side of a question's own are offered for it."""


@dataclass
class Opened:
    """The brand and the question that are being changed, by their places."""

    brand: int = 0
    question: int | None = None
    dropped: bool = False
    """Whether columns have just been dragged in."""


def show() -> None:
    """Every change stacks the grid as it then stands."""
    survey, stack = state.need_survey(), grid.current()
    with st.container():
        if stack is None:
            st.caption(
                "No brand grid was found. To build one, drag in each battery that has a column for "
                "every brand. The first one names the brands."
            )
        else:
            _brands(survey, stack)
            _questions(survey, stack)
    with (panel := folded("Add questions to the grid", "grid-adding")):
        if panel.open:
            picker(survey, [_ZONE], Choice({}), key="grid-picker", on_change=partial(_add, stack))
            if state.draft(Opened).dropped:  # The zone empties, and the screen above it follows.
                state.draft(Opened).dropped = False
                st.rerun()


def _add(stack: Stack | None, choice: Choice) -> None:
    survey = state.need_survey()

    def added(spec: Spec) -> Spec:
        new = stack
        for columns in _as_questions(survey, choice.columns.get(_ZONE.key, ())):
            new = edits.with_question(survey, new, columns)
        return stacked(spec, new)

    attempt(added)
    state.draft(Opened).dropped = True


def _as_questions(survey: Survey, names: Sequence[str]) -> list[Sequence[str]]:
    """Several whole batteries are a question each. Any other selection is one question."""
    whole = [items for items in survey.batteries.values() if set(items) <= set(names)]
    return [*whole] if len(whole) > 1 and sum(map(len, whole)) == len(names) else [names]


def _brands(survey: Survey, stack: Stack) -> None:
    def choose(spec: Spec, brands: list[str]) -> Spec:
        names = list(dict.fromkeys(filter(None, map(tidy, brands))))
        return stacked(spec, edits.with_brands(survey, stack, names))

    st.multiselect(
        "Brands",
        [*stack.brands, *stack.left_out],
        accept_new_options=True,
        help="Remove a brand, or add one by typing its name as the questionnaire has it.",
        **editing("grid-brands", list(stack.brands), choose),
    )
    opened = state.draft(Opened)
    place = min(opened.brand, len(stack.brands) - 1)
    brand = stack.brands[place]
    with st.container(horizontal=True):
        with st.popover("Rename a brand"):
            choosing = bound("grid-brand", brand, lambda new: _open_brand(stack, new))
            st.selectbox("Brand", stack.brands, **choosing)
            naming = editing("grid-name", brand, lambda s, new: brand_renamed(s, stack, brand, new))
            st.text_input("Its new name", **naming)
        st.button(
            "Swap brands and attributes",
            icon=":material/swap_horiz:",
            help="For when the attributes are listed above as the brands.",
            on_click=attempt,
            args=(lambda spec: stacked(spec, edits.swapped(survey, stack)),),
        )


def _open_brand(stack: Stack, brand: str) -> None:
    state.draft(Opened).brand = stack.brands.index(brand)


def _questions(survey: Survey, stack: Stack) -> None:
    names, opened = list(stack.questions), state.draft(Opened)
    st.dataframe(
        state.memo("grid-overview", stack, lambda: _overview(survey, stack)),
        hide_index=True,
        height=_TABLE_HEIGHT if len(names) > 6 else "content",
        placeholder="",
        column_config={"Answers": st.column_config.TextColumn(width=100)},
    )
    known = opened.question is not None and opened.question < len(names)
    question = names[opened.question or 0] if known else None

    def open_(name: str | None) -> None:
        opened.question = None if name is None else names.index(name)

    st.selectbox(
        "Change a question",
        names,
        index=None,
        placeholder="Rename it, remove it, or choose its columns",
        **bound("grid-question", question, open_),
    )
    if question is not None:
        with st.container(border=True):
            _question(survey, stack, question)


def _overview(survey: Survey, stack: Stack) -> pd.DataFrame:
    whole = survey.prepare(Preparation(stack=stack))
    rows = []
    for question, row in Grid.of(stack).questions.items():
        gaps = [brand for brand in stack.brands if brand not in row]
        others = [f"{cell.guess.name} for {b}" for b, cell in row.items() if cell.guess]
        brands = f"All but {listed(gaps, 3)}" if gaps else f"All {len(row)}"
        kind = "Single choice" if question in stack.choices else whole[question].battery
        rows.append((question, kind, _answers(whole[question]), "; ".join([brands, *others])))
    return pd.DataFrame(rows, columns=["Question", "Part of", "Answers", "Brands"])


def _answers(column: Column) -> str:
    """What tells tick lists with no wording apart: 90% know a brand, and 40% consider it."""
    if column.kind == "binary" and not np.isnan(scores := column.scores()).all():
        return f"{np.nanmean(scores):.0%} yes"
    return Outline.of(column).holds().removeprefix("a ").capitalize()


def _question(survey: Survey, stack: Stack, question: str) -> None:
    def remove() -> None:
        attempt(stacked, edits.without_questions(stack, [question]))
        state.draft(Opened).question = None

    def rename(spec: Spec, new: str) -> Spec:
        return question_renamed(spec, stack, question, new)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input("Its name", **editing("grid-question-name", question, rename))
        st.button("Remove from the grid", on_click=remove)
    row = Grid.of(stack).questions[question]
    first = next(iter(row.values())).column
    is_choice = question in stack.choices
    if is_choice:
        given = [answer.label for answer in survey[first].answers()]
        titles = {name: name for name in (*given, *stack.choices[question].values())}
    else:
        place = survey.names.index(survey.resolve(first))
        near = survey.names[max(place - _REACH, 0) : place + _REACH]
        titles = {
            name: column_title(survey, name) for name in (*near, *(c.column for c in row.values()))
        }

    def choose(brand: str, spec: Spec, source: str | None) -> Spec:
        edit = edits.with_answer if is_choice else edits.with_column
        return stacked(spec, edit(stack, question, brand, source))

    sides = st.columns(2)
    for number, brand in enumerate(stack.brands):
        cell = row.get(brand)
        now = None if cell is None else cell.answer or cell.column
        sides[number % 2].selectbox(
            plain(brand),
            list(titles),
            index=None,
            format_func=titles.__getitem__,
            placeholder="Not asked",
            **editing(f"grid-source-{number}", now, partial(choose, brand)),
        )
