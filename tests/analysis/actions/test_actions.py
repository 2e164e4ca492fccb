"""Priorities, what if, and penalty and reward, on effects planted in synthetic data."""

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names


def ratings(rng, rows, drivers):
    return np.clip(np.round(3 + 1.1 * synthetic.correlated(rng, rows, drivers)), 1, 5)


def analyze(table, **options):
    drivers = [name for name in table if name.startswith("x")]
    return sc.analyze(table, outcome="y", drivers=drivers, resamples=0, **options)


def test_priorities_are_weighted_and_turn_a_negative_driver_round():
    rng = np.random.default_rng(0)
    x = np.clip(np.round(rng.normal([2.4, 4, 3.8, 3.9], size=(800, 4))), 1, 5)
    table = synthetic.frame(x, x @ [1, 1, -0.2, 0.2] + rng.standard_normal(800), w=x[:, 1] + 0.5)
    result = analyze(table, weight="w")
    found = result.priorities()
    assert found["quadrant"].to_dict() == {
        "x1": "Fix first",
        "x2": "Keep it up",
        "x3": "Fix later",
        "x4": "Maintain",
    }
    assert list(found.index) == names(4)
    means = np.average(x, axis=0, weights=table["w"])
    assert found.at["x2", "performance"] == pytest.approx(25 * (means[1] - 1))
    assert found.at["x3", "performance"] == pytest.approx(25 * (5 - means[2]))
    boxes = result.priorities("top_box")["performance"]
    assert boxes["x2"] == pytest.approx(100 * np.average(x[:, 1] >= 4, weights=table["w"]))
    assert boxes["x3"] == pytest.approx(100 * np.average(x[:, 2] <= 2, weights=table["w"]))


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_what_if_recovers_a_planted_effect_on_the_mean_and_on_nps(blanks):
    rng = np.random.default_rng(1)
    x, noise = ratings(rng, 20_000, 3), rng.logistic(0, 0.8, 20_000)

    def answers(x):
        return np.clip(np.round(3 + x @ [0.9, 0.4, 0.0] + noise), 0, 10)

    def nps(y):
        return 100 * np.mean((y >= 9) * 1 - (y <= 6))

    result = analyze(synthetic.blanked(rng, synthetic.frame(x, answers(x)), blanks))
    moved = np.column_stack([x[:, 0] + 0.25 * (5 - x[:, 0]), x[:, 1:]])
    found = result.what_if({"x1": moved[:, 0].mean()})
    assert found.outcome.now == pytest.approx(answers(x).mean())
    assert found.outcome.expected == pytest.approx(answers(moved).mean(), abs=0.025)
    assert found.nps.now == pytest.approx(nps(answers(x)))
    assert found.nps.expected == pytest.approx(nps(answers(moved)), abs=1.0)
    # x3 has a share through its overlap with the others, and no effect.
    idle = result.what_if({"x3": 4.5}).outcome
    assert result.table.at["x3", "share"] > 3
    assert idle.expected == pytest.approx(idle.now, abs=0.05)


def test_the_what_if_range_is_the_spread_over_samples():
    changes, margins = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x = ratings(rng, 400, 2)
        result = analyze(synthetic.frame(x, x @ [0.5, 0.2] + rng.standard_normal(400)))
        found = result.what_if({"x1": x[:, 0].mean() + 0.5}).outcome
        changes.append(found.expected - found.now)
        margins.append(found.high - found.expected)
    assert np.mean(changes) == pytest.approx(0.25, abs=0.015)
    assert np.mean(margins) == pytest.approx(1.96 * np.std(changes), rel=0.25)


def test_what_if_stays_inside_the_scales():
    rng = np.random.default_rng(2)
    x = ratings(rng, 1000, 3)
    result = analyze(
        synthetic.frame(x, np.clip(np.round(x.sum(axis=1) - 1 + rng.standard_normal(1000)), 0, 10))
    )
    best = result.what_if(dict.fromkeys(names(3), 5))
    assert 9.9 < best.outcome.high <= 10
    assert best.nps.high <= 100
    with pytest.raises(sc.ShapleyError, match="runs from 1 to 5"):
        result.what_if({"x1": 5.5})


