"""Filters, waves and grids on the Data screen, run without a browser."""

import numpy as np
import pandas as pd
import pytest

from shapley_core.analysis.spec import Segments, Spec
from shapley_core.errors import ChoiceError
from shapley_core.survey import Recode, Stack, read_survey
from shapley_core.ui.screens.data import grid, kept_choices
from tests.ui.screens.test_data import FEELINGS, MOOD, RATED, Visitor, table


@pytest.fixture
def visitor():
    visitor = Visitor()
    visitor.upload(table())
    return visitor


def test_filters_combine_and_one_that_leaves_nobody_is_refused(visitor):
    visitor.open("Filter and waves")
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
    visitor.open("Filter and waves")
    visitor.upload(table(45).drop(columns="Age"), "later.csv", label="later wave")
    assert visitor.app.dataframe[0].value["Column"].tolist() == ["Age"]
    visitor.click("Add this wave")
    waves, _ = visitor.prepared[visitor.work.spec.segments.by].groups()
    assert np.bincount(waves).tolist() == [60, 45]
    visitor.click("Remove")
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
