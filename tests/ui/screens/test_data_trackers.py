"""Filters, groups, waves, grids and saved analyses on the Data screen, run without a browser."""

import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from shapley_core.analysis.spec import Segments, Spec
from shapley_core.analysis.study.saved import Saved
from shapley_core.analysis.study.study import Study
from shapley_core.survey import Range, Recode, groups_of, read_survey
from shapley_core.ui.screens.data import kept_choices
from shapley_core.ui.session.source import Source
from shapley_core.ui.session.work import Work
from tests.ui.screens.test_data import FEELINGS, MOOD, RATED, Visitor, table

BRANDS = ("Alder", "Birch", "Cedar")
TRAITS = ("Fun", "Good value", "Modern", "Sweet")


@pytest.fixture
def visitor():
    visitor = Visitor()
    visitor.upload(table())
    return visitor


class Panel(Visitor):
    """One widget on its own, over a survey."""

    def __init__(self, module, call, rows, **choices):
        self.app = AppTest.from_string(f"import shapley_core.ui.{module} as it\nit.{call}")
        self.app.default_timeout, self.tab = 60, ""
        self.app.session_state["work"] = work = Work()
        work.change(source=Source(read_survey(rows)), study=Study(analyses=(Spec(**choices),)))
        self.run()


def test_filters_combine_and_one_that_leaves_nobody_is_refused():
    panel = Panel("screens.data.filters", "show()", table())
    panel.set("selectbox", "Add a filter", "Region")
    panel.set("multiselect", "Keep", ["North"])
    panel.set("selectbox", "Add a filter", "Age")
    panel.set("number_input", "From", 25.0)
    panel.set("number_input", "To", 40.5)
    assert panel.work.spec.filters == {"Region": ("North",), "Age": Range(low=25, high=40.5)}
    assert panel.prepared.n_rows == len(table().query("Region == 'North' and 25 <= Age <= 40"))
    before = panel.work.spec
    panel.set("number_input", "From", 40.2)
    assert "No respondent is left" in panel.work.notices[-1]
    assert (panel.work.spec, panel.widget("number_input", "From").value) == (before, 25)


def test_the_bar_words_a_filter_and_is_the_way_out_of_one_that_fails():
    bar = Panel("widgets.filter_bar", "show()", table(), filters={"Region": ["East"]})
    assert bar.app.markdown[0].value == "**East** :gray[· 20 of 60 respondents]"
    bar = Panel("widgets.filter_bar", "show()", table(), filters={"Region": ["West"]})
    bar.click("Show everyone")
    assert bar.work.spec.filters == {}


def test_groups_are_merged_renamed_moved_hidden_and_split():
    panel = Panel("widgets.groups", "edit('Region')", table())

    def names():
        return groups_of(panel.prepared["Region"]).names

    panel.set("multiselect", "Groups to merge", ["East", "South"])
    panel.click("Merge")
    panel.set("text_input", "Name of East and South", "Rest")
    assert names() == ("Rest", "North")
    panel.click("arrow_downward")
    assert names() == ("North", "Rest")
    panel.set("checkbox", "Show North", False)
    assert names() == ("Rest",)
    panel.click("Split")
    assert names() == ("East", "South")


def test_a_banded_driver_keeps_its_scores_until_asked():
    panel = Panel("widgets.groups", "edit('Age')", table(), drivers=["Age"])
    panel.set("number_input", "Start of band 2", 26.0)
    assert groups_of(panel.prepared["Age"]).names[0] == "Under 26"
    assert panel.work.spec.categorical == ()
    panel.set("checkbox", "Use these groups", True)
    assert panel.work.spec.categorical == ("Age",)


