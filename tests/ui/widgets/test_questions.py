"""A question is settled with one click, and users' text in it stays text."""

from streamlit.testing.v1 import AppTest


def asking():
    import pandas as pd
    import streamlit as st

    from shapley_core import read_survey
    from shapley_core.analysis.study.study import Study
    from shapley_core.common.questions import Option, Question
    from shapley_core.ui.session import state
    from shapley_core.ui.session.source import Source
    from shapley_core.ui.widgets import questions

    def about(name):
        options = (
            Option("Treat 6 as missing", {"recodes": {name: {"missing": [6]}}}),
            Option("Keep 6", {"recodes": {name: {"missing": []}}}),
        )
        return Question("code", (name,), "Is 6 an answer?", options, "", (("<img src=x>", 1200),))

    if state.survey() is None:
        survey = read_survey(pd.DataFrame({"a": [1, 2, 6], "b": [2, 6, 1]}))
        state.set_source(Source(survey), Study())
    if still_open := [about(name) for name in "ab" if name not in state.spec().recodes]:
        questions.show(still_open)
    st.text({name: recode.missing for name, recode in state.spec().recodes.items()})


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()


def test_each_question_takes_one_click():
    app = AppTest.from_function(asking, default_timeout=60).run()
    shown = "".join(element.proto.body for element in app.get("html"))
    assert "&lt;img src=x&gt; <b>1,200</b>" in shown
    click(app, "Keep 6")
    click(app, "Treat 6 as missing")
    assert not app.button
    assert app.text[0].value == "{'a': (), 'b': (6.0,)}"


def test_all_proposals_take_one_click():
    app = AppTest.from_function(asking, default_timeout=60).run()
    click(app, "Accept the proposals")
    assert app.text[0].value == "{'a': (6.0,), 'b': (6.0,)}"
