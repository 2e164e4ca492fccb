"""A later wave from a second file: what changed, which columns match, and adding it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from shapley_core.analysis.spec import Segments
from shapley_core.common.words import counted
from shapley_core.errors import ShapleyError
from shapley_core.survey import ReadOptions, Survey, add_wave, match_columns, outline
from shapley_core.ui.screens.data.files import File, files, read_options, sampled, uploaded
from shapley_core.ui.screens.data.kept_choices import check, pruned
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain


def show() -> None:
    survey = state.need_survey()
    draft: dict[str, Any] = state.memo("data-wave", None, dict)
    file = uploaded("Add a later wave of the same survey, to see what moved", "wave-file")
    if (first := files().current) and first.is_sample:
        file = file or sampled("wave-sample")
    if file:
        draft.update(file=file, options=ReadOptions())
        st.rerun()
    if not draft:
        return
    options, later = draft["options"], None
    try:
        later = _read(draft["file"], options)
        _offer(survey, later)
    except ShapleyError as error:
        st.error(plain(str(error)))
    with st.expander("Read this file another way"):
        if chosen := read_options("wave-read", options, later.sheets if later else ()):
            draft["options"] = chosen
            st.rerun()


def _read(file: File, options: ReadOptions) -> Survey:
    return state.memo("data-wave-read", (file, options), lambda: file.read(options))


def _offer(survey: Survey, later: Survey) -> None:
    names = [name for name in survey.names if name != survey.wave_column]
    with st.spinner("Matching the columns"):
        changed = state.memo(
            "data-wave-changes", later, lambda: match_columns(outline(survey, names), later)
        )
    same = len(names) - len(changed)
    top = st.container(horizontal=True, vertical_alignment="center")
    top.markdown(
        f"**{plain(later.name)}** has {counted(later.n_rows, 'row')}. "
        f"{same:,} of {counted(len(names), 'column')} are unchanged.",
        width="stretch",
    )
    matches: dict[str, str | None] = {}
    if changed:
        st.caption("Double-click a cell in the middle column to match a column, or to clear it.")
        taken = set(names) - {match.name for match in changed}
        table = st.data_editor(
            pd.DataFrame(
                [(match.name, match.found, match.sentence) for match in changed],
                columns=["Column", "In the later file", "What changed"],
            ),
            column_config={
                "Column": st.column_config.TextColumn(width=130),
                "What changed": st.column_config.TextColumn(width=560),
                "In the later file": st.column_config.SelectboxColumn(
                    options=[name for name in later.names if name not in taken], width=150
                ),
            },
            disabled=["Column", "What changed"],
            hide_index=True,
            row_height=66,
            placeholder="No match",
            key=f"wave-matches-{id(later)}",
        )
        for match, cell in zip(changed, table["In the later file"], strict=True):
            found = cell if isinstance(cell, str) and cell else None
            if found != match.found:
                matches[match.name] = found
    if top.button("Add this wave", type="primary"):
        _add(survey, later, matches)
        if state.spec().outcome and state.spec().drivers:
            st.switch_page("pages/compare.py")
        st.rerun()


def _add(survey: Survey, later: Survey, matches: Mapping[str, str | None]) -> None:
    held, both = files(), add_wave(survey, later, matches=matches)
    spec = pruned(state.spec(), both)
    check(spec, both)
    if both.wave_column:
        spec = spec.with_(segments=Segments(by=both.wave_column))
    state.set_survey(both, spec)
    held.before_waves.append((survey, later.name))


def remove_last() -> None:
    """Go back to the survey as it was before the last wave was added."""
    if added := files().before_waves:
        survey, _ = added.pop()
        state.set_survey(survey, pruned(state.spec(), survey))
