"""What to do first, on planted truths."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import shapley_core as sc
from benchmarks import advice as simulation
from benchmarks.advice import answers, ratings
from benchmarks.synthetic import frame, names
from shapley_core.analysis.result import Result


def survey(centres, effects, rows=900, seed=0, overlap=0.3):
    rng = np.random.default_rng(seed)
    x = ratings(rng, rows, np.array(centres), overlap)
    return frame(x, answers((x - centres) @ effects, 1.2 * rng.standard_normal(rows), 5.5))


def analyze(table, **options):
    drivers = [name for name in table if name not in ("y", "w", "brand")]
    return sc.analyze(table, outcome="y", drivers=drivers, **{"resamples": 200} | options)


def test_the_first_priority_earns_nearly_the_best_gain():
    first, _, covered = simulation.earned(40)
    assert first >= 0.96
    assert covered >= 0.9


@pytest.mark.parametrize("claim", simulation.FALSE_CLAIMS)
def test_a_false_claim_is_rare(claim):
    assert simulation.rate(simulation.FALSE_CLAIMS[claim], 20) <= 0.1


@pytest.mark.parametrize("claim", simulation.TRUE_CLAIMS)
def test_a_clear_truth_is_found(claim):
    assert simulation.rate(simulation.TRUE_CLAIMS[claim], 10) >= 0.8


@pytest.mark.parametrize("overlap", [0, 0.3])
def test_a_dominant_driver_comes_first_though_others_are_rated_lower(overlap):
    result = analyze(survey([2.5, 2.2, 2.1, 2.3, 2], [1.9, 0.3, 0.3, 0.2, 0.2], overlap=overlap))
    assert result.table.at["x1", "share"] > 70
    assert result.start_with == ["x1"]
    assert result.priorities().loc["x1", ["quadrant", "chance_first"]].tolist() == ["Fix first", 1]


def test_the_outcomes_twin_gets_no_advice_unless_the_user_vouches_for_it():
    table = survey([3.5] * 5, [0.7, 0.6, 0.5, 0.4, 0.3])
    noise = np.random.default_rng(1).normal(0, 0.35, len(table))
    table["Mood"] = (table["y"] / 2.5 + 0.5 + noise).round().clip(1, 5)
    result = analyze(table)
    assert "Mood" not in result.start_with
    assert result.priorities().at["Mood", "reason"] == "twin"
    [finding] = [one for one in result.checks if one.kind.name == "twin"]
    assert (finding.columns, finding.remedy) == (("Mood",), "Remove “Mood”")
    assert analyze(table, real_drivers=["Mood"]).start_with == ["Mood"]


def test_a_driver_that_is_not_actionable_keeps_its_share_and_gives_up_its_place():
    table = survey([3, 3, 3, 3], [1.2, 0.7, 0.2, 0.2])
    before, after = analyze(table), analyze(table, not_actionable=["x1"])
    assert (before.start_with, after.start_with) == (["x1"], ["x2"])
    assert after.priorities().index[-1] == "x1"
    assert after.priorities().at["x1", "share"] == before.table.at["x1", "share"]


def test_wording_never_turns_a_score_round_and_the_user_can():
    table = survey([3, 3, 4.4], [1, 0.7, 0], overlap=0)
    expected = 25 * (table["x3"].mean() - 1)
    for label in ("Short queues", "Quick checkout"):
        found = analyze(table.rename(columns={"x3": label})).priorities()
        assert found.at[label, "performance"] == pytest.approx(expected)
    turned = analyze(table, better={"x3": "lower"})
    assert turned.priorities().at["x3", "performance"] == pytest.approx(100 - expected)
    assert turned.table.at["x3", "direction"] == turned.priorities().at["x3", "direction"] == -1


def test_a_suppressor_with_a_positive_effect_is_not_turned_round():
    table = survey([3, 3, 3], [0, 0, 0], rows=2000, overlap=0)
    table["x2"] = (6.4 - table["x1"] + 0.6 * (table["x2"] - 3)).round().clip(1, 5)
    table["y"] += 1.5 * table["x1"] + 0.5 * table["x2"] + 0.5 * table["x3"]
    result = analyze(table)
    assert table["x2"].corr(table["y"]) < -0.2
    assert result.table.at["x2", "direction"] == 1
    assert result.priorities().at["x2", "performance"] == pytest.approx(
        25 * table["x2"].mean() - 25
    )
    assert result.priorities().at["x2", "reason"] == "opposite"


def test_duplicates_share_their_gain():
    table = survey([3, 3], [1, 0.5])
    alone = analyze(table).priorities().at["x1", "gain"]
    found = analyze(table.assign(copy=table["x1"])).priorities()
    assert found.loc[["x1", "copy"], "gain"].tolist() == pytest.approx([alone / 2] * 2, rel=0.03)


def test_a_tick_is_won_by_some_people_and_not_by_a_part_of_everyone():
    rng = np.random.default_rng(0)
    x = 1.0 * (rng.random((20_000, 2)) < 0.2)
    line = -3.5 + x @ [3.0, 1.0]
    result = analyze(frame(x, 1.0 * (rng.random(20_000) < expit(line))), resamples=0)
    true = 100 * 0.2 * (expit(line + 3 * (1 - x[:, 0])) - expit(line)).mean()
    assert result.priorities().at["x1", "gain"] == pytest.approx(true, rel=0.04)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(2, 7))
def test_the_list_the_map_and_the_gains_agree(seed, count):
    rng = np.random.default_rng(seed)
    result = analyze(survey(rng.uniform(2, 4.5, count), rng.uniform(-0.2, 0.9, count), 300, seed))
    found, first = result.priorities(), result.start_with
    advised = found[found["reason"] == ""]
    assert (
        list(found.index[: len(first)])
        == first
        == list(found.query("quadrant == 'Fix first'").index)
    )
    assert (advised["share"] * (100 - advised["performance"])).is_monotonic_decreasing
    assert found["chance_first"].sum() == pytest.approx(1.0 if first else 0.0)
    for name in first:
        row, (across, up) = found.loc[name], result.advice.priorities.split
        assert row["performance"] < across
        assert row["share"] > up
        end = 5 if row["direction"] > 0 else 1
        step = result.what_if({name: row["mean"] + (end - row["mean"]) / 5}).level
        assert row["gain"] == pytest.approx(step.expected - step.now)


CENTRES = {"Ours": [4.2, 2.6, 3.5], "Big": [3.6, 4.2, 3.4], "Cheap": [3.0, 3.4, 4.0]}


def market():
    rng = np.random.default_rng(3)
    x = np.concatenate([ratings(rng, 400, np.array(centres)) for centres in CENTRES.values()])
    y = answers((x - 3.5) @ [0.9, 0.6, 0.2], 1.2 * rng.standard_normal(1200), 5.5)
    return frame(x, y, w=rng.uniform(0.5, 2, 1200)).assign(brand=np.repeat(list(CENTRES), 400))


def means(table):
    return pd.Series(np.average(table[[*names(3), "y"]], 0, table["w"]), [*names(3), "y"])


@pytest.mark.parametrize("benchmark", ["best", "rest", "cheap", "top"])
def test_a_focus_has_the_markets_importance_and_its_own_room(benchmark):
    table = market()
    whole = analyze(table, weight="w")
    focus = sc.Focus(column="brand", group="Ours", benchmark=benchmark)
    result = Result(whole.fit, whole.spec.with_(focus=focus), whole.uncertainty)
    ours, big, cheap = (means(table[table["brand"] == name]) for name in CENTRES)
    target = {
        "best": np.maximum(big, cheap),
        "rest": means(table[table["brand"] != "Ours"]),
        "cheap": cheap,
        "top": 5,
    }[benchmark]
    found = result.priorities().loc[names(3)]
    assert found["share"].tolist() == whole.table["share"].tolist()
    assert found["room"].tolist() == pytest.approx((25 * (target - ours)).clip(0)[:3].tolist())
    assert (result.level.value, result.level.n) == (pytest.approx(ours["y"]), 400)
    assert result.start_with[0] == "x2"
    if benchmark != "top":
        true = (target - ours).clip(0)[:3] @ [0.9, 0.6, 0.2]
        matched = result.match_benchmark().level
        assert matched.low < ours["y"] + true < matched.high
        assert found.at["x1", "quadrant"] == "Keep it up"


def test_a_focus_that_cannot_be_shown_is_refused():
    table = market()
    table.loc[:2, "brand"] = "Tiny"
    for focus, cause in [
        ({"group": "Tiny"}, "too few to show"),
        ({"group": "Our"}, "Did you mean “Ours”"),
        ({"group": "Ours", "benchmark": "Ours"}, "Choose another as its benchmark"),
    ]:
        with pytest.raises(sc.ShapleyError, match=cause):
            analyze(table, focus={"column": "brand"} | focus).priorities()


def test_a_few_people_cannot_be_had_by_taking_each_focus_from_the_whole():
    table = market()
    table.loc[:2, "brand"] = None
    levels = [analyze(table, focus={"column": "brand", "group": name}).level for name in CENTRES]
    assert sum(level.n for level in levels) == len(table)
