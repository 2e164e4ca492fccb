"""A later wave from a second file: what changed, which columns match, and adding it."""

from dataclasses import dataclass, field

import streamlit as st

from shapley_core.analysis.spec import Segments
from shapley_core.analysis.study.study import Study
from shapley_core.common.words import counted
from shapley_core.errors import ShapleyError
from shapley_core.survey import Match, ReadOptions, Survey, add_wave
from shapley_core.survey.prepare import repeats, waves
from shapley_core.ui.screens.data import match_form
from shapley_core.ui.screens.data.files import read_options, sampled, uploaded
from shapley_core.ui.screens.data.kept_choices import check, pruned
from shapley_core.ui.session import state
from shapley_core.ui.session.source import File
from shapley_core.ui.widgets.text import plain

_WARNINGS = (repeats.REPEATED, repeats.SAME_ANSWERS, waves.UNCODED)


@dataclass
class Later:
    """A wave's file that has been chosen and not yet added."""

    file: File | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    matches: dict[str, str | None] = field(default_factory=dict)


def show() -> None:
    source = state.need_source()
    file = uploaded("Add a later wave of the same survey, to see what moved", "wave-file")
    if source.file and source.file.is_sample:
        file = file or sampled("wave-sample")
    if file:
        state.drop_draft(Later)
        state.draft(Later).file = file
        st.rerun()
    draft, later = state.draft(Later), None
    if (chosen := draft.file) is None:
        return
    try:
        key = (chosen, draft.options)
        later = state.memo("wave-read", key, lambda: chosen.read(draft.options), keep=1)
        _offer(source.survey, later, draft.matches)
    except ShapleyError as error:
        st.error(plain(str(error)))
    with st.container(horizontal=True):
        with st.expander("Read this file another way"):
            if options := read_options("wave-read", draft.options, later.sheets if later else ()):
                draft.options, draft.matches = options, {}
                st.rerun()
        st.button("Cancel", type="tertiary", on_click=state.drop_draft, args=(Later,))


def _offer(survey: Survey, later: Survey, matches: dict[str, str | None]) -> None:
    names = [name for name in survey.names if name != survey.wave_column]
    with st.spinner("Matching the columns"):
        changed: tuple[Match, ...] = state.memo(
            "wave-changes", later, lambda: waves.changes_in(survey, later), keep=1
        )
    top = st.container(horizontal=True, vertical_alignment="center")
    warnings = st.container()
    top.markdown(
        f"**{plain(later.name)}** has {counted(later.n_rows, 'row')}. "
        f"{len(names) - len(changed):,} of {counted(len(names), 'column')} are unchanged.",
        width="stretch",
    )
    match_form.show(changed, names, later, state.study(), matches, "Not in this wave")
    both = state.memo(
        "wave-added",
        (later, dict(matches)),
        lambda: add_wave(survey, later, matches=matches),
        keep=1,
    )
    for note in both.log[len(survey.log) :]:
        if note.kind in _WARNINGS:
            warnings.warning(plain(str(note)))
    if top.button("Add this wave", type="primary"):
        _add(both, later.name)
        if state.spec().outcome and state.spec().drivers:
            st.switch_page("pages/compare.py")
        st.rerun()


def _add(both: Survey, file_name: str) -> None:
    study = _for(both)
    for spec in study.analyses:
        check(spec, both)
    assert both.wave_column
    study = study.with_spec(study.spec.with_(segments=Segments(by=both.wave_column)))
    state.set_source(state.need_source().with_wave(both, file_name), study)


def _for(survey: Survey) -> Study:
    study = state.study()
    return study.with_(analyses=[pruned(spec, survey) for spec in study.analyses])


def remove_last() -> None:
    """Go back to the survey as it was before the last wave was added."""
    if earlier := state.need_source().earlier:
        state.set_source(earlier, _for(earlier.survey))
