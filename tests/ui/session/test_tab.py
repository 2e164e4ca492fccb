"""Who may take over a tab's work."""

from types import SimpleNamespace

import pytest
import streamlit as st

from shapley_core.ui.session import state, tab


@pytest.fixture
def arrive(monkeypatch):
    def arrive(user, token=""):
        claim = {"claim": {"token": token, "holdsSurvey": True}}
        monkeypatch.setattr(st, "session_state", {"tab-token": claim})
        monkeypatch.setattr(st, "user", SimpleNamespace(to_dict=lambda: {"name": user}))
        tab.resume()
        return st.session_state

    return arrive


def test_only_the_same_person_with_the_token_gets_the_work(arrive):
    first = arrive("ann")
    state.update(outcome="a")
    token = first["tab"].token
    for user, shown, outcome in (("bob", token, None), ("ann", "other", None), ("ann", token, "a")):
        arrive(user, shown)
        assert state.spec().outcome == outcome
        assert state.draft(tab.Lost).survey == (outcome is None)
