"""The Data screen's widgets, run without a browser."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.study import Study
from shapley_core.paths import APP
from shapley_core.survey import read_survey
from shapley_core.ui.screens.data import distribution, notes
from shapley_core.ui.widgets.text import plain

FEELINGS = ["Glum", "Meh", "Chuffed"]
MOOD = [f"Mood [{when}]" for when in ("Morning", "Noon", "Night")]
RATED = [f"Rate us [{item}]" for item in ("Price", "Staff")]


def table(rows=60):
    turn = np.arange(rows)
    columns = {"Region": np.array(["North", "South", "East"])[turn % 3], "Age": 20 + turn % 41}
    columns |= {name: np.array(FEELINGS)[turn // (i + 1) % 3] for i, name in enumerate(MOOD)}
    columns |= {name: np.where(turn % 20, (turn + i) % 5 + 1, 99) for i, name in enumerate(RATED)}
    return pd.DataFrame(columns)


class Visitor:
    def __init__(self):
        self.app = AppTest.from_file(APP / "pages" / "data.py", default_timeout=60).run()
        self.tab = "Questions"

    def run(self):
        self.app.session_state["data-tab"] = self.tab
        self.app.run()
        assert not self.app.exception

    def widget(self, kind, label):
        return next(found for found in getattr(self.app, kind) if label in found.label)

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        self.run()

    def click(self, label):
        self.set("button", label, True)

    def open(self, tab):
        self.tab = tab
        self.run()

    def edit(self, name):
        self.app.button(key=f"edit-entry-{hash(name)}").click()
        self.run()

    @property
    def entries(self):
        """Each entry of the questionnaire as its lines of text."""
        bodies = [found.proto.body for found in self.app.get("html")]
        return [
            [
                html.unescape(re.sub("<.*?>", "", line)).strip()
                for line in re.findall("<p.*?</p>", body)
            ]
            for body in bodies
            if body.startswith('<div class="entry">')
        ]

    def upload(self, content, name="survey.csv", label=""):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False).encode()
        self.set("file_uploader", label, (name, content, "text/csv"))

    @property
    def work(self):
        return self.app.session_state["work"]

    @property
    def prepared(self):
        return self.work.survey.prepare(self.work.spec)


@pytest.fixture
def visitor():
    visitor = Visitor()
    visitor.upload(table())
    return visitor


def test_a_failed_upload_keeps_the_work(visitor):
    before = visitor.work
    visitor.upload(b"", "nothing.csv", "another file")
    assert "nothing.csv" in visitor.app.error[0].value
    assert visitor.work is before
    visitor.click("Dismiss")
    assert not visitor.app.error


def test_a_file_can_be_read_another_way_also_after_a_refusal(visitor):
    visitor.open("File")
    visitor.widget("number_input", "Header row").set_value(500)
    visitor.click("Read again")
    assert visitor.app.error
    assert visitor.work.survey.n_rows == 60
    visitor.widget("number_input", "Header row").set_value(3)
    visitor.click("Read again")
    assert not visitor.app.error
    assert (visitor.work.survey.n_rows, visitor.work.spec.read.header_row) == (58, 3)


def test_one_order_serves_a_battery_and_can_be_undone(visitor):
    visitor.edit(MOOD[0])
    visitor.set("multiselect", "lowest to highest", FEELINGS)
    visitor.click("Use this order")
    for name in MOOD:
        expected = [FEELINGS.index(answer) + 1 for answer in table()[name]]
        assert visitor.prepared[name].scores().tolist() == expected
    visitor.click("Remove")
    assert visitor.work.spec == Spec()


def test_missing_reverse_top_box_and_label(visitor):
    visitor.edit(RATED[0])
    visitor.set("multiselect", "missing", ["99", "3"])
    visitor.set("number_input", "Top box", 4)
    visitor.set("selectbox", "Items to change", RATED[0])
    visitor.set("toggle", "Reverse", True)
    visitor.set("text_input", "Label", " Cost ")
    answers = table()[RATED].replace([3, 99], np.nan)
    for name, scores in ((RATED[0], 6 - answers[RATED[0]]), (RATED[1], answers[RATED[1]])):
        expected = (scores >= 4).astype(float).where(scores.notna())
        np.testing.assert_array_equal(visitor.prepared[name].scores(), expected)
    assert "2 items: Cost · Staff" in (line for lines in visitor.entries for line in lines)

    visitor.click("Remove")
    assert not visitor.widget("toggle", "Reverse").value
    assert visitor.work.spec.labels == {RATED[0]: "Cost"}


def test_the_screen_opens_on_the_questions_with_ratings_first(visitor):
    described = {lines[0]: lines[1:] for lines in visitor.entries}
    assert list(described).index("Rate us") < list(described).index("Region")
    assert described["Rate us"] == [
        "2 items: Price · Staff",
        "Scored 1 to 5",
        "6 answers of 99 treated as missing",
        "Base 57",
    ]
    assert described["Region"] == ["Categories, not scored: “East”, “North”, “South”", "Base 60"]
    assert described["Age"] == ["Numbers from 20 to 60", "Base 60"]


def test_a_worded_scale_shows_its_ends_and_follows_a_reversal():
    visitor = Visitor()
    visitor.upload(pd.DataFrame({"Service": ["Poor", "Fair", "Good", "Excellent"] * 9, "n": 1}))
    assert visitor.entries[0][1] == "Scored 1 “Poor” to 4 “Excellent”"
    visitor.edit("Service")
    visitor.set("toggle", "Reverse", True)
    assert visitor.entries[0][1] == "Scored 1 “Excellent” to 4 “Poor”"


def test_a_long_questionnaire_is_paged_and_searched():
    visitor = Visitor()
    names = [f"{'Own' if i == 44 else 'Other'} question {i} here" for i in range(45)]
    visitor.upload(pd.DataFrame({name: np.arange(40) * 1.5 + i for i, name in enumerate(names)}))
    assert len(visitor.entries) == 20
    visitor.click("Show more")
    assert len(visitor.entries) == 45
    visitor.set("text_input", "Find a question", "QUESTION own")
    assert [lines[0] for lines in visitor.entries] == [names[44]]


def test_a_top_box_beyond_the_scale_is_refused_in_place(visitor):
    visitor.edit(RATED[0])
    visitor.set("number_input", "Top box", 9)
    assert "1 to 5" in visitor.app.error[0].value
    assert visitor.work.spec.recodes == {}
    assert visitor.widget("number_input", "Top box").value is None


def test_a_battery_of_unknown_words_is_asked_about_first_and_settled_in_one_click():
    words = np.array(["Glum", "Iffy", "Meh", "Perky", "Chuffed"])
    rng = np.random.default_rng(0)
    felt = rng.normal(size=(400, 1)) + rng.normal(scale=0.5, size=(400, 3))
    points = np.digitize(felt, [-1.2, -0.4, 0.4, 1.2])
    visitor = Visitor()
    visitor.upload(pd.DataFrame(words[points], columns=MOOD))
    visitor.click(plain(" < ".join(words)))
    for name, expected in zip(MOOD, points.T + 1, strict=True):
        assert visitor.prepared[name].scores().tolist() == expected.tolist()
    assert visitor.entries[0][2] == "Scored 1 “Glum” to 5 “Chuffed”"
    assert not [found for found in visitor.app.markdown if "quick question" in found.value]


def test_an_average_of_different_scales_is_questioned_where_it_was_made():
    visitor = Visitor()
    visitor.upload(pd.DataFrame({"Staff": np.arange(55) % 5 + 1, "Overall": np.arange(55) % 11}))
    visitor.work.change(study=Study(analyses=(Spec(averages={"Both": ("Staff", "Overall")}),)))
    visitor.open("Grids and averages")
    assert [found for found in visitor.app.markdown if "1 quick question on your" in found.value]


def test_notes_that_say_the_same_are_summed():
    codes = np.tile([1, 2, 3, 4, 5, 2, 3, 4, 3, 99], 6)
    survey = read_survey(pd.DataFrame({f"Q{i}": np.roll(codes, i) for i in range(300)}))
    lines = notes.summary(survey[name] for name in survey.names)
    assert lines == ["Q0 and 299 more: 1,800 answers of 99 treated as missing"]


def test_every_row_is_in_exactly_one_bar():
    frame = table(400).assign(
        When=pd.date_range("2024-01-01", periods=400),
        Said=[f"Comment number {i} about the service" for i in range(400)],
        Spend=np.where(np.arange(400) % 7, np.linspace(0, 1e5, 400), np.nan),
    )
    survey = read_survey(frame)
    for name in survey.names:
        bars = distribution.tallies([survey[name]])
        assert sum(bar.rows for bar in bars) == 400
        assert len(bars) <= distribution.MOST_PERIODS