def test_a_range_stretched_into_its_neighbour_pushes_it_back():
    days = pd.DataFrame({"When": pd.date_range("2026-01-01", periods=20), "n": 1})
    panel = Panel("widgets.groups", "edit('When')", days)
    panel.set("selectbox", "Cut the dates by", "ranges")
    assert groups_of(panel.prepared["When"]).counts.tolist() == [10, 10]
    panel.set("date_input", "To", date(2026, 1, 15))
    assert groups_of(panel.prepared["When"]).counts.tolist() == [15, 5]
    assert groups_of(panel.prepared["When"]).names[1] == "16 Jan 2026 to 20 Jan 2026"


def test_a_grid_edit_applies_at_once_and_choices_follow_a_new_name():
    rng = np.random.default_rng(0)
    wide = {f"Liking - {brand}": rng.integers(0, 11, 40) for brand in BRANDS}
    wide |= {f"{trait} - {brand}": rng.integers(0, 2, 40) for trait in TRAITS for brand in BRANDS}
    panel = Panel("screens.data.grid_builder", "show()", pd.DataFrame(wide))
    panel.set("multiselect", "Brands", ["Alder", "Cedar"])
    assert (panel.prepared.n_rows, panel.work.spec.controls) == (80, ("Brand",))
    chosen = panel.work.spec.with_(outcome="Liking", filters={"Brand": ["Alder"]})
    panel.work.change(study=Study(analyses=(chosen,)))
    panel.set("text_input", "Its new name", "Us")
    panel.set("selectbox", "Change a question", "Liking")
    panel.set("text_input", "Its name", "Appeal")
    assert (panel.work.spec.outcome, panel.work.spec.filters) == ("Appeal", {"Brand": ("Us",)})
    panel.set("multiselect", "Brands", ["Us", "Cedar", "Birch"])
    assert panel.work.spec.stack.questions["Fun"] == ("Fun - Alder", "Fun - Cedar", "Fun - Birch")


def test_a_later_wave_is_added_and_undone(visitor):
    visitor.open("Filter and waves")
    visitor.upload(table(), "again.csv", label="later wave")
    assert "same respondents" in visitor.app.error[0].value
    visitor.upload(table(45).drop(columns="Age"), "later.csv", label="later wave")
    assert visitor.widget("selectbox", "Column for Age").options == []
    visitor.click("Add this wave")
    waves, _ = visitor.prepared[visitor.work.spec.segments.by].groups()
    assert np.bincount(waves).tolist() == [60, 45]
    visitor.click("Remove")
    assert (visitor.work.survey.n_rows, visitor.work.spec) == (60, Spec())


def test_the_match_form_gives_the_role_and_offers_no_column_twice():
    spec = Spec(outcome="Age", drivers=RATED)
    saved = Saved.of(read_survey(table()), spec).to_bytes()
    visitor = Visitor()
    visitor.upload(table().rename(columns={RATED[0]: "Cost"}))
    visitor.upload(saved, "saved.json", label="saved analysis")
    assert any("It is a driver" in found.value for found in visitor.app.markdown)
    offered = visitor.widget("selectbox", "Column for").options
    assert "Cost" in offered
    assert not {"Age", RATED[1]} & set(offered)


def test_a_saved_sheet_that_the_workbook_lacks_leaves_no_error():
    def workbook(sheet):
        table().to_excel(
            content := io.BytesIO(), sheet_name=sheet, index=False, engine="xlsxwriter"
        )
        return content.getvalue()

    first = read_survey(io.BytesIO(workbook("March")), sheet="March")
    saved = Saved.of(first, Spec(outcome="Age", drivers=RATED))
    changed = saved.with_(columns=saved.columns | {"Gone": saved.columns["Age"].with_(label="x")})
    visitor = Visitor()
    visitor.upload(workbook("June"), "june.xlsx")
    visitor.upload(changed.to_bytes(), "saved.json", label="saved analysis")
    assert visitor.widget("button", "Run the analysis")
    assert not visitor.app.error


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
    later = table().drop(columns=["Age", MOOD[2]]).replace({"Region": {"East": "West"}})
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
