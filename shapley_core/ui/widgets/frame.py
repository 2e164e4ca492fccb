"""What every screen has around it: undo, redo, closing the survey, and passing messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files

import streamlit as st

from shapley_core.ui import pages
from shapley_core.ui.session import state, tab
from shapley_core.ui.session.step_words import difference
from shapley_core.ui.session.work import Work
from shapley_core.ui.widgets import analyses
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.text import plain

_KEYS = (files(__package__) / "undo_keys.js").read_text("utf-8")


@contextmanager
def around_screen() -> Iterator[None]:
    with st.container(key="unseen"):
        tab.resume()
        st.components.v2.component("undo_keys", js=_KEYS)(key="undo-keys", height=0)
    work = state.work()
    drawn = _in_bar(work)
    try:
        with st.container(key="app-bar", horizontal=True, vertical_alignment="center", gap=None):
            _bar(work)
        with st.container(key="warnings"):
            _say_if_lost()
            _offer_way_back(work)
        _show_notices(work)
        with shown_here("screen"):
            yield
        if _in_bar(work) != drawn:
            st.rerun()
        _show_notices(work)
    finally:
        work.end_step()


def _in_bar(work: Work) -> object:
    """All that the bar shows. A screen can change it after the bar is drawn, as a drop does."""
    return work.now.source, work.now.study.names, bool(work.past), bool(work.future)


def _bar(work: Work) -> None:
    if work.now.source is None and not work.future:
        return
    if work.now.source:
        analyses.switcher()
    for name, keys, steps, go in (
        ("Undo", "Ctrl+Z", work.past, work.undo),
        ("Redo", "Ctrl+Y", work.future, work.redo),
    ):
        st.button(
            name,
            key=name.lower(),
            icon=f":material/{name.lower()}:",
            type="tertiary",
            help=f"{name} ({keys})",
            disabled=not steps,
            on_click=_travel,
            args=(work, go, f"{name}ne"),
        )
    with st.popover("Close", icon=":material/close:", type="tertiary", key="close"):
        st.write(
            "This takes the survey and your choices out of memory, and cannot be undone. "
            "To keep the choices, first save the analysis on the Export screen."
        )
        if st.button("Close the survey", type="primary"):
            tab.close_survey()
            st.switch_page(pages.script("data"))


def _travel(work: Work, go: Callable[[], None], done: str) -> None:
    before = work.now
    go()
    if work.now is not before:
        state.notify(f"{done}: a change to {difference(before, work.now)}.")


def _say_if_lost() -> None:
    if state.draft(tab.Lost).survey:
        st.warning(
            "**Your earlier work is gone.** It was held in memory only, and the app was restarted "
            "or this tab was away too long. Open the survey again; a saved analysis brings your "
            "choices back.",
            icon=":material/history:",
        )


def _offer_way_back(work: Work) -> None:
    """After a file that none of the choices fit, such as a codebook picked by mistake."""
    left, new = work.left_behind(), work.survey
    if left is None or left.source is None or new is None:
        return
    old = plain(left.source.survey.name)
    with st.container(key="way-back", horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**None of your choices fit {plain(new.name)}.** If it is the wrong file, nothing is "
            "lost: go back, or open the right one and they will carry over.",
            width="stretch",
        )
        st.button(f"Go back to {old}", on_click=work.undo_to, args=(left,))


def _show_notices(work: Work) -> None:
    while work.notices:
        st.toast(plain(work.notices[0]))
        del work.notices[0]
