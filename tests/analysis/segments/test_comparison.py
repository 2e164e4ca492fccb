import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import shapley_core as sc
from benchmarks import synthetic, validation
from benchmarks.synthetic import names
from shapley_core.analysis.uncertainty import false_discovery
from shapley_core.report.story.segments.importance import SegmentStory
from tests import brute_force


def survey(**sizes):
    table = synthetic.ratings(np.random.default_rng(0), sum(sizes.values()), 4)
    return table.assign(team=np.repeat(list(sizes), list(sizes.values())))


def compare(table, by="team", **options):
    return sc.compare(table, by=by, outcome="y", drivers=names(4), resamples=100, **options)


def test_each_segment_has_the_shares_of_its_own_rows():
    table = survey(North=150, South=120, West=90).assign(w=np.linspace(0.5, 2, 360))
    found = compare(table, weight="w").table
    for team, rows in table.groupby("team"):
        expected = brute_force.shapley(rows, "y", names(4), "w")
        assert found.loc[team, "share"].tolist() == pytest.approx(100 * expected / expected.sum())


def test_every_segment_takes_the_method_of_the_whole():
    table = survey(North=200, South=200)
    table.loc[:159, "x1"] = np.nan
    table.loc[390:, "x1"] = np.nan
    assert [(g.base.missing, g.base.n) for g in compare(table).groups] == [("em", 200)] * 2


def test_a_small_group_borrows_the_overall_shares_and_keeps_its_own_scores():
    table = survey(North=150, South=120, Tiny=12)
    comparison = compare(table)
    tiny = comparison.table.loc["Tiny"]
    assert tiny["share"].tolist() == comparison.overall.table["share"].tolist()
    assert not tiny["modelled"].any()
    assert tiny["p_value"].isna().all()
    assert tiny.at["x1", "performance"] == pytest.approx((table["x1"][-12:].mean() - 1) / 0.09)
    assert compare(table, min_to_model=12).table["modelled"].all()


def test_a_tiny_group_is_hidden_and_cannot_be_had_by_subtraction():
    table = survey(North=150, South=120, West=60, Board=3)
    comparison = compare(table)
    assert "Board" not in comparison.table.index.get_level_values("segment")
    assert comparison.scores("mean").isna().all().to_dict() == {
        "North": False,
        "South": False,
        "West": True,
    }
    assert compare(table, min_to_show=3).scores("mean").notna().all().all()


def test_dates_are_cut_into_periods_and_tested_against_the_one_before():
    table = survey(all=540).assign(when=pd.date_range("2025-10-01", periods=540, freq="8h"))
    by_quarter, by_month = (
        compare(table, "when", period=cut).table for cut in ("quarter", "month")
    )
    assert list(by_quarter.index.unique("segment")) == ["Q4 2025", "Q1 2026"]
    assert list(by_month.index.unique("segment"))[2:4] == ["Dec 2025", "Jan 2026"]
    assert by_month.loc["Oct 2025", "p_value"].isna().all()
    change = by_month.loc["Jan 2026", "share"] - by_month.loc["Dec 2025", "share"]
    assert by_month.loc["Jan 2026", "difference"].tolist() == pytest.approx(change.tolist())


def test_false_discovery_matches_statsmodels():
    p_values = np.random.default_rng(1).random(40) ** 3
    found = false_discovery(np.append(p_values, np.nan))
    assert found[:-1] == pytest.approx(multipletests(p_values, method="fdr_bh")[1])
    assert np.isnan(found[-1])


@pytest.mark.parametrize("design", ["60, 100, 300 and 1,500", "Stacked, 60, 100 and 240 people"])
def test_identical_groups_seldom_differ(design):
    assert validation.false_alarms(*validation.ALIKE[design], 50) <= 0.1


def test_a_real_change_between_waves_is_found():
    before, after, found = validation.power(30)
    assert (before, after) == pytest.approx((13, 33), abs=2)
    assert found >= 0.9


@pytest.mark.parametrize(
    "waves",
    [
        ["Q3 2025", "Q4 2025", "Q1 2026"],
        ["Dec 25", "Jan 26", "Feb 26"],
        ["Spring 2025", "Autumn 2025", "Spring 2026"],
        ["Wave 9", "Wave 10", "Wave 11"],
        ["2025 H2", "2026 H1", "2026 H2"],
        ["2025-11", "2025-12", "2026-01"],
        ["11/2025", "12/2025", "1/2026"],
        ["3Q25", "4Q25", "1Q26"],
        ["4. Quartal 2025", "1. Quartal 2026", "2. Quartal 2026"],
    ],
)
def test_waves_in_words_come_in_the_order_of_time(waves):
    comparison = compare(survey(**dict.fromkeys(reversed(waves), 60)))
    assert comparison.waves
    assert [group.name for group in comparison.groups] == waves


