"""The parts of the Data screen once there is a survey."""

from dataclasses import dataclass
from importlib import resources

import streamlit as st

from shapley_core.common import progress
from shapley_core.common.words import counted
from shapley_core.survey import Survey
from shapley_core.ui.screens.data import (
    averages,
    files,
    filters,
    grid_builder,
    questionnaire,
    waves,
)
from shapley_core.ui.screens.data.edits import show_refusal
from shapley_core.ui.screens.data.notes import LONG_NAME
from shapley_core.ui.session import state
from shapley_core.ui.session.waiting import working
from shapley_core.ui.widgets import suggestion
from shapley_core.ui.widgets.text import plain

PREVIEW_ROWS = 30
PREVIEW_COLUMNS = 200
TABLE_HEIGHT = 360
_STYLE = f"<style>{(resources.files(__package__) / 'data.css').read_text('utf-8')}</style>"


@dataclass
class Visit:
    """A new survey opens on its questions, whichever tab was open for the one before."""

    is_first: bool = True


def size(survey: Survey) -> str:
    parts = [counted(survey.n_rows, "row"), counted(len(survey.names), "column")]
    if batteries := len(survey.batteries):
        parts.append(f"{batteries:,} {'battery' if batteries == 1 else 'batteries'} of questions")
    return " · ".join(parts)


def heading() -> None:
    """The file's name and size, and the way on."""
    survey = state.need_survey()
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(plain(survey.name), anchor=False, width="content")
        st.caption(size(survey), width="content")
    with st.container():
        suggestion.show(or_link=True)


def scored() -> Survey:
    """The prepared survey with every column scored, which takes a moment for a large file."""
    survey = state.prepared()

    def score() -> None:
        with working("Scoring the answers"):
            for done, name in enumerate(survey.names):
                progress.report(done / len(survey.names))
                survey[name]

    state.memo("data-scored", survey, score)
    return survey


def tabs() -> None:
    """The questions, and behind them everything else that can be changed. Only one tab is run."""
    parts = {
        "Questions": questionnaire.show,
        "Filter and waves": _respondents,
        "Grids and averages": _combinations,
        "File": _file,
    }
    refusal = st.empty()
    if (visit := state.draft(Visit)).is_first:
        visit.is_first, st.session_state["data-tab"] = False, "Questions"
    opened = st.tabs(list(parts), key="data-tab", on_change="rerun")
    for tab, show in zip(opened, parts.values(), strict=True):
        if tab.open:
            with tab:
                show()
    # Last, since an open question's editor shows its own refusal beside its controls.
    show_refusal(refusal)


def _respondents() -> None:
    st.markdown("**Filter**")
    filters.show()
    st.markdown("**Add a later wave**")
    waves.show()


def _combinations() -> None:
    st.markdown("**Brand grid**")
    grid_builder.show()
    st.markdown("**Average items**")
    averages.show()


def _file() -> None:
    _preview()
    st.markdown("**How it was read**")
    files.reread()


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
