"""The Data screen's widgets, run without a browser."""

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from shapley_core.analysis.spec import Segments, Spec
from shapley_core.errors import ChoiceError
from shapley_core.paths import APP
from shapley_core.survey import Recode, Stack, read_survey
from shapley_core.ui.screens.data import distribution, grid, kept_choices, notes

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
        self.tab = "Preview"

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
    visitor.open("How it was read")
    visitor.widget("number_input", "Header row").set_value(500)
    visitor.click("Read again")
    assert visitor.app.error
    assert visitor.work.survey.n_rows == 60
    visitor.widget("number_input", "Header row").set_value(3)
    visitor.click("Read again")
    assert not visitor.app.error
    assert (visitor.work.survey.n_rows, visitor.work.spec.read.header_row) == (58, 3)


def test_one_order_serves_a_battery_and_can_be_undone(visitor):
    visitor.click("Put in order")
    visitor.open("Scoring")
    visitor.set("multiselect", "lowest to highest", FEELINGS)
    visitor.click("Use this order")
    for name in MOOD:
        expected = [FEELINGS.index(answer) + 1 for answer in table()[name]]
        assert visitor.prepared[name].scores().tolist() == expected
    visitor.click("Undo")
    assert visitor.work.spec == Spec()


def test_missing_reverse_top_box_and_label(visitor):
    visitor.open("Scoring")
    visitor.set("selectbox", "Column", RATED[0])
    visitor.set("toggle", "Reverse", True)
    visitor.set("toggle", "all 2 items", True)
    visitor.set("multiselect", "missing", ["99", "3"])
    visitor.set("number_input", "Top box", 4)
    visitor.set("text_input", "Label", " Cost ")
    answers = table()[RATED].replace([3, 99], np.nan)
    for name, scores in ((RATED[0], 6 - answers[RATED[0]]), (RATED[1], answers[RATED[1]])):
        expected = (scores >= 4).astype(float).where(scores.notna())
        np.testing.assert_array_equal(visitor.prepared[name].scores(), expected)
    assert [visitor.prepared[name].short_label for name in RATED] == ["Cost", "Staff"]

    visitor.click("Undo")
    assert not visitor.widget("toggle", "Reverse").value
    assert visitor.work.spec.recodes[RATED[0]] == Recode(label="Cost")


def test_filters_combine_and_one_that_leaves_nobody_is_refused(visitor):
    visitor.open("Filter")
    visitor.set("selectbox", "Filter by", "Region")
    visitor.set("multiselect", "Keep", ["North"])
    visitor.set("selectbox", "Filter by", "Age")
    visitor.set("select_slider", "Keep", (25.0, 40.0))
    assert visitor.prepared.n_rows == len(table().query("Region == 'North' and 25 <= Age <= 40"))
    before = visitor.work.spec
    visitor.set("selectbox", "Filter by", MOOD[0])
    visitor.set("multiselect", "Keep", ["Meh"])
    assert "No respondent is left" in visitor.app.error[0].value
    assert visitor.work.spec == before
    assert visitor.widget("multiselect", "Keep").value == []


def test_a_later_wave_is_added_and_undone(visitor):
    visitor.open("Later wave")
    visitor.upload(table(45).drop(columns="Age"), "later.csv", label="later wave")
    assert visitor.app.dataframe[0].value["Column"].tolist() == ["Age"]
    visitor.click("Add this wave")
    waves, _ = visitor.prepared[visitor.work.spec.segments.by].groups()
    assert np.bincount(waves).tolist() == [60, 45]
    visitor.click("Undo")
    assert (visitor.work.survey.n_rows, visitor.work.spec) == (60, Spec())


def test_a_new_file_keeps_only_the_choices_that_fit():
    spec = Spec(
        outcome="Index",
        averages={"Index": tuple(RATED)},
        drivers=("Age", *MOOD),
        themes={"Who": ("Age",), "Mood": tuple(MOOD)},
        recodes={name: Recode(order=tuple(FEELINGS)) for name in MOOD},
        filters={"Region": ("East",)},
        segments=Segments(by="Region"),
    )
    later = table().drop(columns="Age").replace({"Region": {"East": "West"}})
    later[MOOD[2]] = later[MOOD[2]].replace("Meh", "Peeved")
    old = read_survey(table())
    kept, said = kept_choices.carried(spec, old, read_survey(later))
    assert "“Age”, “Mood [Night]”" in said[1]
    assert "filter" in said[2]
    assert kept == spec.with_(
        drivers=tuple(MOOD[:2]),
        themes={"Mood": tuple(MOOD[:2])},
        recodes={name: spec.recodes[name] for name in MOOD[:2]},
        filters={},
    )
    other = read_survey(pd.DataFrame({"x": [1, 2, 3]}))
    assert kept_choices.carried(spec.with_(model="ordinal"), old, other) == (Spec(), [])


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
        bars = distribution.bars(survey[name])
        assert sum(bar.rows for bar in bars) == 400
        assert len(bars) <= distribution.MOST_PERIODS


def test_a_corrected_grid():
    brands = pd.DataFrame({"use": [True, False, True], "brand": ["Acme", "None", "Zed"]})
    rows = [
        (True, "Fun", "f1", "f2", np.nan),
        (False, "Dull", "d1", "d2", "d3"),
        (True, "Odd", None, "o2", None),
    ]
    assert grid.from_tables(brands, pd.DataFrame(rows)) == Stack(
        brands=("Acme", "Zed"), questions={"Fun": ("f1", None)}
    )
    with pytest.raises(ChoiceError, match="Two questions"):
        grid.from_tables(brands, pd.DataFrame([rows[0], rows[0]]))
