"""The parts of the Data screen once there is a survey."""

import time

import streamlit as st

from shapley_core.common.words import counted
from shapley_core.survey import Survey
from shapley_core.ui.screens.data import averages, distribution, files, filters, scoring, waves
from shapley_core.ui.screens.data.edits import show_refusal
from shapley_core.ui.screens.data.notes import LONG_NAME
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

PREVIEW_ROWS = 30
PREVIEW_COLUMNS = 200
TABLE_HEIGHT = 460
PROGRESS_SECONDS = 0.5


def size(survey: Survey) -> str:
    parts = [counted(survey.n_rows, "row"), counted(len(survey.names), "column")]
    if batteries := len(survey.batteries):
        parts.append(f"{batteries:,} {'battery' if batteries == 1 else 'batteries'} of questions")
    return " · ".join(parts)


def heading() -> None:
    """The file's name and size, and the way on."""
    survey = state.need_survey()
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.subheader(plain(survey.name), anchor=False)
            st.caption(size(survey))
        if st.button(
            "Choose the outcome and drivers",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
        ):
            st.switch_page("pages/drivers.py")


def scored() -> Survey:
    """The prepared survey with every column scored, which takes a moment for a large file."""
    survey = state.prepared()
    place = st.empty()

    def score() -> None:
        due = time.monotonic() + PROGRESS_SECONDS
        for done, name in enumerate(survey.names):
            if time.monotonic() > due:
                due = time.monotonic() + PROGRESS_SECONDS
                place.progress(done / len(survey.names), "Scoring the answers")
            survey[name]
        place.empty()

    state.memo("data-scored", survey, score)
    return survey


def tabs() -> None:
    """The preview, and behind it everything that can be changed. Only the open tab is run."""
    parts = {
        "Preview": _preview,
        "Columns": _columns,
        scoring.TAB: scoring.show,
        "Filter": filters.show,
        "Average items": averages.show,
        "Later wave": waves.show,
        "How it was read": files.reread,
    }
    show_refusal()
    if not files.files().previewed:
        files.files().previewed, st.session_state["data-tab"] = True, "Preview"
    opened = st.tabs(list(parts), key="data-tab", on_change="rerun")
    for tab, show in zip(opened, parts.values(), strict=True):
        if tab.open:
            with tab:
                show()


def _preview() -> None:
    survey = state.prepared()
    table = state.memo(
        "data-preview", survey, lambda: survey.preview(PREVIEW_ROWS).iloc[:, :PREVIEW_COLUMNS]
    )
    # By position, since Streamlit reads a name such as "_index" as an instruction.
    places = [str(place) for place in range(table.shape[1])]
    headers = {
        place: st.column_config.TextColumn(
            name, help=plain(survey.label(name)), width="medium" if len(name) > LONG_NAME else None
        )
        for place, name in zip(places, table.columns, strict=True)
    }
    st.dataframe(
        table.set_axis(places, axis="columns"),
        column_config=headers,
        hide_index=True,
        height=TABLE_HEIGHT if len(table) > 12 else "content",
        placeholder="",
        # A table under the same key keeps the widths of the columns that it showed before.
        key=f"preview-{hash(survey.names)}",
    )
    shown = counted(len(table), "row")
    if len(survey.names) > PREVIEW_COLUMNS:
        shown += f" and {PREVIEW_COLUMNS} columns"
    st.caption(f"The first {shown}, as the file has them. Point at a name to see its question.")


def _columns() -> None:
    survey = state.prepared()
    with st.spinner("Counting the answers"):
        table = state.memo("data-columns", survey, lambda: distribution.overview(survey))

    def chosen() -> None:
        for row, _ in st.session_state["data-columns"].selection.cells:
            scoring.go_to(survey.names[row])

    config = st.column_config
    st.dataframe(
        table,
        column_config={
            "Name": config.TextColumn(width=90),
            "Wording": config.TextColumn(width=270),
            "Answered": config.NumberColumn(format="localized", width=80),
            "Answers": config.BarChartColumn(y_min=0, width=90),
        },
        hide_index=True,
        height=TABLE_HEIGHT if len(table) > 12 else "content",
        placeholder="",
        key="data-columns",
        on_select=chosen,
        selection_mode="single-cell",
    )
    st.caption("Click a column to see its answers and change how they are scored.")
