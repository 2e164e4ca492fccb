"""One visitor's work: what is kept, for how long, and from whom."""

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from shapley_core.analysis.study.study import Study
from shapley_core.errors import ChoiceError
from shapley_core.survey import Recode, read_survey
from shapley_core.ui.session import analysis, state
from shapley_core.ui.session.source import Source
from tests.trust import study as synthetic


@pytest.fixture(autouse=True)
def visitor(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})


def start_on(survey):
    state.set_source(Source(survey), Study())


def ratings(*values):
    return read_survey(pd.DataFrame({"a": values, "b": values[::-1]}))


def test_a_slot_keeps_its_latest_few_values_for_each_survey():
    calls = iter(range(10))
    start_on(ratings(1, 2, 3))
    seen = [state.memo("slot", key, calls.__next__, keep=2) for key in "xxyxzxy"]
    assert seen == [0, 0, 1, 0, 2, 0, 3]
    start_on(ratings(1, 2, 3))
    assert state.memo("slot", "x", calls.__next__) == 4


def test_prepared_follows_the_changes_and_not_the_roles():
    start_on(ratings(1, 2, 3, 4, 5))
    state.update(recodes={"a": Recode(reverse=True)})
    prepared = state.prepared()
    assert prepared["a"].scores().tolist() == [5, 4, 3, 2, 1]
    assert state.survey()["a"].scores().tolist() == [1, 2, 3, 4, 5]
    state.update(outcome="a", drivers=("b",))
    assert state.prepared() is prepared


def test_an_edit_drops_what_lost_its_meaning_in_every_analysis_and_says_so():
    start_on(ratings(1, 2, 3, 4, 5))
    state.update(outcome="a", drivers=["b"], what_if={"b": 4})
    state.set_study(state.study().added(copy=True))
    state.set_spec(state.spec().recoded("b", reverse=True))
    assert [spec.what_if for spec in state.study().analyses] == [{}, {}]
    assert [notice.startswith("Analysis 1") for notice in state.work().notices] == [True, False]


def test_undo_and_another_analysis_refit_nothing():
    start_on(read_survey(synthetic.Study(0).table))
    state.set_spec(synthetic.SPEC)
    first = analysis.result_of(state.spec())
    state.set_study(state.study().added(copy=True))
    state.work().end_step()
    state.update(drivers=synthetic.DRIVERS[1:])
    assert analysis.current().fit is not first.fit
    assert analysis.result_of(state.study().analyses[0]) is first
    state.work().undo()
    assert analysis.result_of(state.spec()) is first


def test_a_bad_setting_changes_nothing():
    state.update(outcome="a")
    with pytest.raises(ChoiceError, match="resamples"):
        state.update(outcome="b", resamples=-1)
    assert state.spec().outcome == "a"


def test_another_visitor_starts_with_nothing(monkeypatch):
    start_on(ratings(1, 2, 3))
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
