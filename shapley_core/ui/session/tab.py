"""Bring a tab's work back after a reload, which gives it a new Streamlit session.

The tab keeps a random token in its own storage, never in its address, and shows it to the new
session. The work stays in memory for as long as the old session does, and no longer.
"""

import gc
import secrets
import threading
from dataclasses import dataclass, field
from importlib.resources import files
from weakref import WeakValueDictionary

import streamlit as st

from shapley_core.ui.server import streamlit_internals
from shapley_core.ui.session import state
from shapley_core.ui.session.work import Work

_SCRIPT = (files(__package__) / "tab.js").read_text("utf-8")
_KEY = "tab-token"
_COLLECT_SECONDS = 2


@dataclass(eq=False)
class _Tab:
    work: Work
    user: dict[str, object] = field(default_factory=lambda: dict(st.user.to_dict()))
    """Who is signed in, where a proxy says so."""
    session: str | None = field(default_factory=streamlit_internals.session_id)
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)


@dataclass
class Lost:
    """A draft, so that it is said until another survey is open."""

    survey: bool = False


_tabs: WeakValueDictionary[str, _Tab] = WeakValueDictionary()


def resume() -> None:
    """Take over the work that this tab had before, if it asks, and tell it its token."""
    if "tab" not in st.session_state:
        st.session_state["tab"] = new = _Tab(state.work())
        _tabs[new.token] = new
    claim = st.session_state.get(_KEY, {}).get("claim") or {}
    token = str(claim.get("token", ""))
    if token and token != st.session_state.get("tab-claimed"):
        earlier = _tabs.get(token)
        if earlier is None or earlier.user != st.user.to_dict():
            state.draft(Lost).survey = bool(claim.get("holdsSurvey"))
        elif claim.get("left") or not streamlit_internals.is_connected(earlier.session):
            _take_over(earlier)
        st.session_state["tab-claimed"] = token
    st.components.v2.component("tab", js=_SCRIPT)(
        key=_KEY,
        data={
            "token": st.session_state["tab"].token,
            "holdsSurvey": state.source() is not None,
            "answered": token,
        },
        height=0,
        on_claim_change=lambda: None,
    )


def _take_over(tab: _Tab) -> None:
    st.session_state["tab"] = tab
    state.go_on_with(tab.work)
    before, tab.session = tab.session, streamlit_internals.session_id()
    if before and before != tab.session:
        streamlit_internals.end_if_disconnected(before)


def close_survey() -> None:
    """Forget the survey, every choice and step, and whatever was typed into a widget."""
    state.work().clear()
    kept = {key: st.session_state.get(key) for key in ("work", "tab", "tab-claimed")}
    streamlit_internals.empty_session_state()
    st.session_state.update(kept)
    # Not now: this run still refers to the survey.
    collector = threading.Timer(_COLLECT_SECONDS, gc.collect)
    collector.daemon = True
    collector.start()
