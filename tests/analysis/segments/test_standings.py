"""Levels, scores and their tests, against pandas, SciPy and statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

import shapley_core as sc
from benchmarks import comparisons
from benchmarks.comparisons import DRIVERS, MOVED, Design
from shapley_core.analysis.segments.means import Means
from shapley_core.analysis.segments.outcomes import Outcomes
from shapley_core.analysis.segments.rivals import Rivalry
from tests import brute_force
from tests.analysis.segments.surveys import PLAIN, STACKED, WEIGHTED, drawn, mean


def clustered(table, name, regressor):
    """The weighted regression on one column, with errors that count each person once."""
    design = sm.add_constant(np.asarray(regressor, dtype=float))
    model = sm.WLS(table[name].to_numpy(), design, table["weight"].to_numpy())
    return model.fit(cov_type="cluster", cov_kwds={"groups": table["person"]}, use_t=True)


def means_of(table, name, by):
    group, labels = pd.factorize(table[by], sort=True)
    arrays = (table[column].to_numpy() for column in ("weight", "person"))
    return Means.of([table[name].to_numpy()], group, len(labels), *arrays), np.arange(len(labels))


@pytest.mark.parametrize("design", [PLAIN, WEIGHTED, STACKED])
def test_levels_and_scores_use_everyone_who_answered(design):
    design = replace(design, blanks=0.04)
    table = drawn(design, MOVED)
    found = design.compare(table, missing="listwise", resamples=0)
    assert found.overall.n < 0.85 * len(table)
    for group, rows in table.groupby("group"):
        level = found.levels.loc[str(group)]
        fitted = sm.WLS(rows["points"], np.ones(len(rows)), rows["weight"]).fit(
            cov_type="cluster", cov_kwds={"groups": rows["person"]}, use_t=True
        )
        assert (level["value"], level["n"]) == pytest.approx(
            (mean(rows, "points"), rows["person"].nunique())
        )
        assert [level["low"], level["high"]] == pytest.approx(
            fitted.conf_int().iloc[0].tolist(), abs=0.1
        )
        scores = [25 * (mean(rows, name) - 1) for name in DRIVERS[:5]]
        assert found.table.loc[str(group), "performance"][:5].tolist() == pytest.approx(scores)


def test_two_equal_unweighted_groups_get_welchs_test():
    design = Design((90, 90))
    table = drawn(design, MOVED)
    found, (first, second) = design.compare(table, resamples=0), (table[:90], table[90:])
    welch = stats.ttest_ind(
        first[["points", *DRIVERS]], second[["points", *DRIVERS]], equal_var=False
    ).pvalue
    assert found.levels["p_value"].tolist() == pytest.approx([welch[0]] * 2)
    expected = multipletests(welch[1:], method="fdr_bh")[1]
    assert found.table.loc["2", "score_p_value"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("design", "by"), [(WEIGHTED, "group"), (STACKED, "group"), (STACKED, "brand")]
)
def test_a_group_against_the_rest_matches_a_clustered_regression(design, by):
    table = drawn(design, 2 * MOVED)
    means, places = means_of(table, "points", by)
    for place, name in enumerate(sorted(set(table[by]))):
        found = means.difference(places == place, places != place)
        expected = clustered(table, "points", table[by] == name)
        assert found.value[0] == pytest.approx(expected.params[1])
        assert 0.995 < found.error[0] / expected.bse[1] < 1.06


def test_each_wave_is_tested_against_the_one_before_and_the_drift_across_all():
    table = drawn(STACKED, 2 * MOVED)
    found = STACKED.compare(table, waves=True, hold_mix=False, resamples=0)
    steps = [table[table["group"].isin([wave - 1, wave])] for wave in (2, 3)]
    tests = [clustered(rows, "points", rows["group"]) for rows in steps]
    assert np.isnan(found.levels["p_value"].iloc[0])
    assert found.levels["difference"][1:].tolist() == pytest.approx([t.params[1] for t in tests])
    expected = multipletests([test.pvalues[1] for test in tests], method="fdr_bh")[1]
    assert found.levels["p_value"][1:].tolist() == pytest.approx(expected, rel=0.15)
    lines = [clustered(table, name, table["group"]) for name in DRIVERS[:5]]
    slopes = [25 * line.params[1] for line in lines]
    assert found.trends["score_slope"][:5].tolist() == pytest.approx(slopes)
    assert found.trends["score_significant"][:5].tolist() == [True, False, True, True, False]
    means, places = means_of(table, "x2", "group")
    assert means.slope(1.0 * places).error[0] == pytest.approx(lines[1].bse[1], rel=0.02)


def test_a_month_without_interviews_still_counts_in_a_slope():
    table = drawn(PLAIN, MOVED)
    months = table["group"].map({1: 1, 2: 2, 3: 6})
    table["date"] = pd.to_datetime({"year": 2026, "month": months, "day": 9})
    found = PLAIN.compare(table, by="date", period="month", waves=None, resamples=0)
    assert found.trends.at["x1", "score_slope"] == pytest.approx(
        25 * np.polyfit(months, table["x1"], 1)[0]
    )


def test_a_small_group_with_no_ticks_is_not_taken_to_have_no_variance():
    ticks = np.concatenate([np.zeros(25), np.arange(1000) < 40])
    means = Means.of([ticks], np.repeat([0, 1], [25, 1000]), 2, np.ones(1025), np.arange(1025))
    assert stats.ttest_ind(ticks[:25], ticks[25:], equal_var=False).pvalue < 1e-6
    found = means.difference(np.array([True, False]), np.array([False, True]))
    assert found.p_value[0] == pytest.approx(
        stats.ttest_ind(ticks[:25], ticks[25:]).pvalue, rel=0.01
    )


def test_a_themes_score_is_the_mean_of_its_items_scores():
    design = replace(WEIGHTED, blanks=0.1)
    table = drawn(design, MOVED)
    found = design.compare(table, themes={"A": ["x1", "x4"]}, resamples=0).themes.xs(
        "A", level="theme"
    )
    expected = [
        12.5 * (mean(rows, "x1") + mean(rows, "x4") - 2) for _, rows in table.groupby("group")
    ]
    assert found["performance"].tolist() == pytest.approx(expected)
    assert found.at["3", "score_significant"]


def joined_by_a_poor_brand():
    """Nothing moves, but brand D joins in the last wave, and A's share of the rows halves."""
    table = drawn(Design((700, 700), brands=4, weighted=True))
    low = table["brand"].isin(["A", "D"])
    table.loc[low, [*DRIVERS, "recommend"]] = (table.loc[low, [*DRIVERS, "recommend"]] - 2).clip(1)
    gone = (table["brand"] == "D") & (table["group"] == 1)
    return table[
        ~(gone | (table["brand"] == "A") & (table["group"] == 2) & (table["person"] % 2 > 0))
    ]


