"""Keep only some of the respondents."""

import streamlit as st

from shapley_core.common.words import counted
from shapley_core.survey import Answer
from shapley_core.ui.screens.data.edits import (
    MOST_OPTIONS,
    answer_title,
    change,
    column_box,
    unfiltered,
)
from shapley_core.ui.session import state
from shapley_core.ui.widgets.picker import ANSWERS
from shapley_core.ui.widgets.spec_inputs import showing


def show() -> None:
    everyone, filters = unfiltered(), state.spec().filters
    st.caption("Analyse only some respondents. With several filters, they must pass every one.")
    names = [name for name in everyone.names if everyone[name].kind in (*ANSWERS, "date")]
    first = next((names.index(name) for name in filters if name in names), None)
    left, right = st.columns(2)
    with left:
        name = column_box(
            "Filter by",
            names,
            "filter-column",
            index=first,
            placeholder="Choose a column",
        )
    if name is not None:
        column = everyone[name]
        answers = {answer_title(answer): answer for answer in column.answers() if answer.count}
        with right:
            if len(answers) > MOST_OPTIONS:
                st.info(f"This column has {len(answers):,} different answers: too many to list.")
            else:
                _choose(name, answers, as_range=column.kind == "number")
    kept = state.prepared().n_rows
    st.markdown(f"**{kept:,}** of {counted(everyone.n_rows, 'row')} kept.")


def _choose(name: str, answers: dict[str, Answer], *, as_range: bool) -> None:
    wanted = state.spec().filters.get(name, ())
    kept = [title for title, a in answers.items() if a.value in wanted or a.label in wanted]

    def keep(titles: list[str]) -> None:
        filters = state.spec().filters | {name: tuple(answers[title].value for title in titles)}
        change(filters={column: values for column, values in filters.items() if values})

    scores = {title: answer.score for title, answer in answers.items() if answer.score is not None}
    if not as_range or len(scores) < 2:
        key = showing(f"filter-answers-{name}", kept)
        st.multiselect(
            "Keep those who answered",
            list(answers),
            key=key,
            placeholder="Everyone",
            on_change=lambda: keep(st.session_state[key]),
        )
        return

    def keep_range() -> None:
        low, high = st.session_state[key]
        inside = [title for title, score in scores.items() if low <= score <= high]
        keep(inside if len(inside) < len(scores) else [])

    points = sorted(set(scores.values()))
    inside = [scores[title] for title in kept if title in scores] or points
    key = showing(f"filter-range-{name}", (min(inside), max(inside)))
    st.select_slider(
        "Keep those between",
        points,
        (points[0], points[-1]),
        format_func=lambda score: f"{score:g}",
        key=key,
        on_change=keep_range,
    )
