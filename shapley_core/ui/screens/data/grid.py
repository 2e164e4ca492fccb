"""The offer to stack a brand grid, and what came of it."""

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import counted, listed
from shapley_core.survey import BRAND, Preparation, Stack, find_grid
from shapley_core.ui.screens.data.grid_changes import stacked
from shapley_core.ui.session import state
from shapley_core.ui.widgets.checked import attempt, editing
from shapley_core.ui.widgets.filter_editor import people
from shapley_core.ui.widgets.text import plain


def current() -> Stack | None:
    """The grid that is stacked, or else the one that was found."""
    survey = state.need_survey()
    return state.spec().stack or state.memo("data-grid", None, lambda: find_grid(survey))


def show() -> None:
    """Nothing, unless the survey has a grid."""
    grid, spec = current(), state.spec()
    if grid is None:
        return
    shape = (
        f"{counted(len(grid.questions), 'question')} about "
        f"{counted(len(grid.brands), 'brand')} ({plain(listed(grid.brands, 4))})"
    )
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", wrap=False, key="brand-grid"
    ):
        if spec.stack is None:
            st.markdown(
                f"**This survey has a brand grid:** {shape}. Stack it, one row for each person "
                "and brand, to find what drives the choice across all brands.",
                width="stretch",
            )
            st.button("Stack the grid", on_click=attempt, args=(stacked, grid))
            return
        survey = state.need_survey().prepare(Preparation(stack=grid))
        size = f"{people(survey):,} people, {counted(survey.n_rows, 'row')}"
        st.markdown(f"**Stacked: {size}.** {shape}.", width="stretch")
        st.toggle(
            "Hold brand constant",
            help="Big brands lead on every attribute. This compares like with like.",
            disabled=BRAND in spec.drivers,
            **editing("grid-hold-brand", BRAND in spec.controls, _held),
        )
        st.button("Unstack", on_click=lambda: state.update(stack=None))


def _held(spec: Spec, on: bool) -> Spec:
    others = [name for name in spec.controls if name != BRAND]
    return spec.with_brand_held() if on else spec.with_(controls=others)