@pytest.mark.parametrize(
    ("in_file", "waves"),
    [
        ("Q4 Q1", "Q4 Q1"),
        ("Q2 Q1", "Q1 Q2"),
        ("Q3 Q4 Q1 Q2", "Q3 Q4 Q1 Q2"),
        ("December January", "December January"),
        ("April February March", "February March April"),
        ("11 12 1", "11 12 1"),
        ("January December", None),
    ],
)
def test_waves_with_no_year_may_cross_new_year(in_file, waves):
    table = survey(**dict.fromkeys(in_file.split(), 60)).rename(columns={"team": "Month"})
    found = compare(table, "Month")
    assert (" ".join(group.name for group in found.groups) if found.waves else None) == waves


def test_months_asked_for_as_waves_keep_the_calendars_order_in_shuffled_rows():
    table = survey(All=400).assign(Month=np.resize([6, 1, 12, 3], 400))
    groups = compare(table, "Month", waves=True).groups
    assert [group.name for group in groups] == ["1", "3", "6", "12"]


def test_the_footnote_says_who_is_in_no_group():
    table = survey(North=150, South=140, Refused=60)
    footnote = SegmentStory(compare(table)).table().footnote
    assert "In no group: people with “Refused” or no answer for “team”." in footnote
    assert "In no group" not in SegmentStory(compare(table[:290])).table().footnote


def test_the_alphabet_never_orders_waves():
    table = survey(Launch=60, Dip=60, Boom=60).rename(columns={"team": "Period"})
    assert not compare(table, "Period").waves
    forced = compare(table, "Period", waves=True)
    assert [group.name for group in forced.groups] == ["Launch", "Dip", "Boom"]


def test_one_persons_answer_to_an_item_cannot_be_had_by_subtraction():
    table = survey(North=150, South=140, Board=3, Legal=3)
    table.loc[291:, "x1"] = np.nan
    scores = compare(table, missing="em").scores("mean")
    assert scores["South"].isna().tolist() == [True, False, False, False]
    assert scores["North"].notna().all()


@pytest.mark.parametrize("no_answer", [None, "Prefer not to say"])
@pytest.mark.parametrize(("people", "withheld"), [(1, ["South"]), (5, [])])
def test_people_in_no_group_cannot_be_had_by_subtraction(no_answer, people, withheld):
    table = survey(North=150, South=140)
    table.loc[: people - 1, "team"] = no_answer
    scores = compare(table).scores("mean")
    assert list(scores.columns[scores.isna().all()]) == withheld


def test_a_segments_own_advice_follows_its_own_clear_direction():
    table = survey(North=900, South=300)
    table.loc[900:, "x1"] = 11 - table["x1"]
    found = compare(table)
    ends = [found.priorities(group, "mean").at["x1", "direction"] for group in found.groups]
    assert ends == [1, -1]
    side_by_side = 100 * (table["x1"][900:].mean() - 1) / 9
    assert found.scores("mean").at["x1", "South"] == pytest.approx(side_by_side)


def test_a_wave_too_small_to_model_is_passed_over_and_the_footnote_says_so():
    table = survey(Q1=400, Q2=20, Q3=400)
    table.loc[420:, "y"] += 3 * table["x4"]
    assert "the last wave with shares of its own" in SegmentStory(compare(table)).table().footnote


@pytest.mark.parametrize("missing", ["listwise", "em"])
def test_a_wave_that_skipped_a_question_is_named(missing):
    table = survey(North=150, South=140, West=100)
    table.loc[290:, "x4"] = np.nan
    [note] = compare(table, missing=missing).notes
    assert "West" in note
    assert "“x4”" in note


def test_a_driver_or_a_tiny_filter_is_refused():
    table = survey(North=150, South=140, Board=4)
    with pytest.raises(sc.ShapleyError, match="“x1” is a driver"):
        compare(table, "x1")
    with pytest.raises(sc.ShapleyError, match="fewer than 5 people"):
        sc.analyze(table, outcome="y", drivers=["x1"], filters={"team": ["Board"]})
