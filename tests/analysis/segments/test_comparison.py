import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import shapley_core as sc
from benchmarks import synthetic, validation
from benchmarks.synthetic import names
from shapley_core.analysis.segments.likely import likely_columns
from shapley_core.analysis.uncertainty import false_discovery
from tests import brute_force
from tests.analysis.segments.surveys import compare, survey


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
    assert [
        (fit.base.missing, fit.base.n) for fit in compare(table, routed={"x1": False}).fits
    ] == [("em", 200)] * 2


def test_a_small_group_borrows_the_overall_shares_and_keeps_its_own_scores():
    table = survey(North=150, South=120, Tiny=12)
    comparison = compare(table)
    tiny = comparison.table.loc["Tiny"]
    assert tiny["share"].tolist() == comparison.overall.table["share"].tolist()
    assert not tiny["modelled"].any()
    assert tiny["p_value"].isna().all()
    assert tiny.at["x1", "performance"] == pytest.approx((table["x1"][-12:].mean() - 1) / 0.09)
    assert compare(table, min_to_model=12).table["modelled"].all()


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


def test_the_alphabet_never_orders_waves():
    table = survey(Launch=60, Dip=60, Boom=60).rename(columns={"team": "Period"})
    assert not compare(table, "Period").waves
    forced = compare(table, "Period", waves=True)
    assert [group.name for group in forced.groups] == ["Launch", "Dip", "Boom"]


def test_a_driver_or_a_tiny_filter_is_refused():
    table = survey(North=150, South=140, Board=4)
    with pytest.raises(sc.ShapleyError, match="“x1” is a driver"):
        compare(table, "x1")
    with pytest.raises(sc.ShapleyError, match="fewer than 5 people"):
        sc.analyze(table, outcome="y", drivers=["x1"], filters={"team": ["Board"]})


def test_each_group_has_its_own_direction():
    table = survey(North=900, South=300, Tiny=10)
    table.loc[900:, "x1"] = 11 - table["x1"]
    found = compare(table).table.xs("x1", level="driver")
    assert found["direction"].tolist() == [1, -1, 0]
    on_one_scale = 100 * (table["x1"][900:1200].mean() - 1) / 9
    assert found.at["South", "performance"] == pytest.approx(on_one_scale)


@pytest.mark.parametrize("missing", ["listwise", "em"])
def test_a_wave_has_no_share_or_score_for_a_question_that_it_never_asked(missing):
    table = survey(**{"Wave 1": 150, "Wave 2": 140, "Wave 3": 100})
    table.loc[:149, "x4"] = np.nan
    found = compare(table, missing=missing, accept_proposals=True)
    first = found.table.loc["Wave 1"]
    assert first.loc["x4", ["share", "performance"]].isna().all()
    expected = brute_force.shapley(table[:150].assign(w=1.0), "y", names(3), "w")
    assert first["share"][:3].tolist() == pytest.approx(100 * expected / expected.sum())
    assert found.table.loc["Wave 2", "p_value"].isna().all()
    assert found.table.loc["Wave 3", "p_value"].notna().all()
    assert found.table.loc["Wave 2", "score_p_value"].isna().tolist() == [False] * 3 + [True]
    assert np.isnan(found.gap("Wave 1", "Wave 3").table.at["x4", "contribution"])
    [note] = found.notes
    assert "Wave 1" in note
    assert "“x4”" in note


def test_a_tick_box_that_is_empty_throughout_a_wave_was_not_asked():
    table = survey(**{"Wave 1": 200, "Wave 2": 200})
    table["x4"] = np.where((table["x4"] > 5) & (table.index >= 200), "Selected", None)
    found = compare(table, accept_proposals=True).table.xs("x4", level="driver")
    assert found["share"].isna().tolist() == found["performance"].isna().tolist() == [True, False]
    assert not found["score_significant"].any()


def test_a_share_that_slides_a_little_each_wave_has_a_trend():
    rng = np.random.default_rng(2)
    effects = [(first, 0.35, 0.3, 0.25) for first in np.linspace(0.45, 0.12, 6)]
    waves = [synthetic.linear(rng, 300, one).assign(wave=i) for i, one in enumerate(effects)]
    found = compare(pd.concat(waves), "wave")
    shares = found.table.xs("x1", level="driver")
    assert not shares["significant"].any()
    assert found.trends.at["x1", "share_significant"]
    assert found.trends.at["x1", "share_slope"] == pytest.approx(
        np.polyfit(range(6), shares["share"], 1)[0]
    )
    assert not found.trends["score_significant"].any()
    assert compare(pd.concat(waves), "wave", waves=False).trends.empty


def test_levels_scores_and_gaps_wait_for_no_groups_fit(monkeypatch):
    found = compare(survey(North=150, South=140))
    monkeypatch.delattr(type(found.overall.fit), "group")
    assert found.levels["value"].notna().all()
    assert found.scores().notna().all(axis=None)
    assert found.gap("North", "South").table["low"].notna().all()
    with pytest.raises(AttributeError):
        found.shares()


def test_another_presentation_reuses_the_groups_fits():
    first = compare(survey(North=150, South=140, West=100))
    spec = first.overall.spec.with_(
        labels={"x1": "Staff"}, focus={"column": "team", "group": "West"}
    )
    second = type(first)(
        sc.Result(first.overall.fit, spec), first.segments.with_(pair=("North", "West"))
    )
    assert all(a is b for a, b in zip(first.fits, second.fits, strict=True))
    shares = second.table["share"]
    assert second.table.loc["North", "difference"].tolist() == pytest.approx(
        (shares["North"] - shares["West"]).tolist()
    )


@pytest.mark.parametrize(
    ("column", "options", "cause"),
    [
        (
            pd.date_range("2026-01-05", periods=200, freq="h"),
            {"period": "quarter"},
            "fall in one period, “Q1 2026”",
        ),
        (["North"] * 200, {}, "is in one group of “team”, “North”"),
        (["North"] * 197 + ["South"] * 3, {}, "fewer than two of 5 or more"),
        (["North", "South"] * 100, {"filters": {"team": ["North"]}}, "Widen the filter"),
        (
            pd.date_range("2020-01-01", periods=200, freq="7D"),
            {"period": "week"},
            "200 weeks.*longer periods",
        ),
    ],
)
def test_a_refusal_says_its_real_cause(column, options, cause):
    with pytest.raises(sc.ShapleyError, match=cause):
        compare(survey(All=200).assign(team=column), **options)


def test_a_group_that_never_answered_the_outcome_is_named():
    table = survey(North=150, South=140, West=100)
    table.loc[290:, "y"] = np.nan
    assert compare(table).notes == ["West is left out: too few there answered “y”."]
    with pytest.raises(sc.ShapleyError, match="Too few in “West” answered “y”"):
        compare(table[150:])


def test_the_likely_columns_are_time_and_then_plain_categories():
    table = survey(North=150, South=150).assign(
        band=lambda rows: np.where(rows["y"] > 6, "Fan", "Critic"),
        rare=["Shop"] * 290 + ["Depot"] * 10,
        when=pd.date_range("2025-10-01", periods=300, freq="D"),
    )
    assert likely_columns(compare(table).overall.base) == ["when", "team"]