@pytest.mark.parametrize("blanks", [0, 0.15])
def test_penalty_and_reward_recover_planted_effects(blanks):
    rng = np.random.default_rng(3)
    x = ratings(rng, 6000, 4)
    planted = pd.DataFrame(
        {"penalty": [-1.2, -0.1, -0.5, -0.8], "reward": [0.1, 1.0, 0.5, 0.2]}, names(4)
    )
    y = (x <= 2) @ planted["penalty"] + (x >= 4) @ planted["reward"] + rng.standard_normal(6000)
    x[:, 3] = 6 - x[:, 3]
    table = synthetic.blanked(rng, synthetic.frame(x, y), blanks)
    found = analyze(table).penalty_reward
    np.testing.assert_allclose(found[["penalty", "reward"]], planted, atol=0.11)
    assert found["kind"].tolist() == ["Must-have", "Delighter", "Neither", "Must-have"]
    bases = [(table["x1"] <= 2).sum(), (table["x1"] == 3).sum(), (table["x1"] >= 4).sum()]
    assert found.loc["x1", ["n_low", "n_middle", "n_high"]].tolist() == bases


def promoters_survey():
    rng = np.random.default_rng(4)
    x = np.clip(np.round(rng.normal([2.4, 4.1, 3.2, 4.4], size=(1500, 4))), 1, 5)
    y = np.clip(np.round(x @ [1, 1, 0.3, 0] - 1 + rng.standard_normal(1500)), 0, 10)
    return synthetic.frame(x, y)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda y: y, {"recodes": {"y": {"at_most": 6}}}),
        (lambda y: np.where(y < 6, "Yes", "No"), {}),
        (lambda y: np.where(y < 6, "Left", "Stayed"), {}),
        (lambda y: 10 - y, {}),
    ],
    ids=["detractors", "churn", "two words", "reversed"],
)
def test_a_bad_outcome_gives_the_same_advice(change, options):
    table = promoters_survey()
    expected = analyze(table).priorities()
    result = analyze(table.assign(y=change(table["y"])), **options)
    assert result.priorities().index[0] == expected.index[0] == "x1"
    assert result.priorities()["performance"].to_dict() == expected["performance"].to_dict()
    assert result.penalty_reward.at["x1", "penalty"] < 0 < result.penalty_reward.at["x1", "reward"]


def test_the_middle_driver_is_weak_if_it_is_under_the_mean_score():
    rng = np.random.default_rng(0)
    x = np.clip(np.round(rng.normal([2.9, 2.6, 2.7, 4.4, 4.5], size=(1000, 5))), 1, 5)
    table = synthetic.frame(x, x @ [1, 0.2, 0.2, 0.2, 0.2] + rng.standard_normal(1000))
    assert analyze(table).priorities().at["x1", "quadrant"] == "Fix first"


def test_noise_never_turns_a_score_round():
    table = promoters_survey()
    for rows in np.array_split(np.arange(1500), 6):
        assert analyze(table.iloc[rows]).priorities().at["x4", "performance"] > 75


def test_themes_do_not_change_the_priorities():
    table = promoters_survey()
    themed = analyze(table, themes={"Most": ["x1", "x2", "x3"]})
    pd.testing.assert_frame_equal(themed.priorities(), analyze(table).priorities())


def test_a_straight_line_on_skewed_answers_leans_neither_way():
    rng = np.random.default_rng(5)
    x = np.clip(np.round(4 + synthetic.correlated(rng, 6000, 6)), 1, 5)
    table = synthetic.frame(x, x @ np.linspace(0.5, 0.2, 6) + rng.standard_normal(6000))
    assert set(analyze(table).penalty_reward["kind"]) == {"Neither"}
