"""Range filters, filters in words, groups, bands and periods."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapley_core as sc
from shapley_core.errors import ChoiceError
from shapley_core.survey import Preparation, Range, groups_of, unhidden
from tests.survey.support import AGREE, assert_scores, from_columns, from_spss

REGIONS = ["North", "South", "East", "West", "Islands", "Overseas"]


def prepared(survey, **choices):
    """By way of JSON, as a saved analysis would be."""
    return survey.prepare(
        Preparation.model_validate_json(Preparation.build(**choices).model_dump_json())
    )


def grouped(answers, **groups):
    return groups_of(prepared(from_columns(q=answers), groups={"q": groups})["q"])


def by_row(found):
    return [found.names[code] if code >= 0 else None for code in found.codes]


def test_a_range_keeps_values_that_no_earlier_wave_had():
    spend = [94.5, 95, 120.25, None, 399, 399.5]
    kept = prepared(from_columns(Spend=spend), filters={"Spend": {"low": 95, "high": 399}})
    assert_scores(kept["Spend"], [95, 120.25, 399])


def test_a_range_of_dates_takes_in_the_whole_of_its_last_day():
    times = [
        "2026-03-01 23:59:00",
        "2026-03-02 00:00:00",
        "2026-03-09 18:30:00",
        "2026-03-10 00:01:00",
        None,
    ]
    for start in (times, pd.to_datetime(times)):
        survey = from_columns(start=start, n=[11, 22, 33, 44, 55])
        wanted = {"low": "2026-03-02", "high": date(2026, 3, 9)}
        assert_scores(prepared(survey, filters={"start": wanted})["n"], [22, 33])


def test_a_range_is_on_the_answers_and_not_on_their_top_box():
    survey = from_columns(q=range(11))
    kept = prepared(survey, recodes={"q": {"at_least": 9}}, filters={"q": {"low": 7}})
    assert_scores(kept["q"], [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("name", "wanted", "cause"),
    [
        ("n", {"low": 5, "high": 1}, "at or before its end"),
        ("n", {"from": 1}, "a low end, a high end or both"),
        ("n", {}, "one or two numbers"),
        ("n", {"low": 1, "high": "2026-01-01"}, "one or two numbers"),
        ("n", {"low": "2026-01-01"}, "does not hold dates"),
        ("area", {"low": 1}, "does not hold numbers"),
    ],
)
def test_a_range_that_cannot_apply_is_refused(name, wanted, cause):
    with pytest.raises(ChoiceError, match=cause):
        prepared(from_columns(n=[1, 2], area=REGIONS[:2]), filters={name: wanted})


@pytest.mark.parametrize(
    ("name", "wanted", "words"),
    [
        ("S2 Gender", ["Female"], "Female"),
        ("Region", ["North", "West"], "North or West"),
        ("Region", REGIONS[:5], "Region: all but Overseas"),
        ("Q9. Member?", ["Yes"], "Member? Yes"),
        ("Age", ["25-34"], "Age: 25-34"),
        ("Spend", Range(low=95, high=399), "Spend 95 to 399"),
        ("Spend", Range(low=12500), "Spend 12,500 or more"),
        ("Date", Range(high="2026-03-02"), "Date up to 2 Mar 2026"),
    ],
)
def test_a_filter_in_words(name, wanted, words):
    columns = {"S2 Gender": ["Female", "Male"] * 3, "Q9. Member?": ["Yes", "No"] * 3}
    survey = from_columns(
        **columns,
        Region=REGIONS,
        Age=["18-24", "25-34"] * 3,
        Spend=[20, 100, 250, 400, 9000, 15000],
        Date=pd.date_range("2026-03-01", periods=6),
    )
    assert prepared(survey, filters={name: wanted}).filter_words() == {name: words}


def test_merge_rename_order_and_hide():
    merge = {"Mainland": ["north", "South", "Nowhere"], "Abroad": ["Overseas"]}
    found = grouped(REGIONS, merge=merge, order=["West", "Mainland"], hide=["Islands"])
    assert found.names == ("West", "Mainland", "East", "Abroad")
    assert by_row(found) == ["Mainland", "Mainland", "East", "West", None, "Abroad"]
    with pytest.raises(ChoiceError, match="in two groups"):
        grouped(REGIONS, merge={"A": ["North"], "B": ["North"]})


def test_answers_are_merged_by_code_too(tmp_path):
    labels = {"q": dict(enumerate(REGIONS[:3], 1))}
    survey = from_spss(tmp_path, {"q": [1.0, 2.0, 3.0]}, variable_value_labels=labels)
    column = prepared(survey, groups={"q": {"merge": {"Both": [1, 3]}, "hide": [2]}})["q"]
    assert column.groups()[0].tolist() == [0, -1, 0]
    assert unhidden(column).groups()[1] == ("Both", "South")


def test_groups_leave_scores_alone_and_survive_a_filter_that_names_them():
    survey = from_columns(q=AGREE, area=REGIONS[:5])
    groups = {"q": {"merge": {"Agrees": AGREE[3:]}}, "area": {"merge": {"Rest": REGIONS[1:4]}}}
    kept = prepared(survey, groups=groups, filters={"area": ["Rest", "Islands"]})
    assert_scores(kept["q"], [2, 3, 4, 5])
    assert kept["q"].groups()[1] == ("Disagree", "Neutral", "Agrees")
    assert kept.filter_words() == {"area": "Rest or Islands"}
    assert prepared(survey, groups=groups, filters={"area": ["East"]}).n_rows == 1


def test_bands():
    ages = grouped([18, 29, 30, 44, 45, None], bands=[45, 30])
    assert by_row(ages) == [*["Under 30"] * 2, *["30 to 44"] * 2, "45 or more", None]
    assert grouped([0.5, 2.5, 30.1], bands=[1, 3]).names[1] == "1 to under 3"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.floats(1e-3, 1e6), st.booleans())
def test_an_amount_is_banded_evenly_whatever_its_units(seed, unit, skewed):
    rng = np.random.default_rng(seed)
    amounts = unit * (rng.lognormal(size=400) if skewed else rng.uniform(18, 80, 400))
    found = groups_of(from_columns(amount=amounts)["amount"])
    assert len(found.names) == 4
    assert found.counts.min() > 40
    assert np.all(np.diff(found.codes[np.argsort(amounts)]) >= 0)


def test_numbered_departments_are_not_banded():
    assert len(groups_of(from_columns(dept=[*range(101, 126)] * 4)["dept"]).names) == 25


@pytest.mark.parametrize(
    ("days", "count", "first"),
    [
        (5, 5, "5 Jan 2026"),
        (28, 4, "Week of 5 Jan 2026"),
        (170, 6, "Jan 2026"),
        (900, 10, "Q1 2026"),
        (2000, 6, "2026"),
    ],
)
def test_dates_are_cut_to_suit_their_span(days, count, first):
    found = grouped(pd.date_range("2026-01-05", periods=days))
    assert (len(found.names), found.names[0], found.in_time) == (count, first, True)


def test_fieldwork_in_bursts_is_not_split():
    bursts = [pd.date_range(start, periods=20) for start in ("2026-01-20", "2026-04-20")]
    assert grouped(bursts[0].append(bursts[1])).names == ("Q1 2026", "Q2 2026")


def test_rolling_periods_count_back_from_the_latest():
    found = grouped(pd.date_range("2025-11-01", "2026-05-31"), period="month", rolling=3)
    assert found.names == ("Nov 2025", "Dec 2025 to Feb 2026", "Mar to May 2026")
    assert found.counts.tolist() == [30, 31 + 31 + 28, 31 + 30 + 31]


def test_one_range_against_another():
    days = pd.date_range("2026-01-01", periods=10)
    ranges = {"After": {"low": "2026-01-07"}, "Before": {"high": "2026-01-03"}}
    found = grouped(days, ranges=ranges)
    assert (found.names, found.counts.tolist(), found.in_time) == (
        ("Before", "After"),
        [3, 4],
        True,
    )
    with pytest.raises(ChoiceError, match="overlap"):
        grouped(days, ranges=ranges | {"Before": {"high": "2026-01-07"}})


def test_waves_are_merged_in_time_order():
    found = grouped(["Q1 2026", "Q3 2025", "Q4 2025"], merge={"2025": ["Q4 2025", "Q3 2025"]})
    assert (found.names, found.in_time) == (("2025", "Q1 2026"), True)
    assert not grouped(REGIONS).in_time


def test_a_month_with_no_interviews_keeps_its_place_in_time():
    days = pd.to_datetime(["2026-01-15", "2026-02-15", "2026-04-15"])
    assert grouped(days, period="month").times == [0, 1, 3]


def test_a_group_that_the_column_lacks_gets_a_note():
    survey = prepared(from_columns(q=REGIONS), groups={"q": {"hide": ["Nrth", "South"]}})
    assert survey.notes == ("“q” has no “Nrth” to merge, order or hide.",)


def test_groups_in_the_model_equal_a_column_that_was_grouped_beforehand():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"area": rng.choice(REGIONS, 400), "age": rng.integers(18, 80, 400)})
    rows["y"] = rng.normal(rows["age"] / 30 + (rows["area"] == "East"))
    options = {"outcome": "y", "drivers": ["area", "age"], "categorical": ["age"], "resamples": 0}
    groups = {
        "area": {"merge": {"Rest": REGIONS[3:5]}, "hide": ["Overseas"]},
        "age": {"bands": [40]},
    }
    by_hand = rows.query("area != 'Overseas'").replace({"area": {"West": "Islands"}})
    expected = sc.analyze(by_hand.assign(age=(by_hand["age"] >= 40) * 1), **options)
    found = sc.analyze(rows, groups=groups, **options)
    assert found.table["importance"].tolist() == pytest.approx(
        expected.table["importance"].tolist()
    )
    held = sc.analyze(rows, groups=groups, controls=["area"], **options | {"drivers": ["age"]})
    assert held.n == 400
