"""A brand grid: offered when one is found, open to correction, and stacked or unstacked."""

import numpy as np
import pandas as pd
import streamlit as st

from shapley_core.common.words import counted, quoted
from shapley_core.errors import ChoiceError
from shapley_core.survey import Stack, Survey, find_grid
from shapley_core.ui.screens.data.edits import change
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

TABLE_HEIGHT = 280


def show() -> None:
    """Nothing, unless the survey has a grid."""
    survey, stack = state.need_survey(), state.spec().stack
    grid = stack or state.memo("data-grid", None, lambda: find_grid(survey))
    if grid is None:
        return
    with st.container(border=True, key="brand-grid"):
        top = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        with st.expander("Check or correct the match", type="compact"):
            try:
                corrected = _correct(survey, grid)
            except ChoiceError as error:
                corrected = None
                top.error(plain(str(error)))
        if corrected is None:
            return
        shape = (
            f"{counted(len(corrected.questions), 'question')} about "
            f"{counted(len(corrected.brands), 'brand')} ({plain(quoted(corrected.brands, 3))})"
        )
        if stack is None:
            words = (
                f"**This survey has a brand grid:** {shape}. Stack it, one row for each person "
                "and brand, to find what drives the choice across all brands."
            )
        else:
            stacked = survey.prepare(state.spec().with_(recodes={}, averages={}, filters={}))
            assert stacked.person is not None
            people = len(np.unique(stacked.person))
            words = f"**Stacked: {people:,} people, {counted(stacked.n_rows, 'row')}.** {shape}."
        top.markdown(words, width="stretch")
        if corrected != stack:
            label = "Stack again" if stack else "Stack the grid"
            top.button(label, type="primary", on_click=_stack, args=(corrected,))
        if stack:
            top.button("Unstack", on_click=_unstack)


def _unstack() -> None:
    change(stack=None)


def _stack(stack: Stack) -> None:
    """A change to the scoring that was made for every brand's column passes to their question."""
    recodes = dict(state.spec().recodes)
    for question, names in stack.questions.items():
        own = {recodes.get(name) for name in names if name}
        if len(own) == 1 and (shared := own.pop()):
            recodes.setdefault(question, shared)
    change(stack=stack, recodes=recodes)


def _correct(survey: Survey, grid: Stack) -> Stack:
    """Two editable tables, of brands and of the column for each question and brand."""
    key = f"grid-{id(survey)}-{hash(grid.model_dump_json())}"
    st.caption("Untick what does not belong, rename it, or double-click a cell to pick a column.")
    left, right = st.columns([1, 4])
    use = st.column_config.CheckboxColumn("Use", default=True, width=60)
    brands = left.data_editor(
        pd.DataFrame({"use": True, "brand": grid.brands}),
        column_config={"use": use, "brand": st.column_config.TextColumn("Brand", required=True)},
        hide_index=True,
        height=TABLE_HEIGHT,
        key=f"{key}-brands",
    )
    places = [str(place) for place in range(len(grid.brands))]
    table = pd.DataFrame(
        [(True, question, *names) for question, names in grid.questions.items()],
        columns=["use", "question", *places],
    )
    sources = {
        place: st.column_config.SelectboxColumn(brand, options=survey.names)
        for place, brand in zip(places, grid.brands, strict=True)
    }
    question = st.column_config.TextColumn("Question", required=True, width="medium")
    questions = right.data_editor(
        table,
        column_config={"use": use, "question": question, **sources},
        hide_index=True,
        num_rows="add",
        height=TABLE_HEIGHT,
        key=f"{key}-questions",
    )
    return from_tables(brands, questions)


def from_tables(brands: pd.DataFrame, questions: pd.DataFrame) -> Stack:
    """The grid that the edited tables describe. A question with no column left is dropped."""
    kept = np.flatnonzero(brands["use"])
    sources: dict[str, tuple[str | None, ...]] = {}
    for use, question, *names in questions.itertuples(index=False):
        row = tuple(names[i] if isinstance(names[i], str) and names[i] else None for i in kept)
        if use and isinstance(question, str) and any(row):
            if question in sources:
                raise ChoiceError(f"Two questions in the grid are named “{question}”. Rename one.")
            sources[question] = row
    return Stack.build(brands=tuple(brands["brand"].iloc[kept]), questions=sources)
