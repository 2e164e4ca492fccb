"""Load a saved analysis onto the survey in use, and match the columns that have changed."""

from dataclasses import dataclass, field

import streamlit as st

from shapley_core.analysis.study.fit_to_survey import Fitting
from shapley_core.analysis.study.saved import MAX_BYTES, Saved
from shapley_core.errors import ShapleyError
from shapley_core.survey import ReadOptions
from shapley_core.ui.screens.data import files, match_form
from shapley_core.ui.screens.data.kept_choices import check
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain


@dataclass
class Loading:
    """A saved analysis that waits for its columns to be matched."""

    saved: Saved | None = None
    matches: dict[str, str | None] = field(default_factory=dict)
    refusal: str = ""


def upload() -> None:
    if file := files.uploaded("Load a saved analysis", "saved-file", max_bytes=MAX_BYTES):
        state.drop_draft(Loading)
        try:
            saved = Saved.read(file.content)
        except ShapleyError as error:
            state.draft(Loading).refusal = str(error)
        else:
            _read_as_saved(saved.spec.read)
            state.draft(Loading).saved = saved
        st.rerun()


def _read_as_saved(options: ReadOptions) -> None:
    """A saved sheet, header row or encoding that does not suit this file is passed over."""
    source = state.need_source()
    if source.file is None or source.earlier or options in (ReadOptions(), source.survey.read):
        return
    if options.sheet is None or options.sheet in source.survey.sheets:
        files.open_file(source.file, options)
    files.files().failed = None


def match() -> None:
    """Where everything fits, go straight to the results. Otherwise say what changed, and ask."""
    loading = state.draft(Loading)
    if loading.refusal:
        st.error(plain(loading.refusal))
        loading.refusal = ""
    if (saved := loading.saved) is None:
        return
    survey = state.need_survey()
    fitting = state.memo("fitting", saved, lambda: saved.fitting(survey), keep=1)
    if (fitting.changes or fitting.notes) and not _ask(saved, fitting, loading.matches):
        st.stop()
    try:
        study = saved.applied_study(survey, match_form.settled(fitting.changes, loading.matches))
        for spec in study.analyses:  # A filter that finds nobody can be changed at the results.
            check(spec.with_(filters={}), survey)
    except ShapleyError as error:
        loading.refusal, loading.saved = str(error), saved if fitting.changes else None
        st.rerun()
    state.drop_draft(Loading)
    state.set_study(study)
    st.switch_page("pages/drivers.py")


def _ask(saved: Saved, fitting: Fitting, matches: dict[str, str | None]) -> bool:
    with st.container(border=True, key="match-columns"):
        st.subheader("This file differs from the one that the analysis was saved on", anchor=False)
        for note in fitting.notes:
            st.write(plain(note))
        survey = state.need_survey()
        match_form.show(
            fitting.changes, saved.columns, survey, saved.study, matches, "Leave it out"
        )
        with st.container(horizontal=True):
            run = st.button("Run the analysis", type="primary")
            st.button("Cancel", on_click=state.drop_draft, args=(Loading,))
    return run
