"""Load a saved analysis onto the survey in use, and match the columns that have changed."""

import streamlit as st

from shapley_core.analysis.study.saved import MAX_BYTES, Fitting, Saved
from shapley_core.errors import ShapleyError
from shapley_core.ui.screens.data import files
from shapley_core.ui.screens.data.edits import column_box
from shapley_core.ui.screens.data.kept_choices import check
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

_PENDING, _REFUSAL = "saved-analysis", "saved-refusal"
_MOST_LISTED = 60


def upload() -> None:
    if file := files.uploaded("Load a saved analysis", "saved-file", max_bytes=MAX_BYTES):
        try:
            saved = Saved.read(file.content)
            current = files.files()
            if current.current and not current.before_waves and any(dict(saved.spec.read).values()):
                files.open_file(current.current, saved.spec.read)
            st.session_state[_PENDING] = saved
        except ShapleyError as error:
            st.session_state[_REFUSAL] = str(error)
        st.rerun()


def match() -> None:
    """Where everything fits, go straight to the results. Otherwise say what changed, and ask."""
    if refusal := st.session_state.pop(_REFUSAL, None):
        st.error(plain(refusal))
    saved: Saved | None = st.session_state.get(_PENDING)
    if saved is None:
        return
    survey = state.need_survey()
    fitting = state.memo("fitting", saved, lambda: saved.fitting(survey))
    matches = _ask(fitting) if fitting.changes or fitting.notes else {}
    if matches is None:
        st.stop()
    try:
        spec = saved.applied(survey, matches)
        check(spec, survey)
    except ShapleyError as error:
        st.session_state[_REFUSAL] = str(error)
        if not fitting.changes:
            del st.session_state[_PENDING]
        st.rerun()
    del st.session_state[_PENDING]
    state.set_spec(spec)
    st.switch_page("pages/drivers.py")


def _ask(fitting: Fitting) -> dict[str, str | None] | None:
    survey = state.need_survey()
    names = list(survey.names)
    changes = sorted(fitting.changes, key=lambda change: change not in fitting.undecided)
    matches = {change.name: change.found for change in changes}
    with st.form("match-columns"):
        st.subheader("This file differs from the one that the analysis was saved on", anchor=False)
        for note in fitting.notes:
            st.write(plain(note))
        for change in changes[:_MOST_LISTED]:
            words, box = st.columns([3, 2], vertical_alignment="center")
            words.write(plain(change.sentence))
            with box:
                matches[change.name] = (
                    column_box(
                        plain(f"Column for {change.name}"),
                        names,
                        f"match-{change.name}",
                        index=None,
                        placeholder=f"Use {change.found}" if change.found else "Leave it out",
                        label_visibility="collapsed",
                    )
                    or change.found
                )
        if len(changes) > _MOST_LISTED:
            st.write(f"{len(changes) - _MOST_LISTED:,} more columns have changed or are missing.")
        with st.container(horizontal=True):
            apply = st.form_submit_button("Run the analysis", type="primary")
            if st.form_submit_button("Cancel"):
                del st.session_state[_PENDING]
                st.rerun()
    return matches if apply else None
