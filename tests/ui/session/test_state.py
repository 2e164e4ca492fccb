"""One visitor's work: what is kept, for how long, and from whom."""

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from shapley_core.errors import ChoiceError
from shapley_core.survey import Recode, read_survey
from shapley_core.ui.session import state


@pytest.fixture(autouse=True)
def visitor(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})


def ratings(*values):
    return read_survey(pd.DataFrame({"a": values, "b": values[::-1]}))


def test_a_slot_keeps_its_latest_few_values_for_each_survey():
    calls = iter(range(10))
    state.set_survey(ratings(1, 2, 3))
    seen = [state.memo("slot", key, calls.__next__, keep=2) for key in "xxyxzxy"]
    assert seen == [0, 0, 1, 0, 2, 0, 3]
    state.set_survey(ratings(1, 2, 3), state.spec())
    assert state.memo("slot", "x", calls.__next__) == 4


def test_prepared_follows_the_changes_and_not_the_roles():
    state.set_survey(ratings(1, 2, 3, 4, 5))
    state.update(recodes={"a": Recode(reverse=True)})
    prepared = state.prepared()
    assert prepared["a"].scores().tolist() == [5, 4, 3, 2, 1]
    assert state.survey()["a"].scores().tolist() == [1, 2, 3, 4, 5]
    state.update(outcome="a", drivers=("b",))
    assert state.prepared() is prepared


def test_a_bad_setting_changes_nothing():
    state.update(outcome="a")
    with pytest.raises(ChoiceError, match="resamples"):
        state.update(outcome="b", resamples=-1)
    assert state.spec().outcome == "a"


def test_another_visitor_starts_with_nothing(monkeypatch):
    state.set_survey(ratings(1, 2, 3))
    state.update(outcome="a")
    state.memo("slot", 1, lambda: "mine")
    monkeypatch.setattr(st, "session_state", {})
    assert (state.survey(), state.spec().outcome) == (None, None)
    assert state.memo("slot", 1, lambda: "theirs") == "theirs"


def test_a_screen_without_a_survey_says_what_to_do_and_stops():
    app = AppTest.from_string(
        "import streamlit as st\nfrom shapley_core.ui.session import state\n"
        "state.need_survey()\nst.text('results')"
    ).run()
    assert [button.label for button in app.button] == ["Choose a survey"]
    assert not app.text