def test_a_market_over_time_keeps_to_the_constant_brands_in_the_latest_mix():
    table = joined_by_a_poor_brand()
    found = STACKED.compare(table, waves=True, level="mean", resamples=50)
    kept = table[table["brand"] != "D"]
    mix = kept[kept["group"] == 2].groupby("brand")["weight"].sum()
    brands = kept.groupby(["group", "brand"]).apply(mean, "recommend")
    expected = [np.average(brands[wave], weights=mix) for wave in (1, 2)]
    assert found.levels["value"].tolist() == pytest.approx(expected)
    assert not found.table["score_significant"].any()
    assert found.gap(1, 2).total == pytest.approx(expected[1] - expected[0])
    assert found.gap(1, 2).mix == pytest.approx(0, abs=1e-9)
    raw = STACKED.compare(table, waves=True, level="mean", resamples=0, hold_mix=False)
    assert raw.levels["value"].tolist() == pytest.approx(
        table.groupby("group").apply(mean, "recommend").tolist()
    )


def test_with_a_focus_brand_the_waves_have_its_scores_and_everyones_shares():
    table = drawn(STACKED, MOVED)
    focus = {"column": "brand", "group": "B"}
    own, market = (
        STACKED.compare(table, waves=True, resamples=0, focus=one) for one in (focus, None)
    )
    expected = table[table["brand"] == "B"].groupby("group").apply(mean, "points")
    assert own.levels["value"].tolist() == pytest.approx(expected.tolist())
    assert own.levels["value"].iloc[-1] == pytest.approx(own.overall.level.value)
    assert own.table["share"].tolist() == market.table["share"].tolist()
    assert own.gap(1, 3).total == pytest.approx(expected[3] - expected[1])


@pytest.mark.parametrize("benchmark", ["best", "rest", "C"])
def test_the_focus_is_set_against_its_benchmark_in_the_latest_wave(benchmark):
    table = drawn(STACKED)
    table.loc[(table["brand"] == "C") & (table["group"] == 3), "x1"] = 5.0
    focus = {"column": "brand", "group": "B", "benchmark": benchmark}
    found = Rivalry.of(STACKED.compare(table, waves=True, resamples=0, focus=focus).overall).table
    latest = table[table["group"] == 3]
    for name in DRIVERS[:5]:
        brands = latest.groupby("brand").apply(mean, name)
        rest = mean(latest[latest["brand"] != "B"], name)
        other = {"best": brands.drop("B").max(), "rest": rest, "C": brands["C"]}[benchmark]
        assert found.at[name, "lead"] == pytest.approx(25 * (brands["B"] - other))
    assert list(found.index[found["significant"]]) == ["x1"]
    assert found["share"].is_monotonic_decreasing


def test_promoters_and_detractors_each_have_their_own_shares():
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.integers(1, 6, (900, 3)).astype(float), columns=DRIVERS[:3])
    liking = (
        7 - 3 * (table["x1"] < 3) + 2 * (table["x2"] > 3) * (table["x1"] >= 3) + 0.2 * table["x3"]
    )
    table["recommend"] = (liking + rng.normal(0, 1, 900)).round().clip(0, 10)
    table["other"] = table["x3"] + rng.normal(0, 1, 900)
    asked = {"outcome": "recommend", "drivers": DRIVERS[:3], "resamples": 100}
    found = Outcomes.of(
        sc.analyze(table, **asked, split_outcome=True, other_outcomes=["other"])
    ).table
    assert list(found.index.unique("outcome")) == ["recommend", "other", "Promoters", "Detractors"]
    expected = brute_force.shapley(table.assign(w=1.0), "other", DRIVERS[:3], "w")
    assert found.loc["other", "share"].tolist() == pytest.approx(100 * expected / expected.sum())
    alone = sc.analyze(table.assign(recommend=1.0 * (table["recommend"] <= 6)), **asked).table
    assert found.loc["Detractors", "share"].tolist() == pytest.approx(alone["share"].tolist())
    assert found.loc["Detractors", "direction"].tolist() == [-1, -1, -1]
    assert found.loc["Detractors", "significant"][:2].all()
    assert np.sign(found.loc["Detractors", "difference"][:2]).tolist() == [1, -1]


@pytest.mark.parametrize(
    "design", ["Stacked, one brand against five", "Five waves of 150, stacked and weighted"]
)
def test_identical_groups_seldom_differ_in_any_family(design):
    design = comparisons.ALIKE[design]
    rates = comparisons.false_alarms(
        replace(design, options=design.options | {"resamples": 60}), 30
    )
    assert rates.max() <= 0.17
    assert rates.mean() <= 0.07
