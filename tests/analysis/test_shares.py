import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from tests import brute_force

quick = settings(max_examples=25, deadline=None, derandomize=True)
seeds = st.integers(0, 10_000)


def survey(seed=0, rows=200, drivers=5):
    return synthetic.ratings(np.random.default_rng(seed), rows, drivers)


def analyze(table, drivers=None, **options):
    drivers = drivers or [name for name in table if name.startswith("x")]
    return sc.analyze(table, outcome="y", drivers=drivers, **{"resamples": 0} | options)


@quick
@given(seeds, st.integers(1, 5))
def test_weighted_importances_match_a_fit_per_subset(seed, drivers):
    table = survey(seed, 60, drivers).assign(w=np.random.default_rng(seed).uniform(0.2, 3, 60))
    result = analyze(table, weight="w")
    expected = brute_force.shapley(table, "y", names(drivers), "w")
    assert result.table["importance"].to_numpy() == pytest.approx(expected, abs=1e-10)
    assert result.table["share"].sum() == pytest.approx(100)
    assert result.r2 == pytest.approx(expected.sum())


@quick
@given(
    seeds,
    st.permutations(names(5)),
    st.sampled_from([1e-9, 1e-3, -1.0, 1e9, 1e150]),
    st.sampled_from([1e6, -1e6, 0.5]),
    st.sampled_from(["linear", "ordinal"]),
)
def test_order_units_and_offsets_change_nothing(seed, order, factor, offset, model):
    table = survey(seed)
    moved = table.assign(x1=table["x1"] * factor, x2=table["x2"] + offset)
    expected = analyze(table, model=model).table["share"]
    found = analyze(moved, order, model=model).table["share"]
    assert list(found.index) == order
    assert found[names(5)].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-5)


@pytest.mark.parametrize("options", [{}, {"missing": "em"}, {"missing": "pairwise"}])
def test_weights_equal_repeated_rows(options):
    rng = np.random.default_rng(1)
    table = synthetic.blanked(rng, survey(), 0.03).assign(w=rng.integers(0, 4, 200))
    repeated = analyze(table.loc[table.index.repeat(table["w"])], **options).table["share"]
    assert analyze(table, weight="w", **options).table["share"].tolist() == pytest.approx(
        repeated.tolist()
    )


def test_twins_share_the_credit_and_dependent_drivers_are_no_error():
    table = survey(drivers=3)
    table = table.assign(x4=table["x1"], x5=table["x2"] + table["x3"])
    result = analyze(table, resamples=50)
    expected = brute_force.shapley(table, "y", names(5))
    assert result.table["importance"].to_numpy() == pytest.approx(expected, abs=1e-9)
    assert result.table.at["x1", "share"] == pytest.approx(result.table.at["x4", "share"])
    assert result.ties.at["x1", "x4"]
    assert result.cross_checks.notna().all().all()


def test_unordered_text_is_one_player_whatever_its_first_category():
    table = survey(drivers=2)
    table["region"] = np.random.default_rng(2).choice(["North", "East", "West"], 200)
    table["y"] += 2 * (table["region"] == "East")

    def fit(drivers):
        return brute_force.r2(
            pd.get_dummies(table[sorted(drivers)], dtype=float) if drivers else [[]] * 200,
            table["y"],
        )

    drivers = ["x1", "region", "x2"]
    expected, result = brute_force.average_gains(fit, [drivers]), analyze(table, drivers)
    assert result.table["importance"].to_dict() == pytest.approx(expected)
    assert result.table["direction"].tolist() == [1, 0, 1]


def test_direction_is_the_correlation_with_controls_held_fixed():
    rng = np.random.default_rng(3)
    age, own, noise = rng.standard_normal((3, 500))
    table = pd.DataFrame({"age": age, "x1": age + 0.5 * own, "y": 3 * age - own + noise})
    assert analyze(table).table.at["x1", "direction"] == 1
    held = analyze(table, controls=["age"])
    assert held.table.at["x1", "direction"] == -1
    assert held.r2_controls == pytest.approx(brute_force.r2(table[["age"]], table["y"]))


@pytest.mark.parametrize(("blanks", "method", "rows"), [(57, "listwise", 133), (58, "em", 190)])
def test_auto_keeps_to_complete_rows_down_to_seventy_percent(blanks, method, rows):
    table = survey()
    table.loc[190:, "y"] = np.nan
    table.loc[: blanks - 1, "x2"] = np.nan
    result = analyze(table)
    assert (result.missing, result.n) == (method, rows)
    assert result.base.sole_blanks.tolist() == [0, blanks, 0, 0, 0]


@pytest.mark.parametrize("drivers", [6, 33])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_every_option_works_with_the_others(drivers, model):
    rng = np.random.default_rng(4)
    table = synthetic.blanked(rng, survey(4, 240, drivers), 0.08).assign(
        w=rng.uniform(0.5, 2, 240), kind=rng.choice(list("abc"), 240), age=rng.random(240),
        person=np.arange(240) // 2,
    )  # fmt: skip
    options = {
        "drivers": [*names(drivers), "kind"],
        "recodes": {"y": {"at_least": 7}} if model == "logistic" else {},
        "themes": {"A": ["x1", "kind", "x3"], "B": ["x2", "x4"]},
        "weight": "w", "controls": ["age"], "respondent": "person", "resamples": 40,
    }  # fmt: skip
    result = analyze(table, **options)
    found = result.table
    assert (result.model, result.missing, result.people) == (model, "em", 120)
    assert result.exact == (drivers == 6)
    assert found["importance"].sum() == pytest.approx(result.r2 - result.r2_controls)
    assert found["share"].between(found["share_low"], found["share_high"]).all()
    assert result.themes.at["B", "share"] == pytest.approx(found["share"][["x2", "x4"]].sum())
    assert result.gain_by_size.shape == result.coefficient_by_size.shape == result.dominance.shape
    if drivers == 6:
        pd.testing.assert_frame_equal(analyze(table, **options).table, found, check_exact=True)


def test_the_worked_example():
    table = {(): 0, ("A",): 0.4, ("B",): 0.2, ("C",): 0.1, ("A", "B"): 0.4, ("C", "A"): 0.5}
    table |= {("B", "C"): 0.3, ("A", "B", "C"): 0.5}
    found = sc.shapley_values(table)
    assert found["importance"].to_dict() == pytest.approx({"A": 0.3, "B": 0.1, "C": 0.1})
    assert found["share"].tolist() == pytest.approx([60, 20, 20])
    for change, cause in [
        ({("A", "B"): 0.3}, "falls from 0.4 to 0.3 when B is added to A"),
        ({("A",): 1.2}, "between 0 and 1"),
        ({("D",): 0.1}, "no R² for A . D"),
    ]:
        with pytest.raises(sc.ShapleyError, match=cause):
            sc.shapley_values(table | change)


def test_an_analysis_hands_its_r2_table_to_the_worked_example():
    result = analyze(survey(drivers=4), controls=["x4"], drivers=names(3))
    found = sc.shapley_values(result.r2_table())["importance"]
    assert found.to_dict() == pytest.approx(result.table["importance"].to_dict())


def apart(table):
    return table.assign(
        x1=table["x1"].where(table.index < 100), x2=table["x2"].where(table.index >= 100)
    )


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (None, {"drivers": ["x1", "xx2"]}, "no column “xx2”.*Did you mean “x2”"),
        (None, {"drivers": ["x1", "y"]}, "“y” is the outcome"),
        (None, {"drivers": ["x1", "x1"]}, "“x1” is chosen twice"),
        (None, {"controls": ["x1"]}, "“x1” is a driver"),
        (None, {"themes": {"A": ["x1"], "B": ["x1"]}}, "two themes"),
        (None, {"model": "logistic"}, "two values"),
        (None, {"model": "probit"}, "model"),
        (None, {"resamples": 10**7}, "resamples"),
        (None, {"model": "ordinal", "missing": "pairwise"}, "needs the linear model"),
        (lambda t: t.assign(y=8), {}, "same answer to the outcome “y”"),
        (lambda t: t.head(5), {}, "5 respondents are too few for 5 drivers"),
        (lambda t: t.assign(w=t["x1"] - 3), {"weight": "w"}, "“w” has negative values"),
        (lambda t: t.assign(x1=3), {"drivers": ["x1"]}, "explain none"),
        (apart, {}, "No respondent answered both “x1” and “x2”"),
        (apart, {"missing": "listwise"}, "No respondent answered both “x1” and “x2”"),
        (lambda t: survey(drivers=201), {}, "the limit is 200"),
    ],
)
def test_bad_input_is_refused_by_its_cause(change, options, cause):
    with pytest.raises(sc.ShapleyError, match=cause):
        analyze(change(survey()) if change else survey(), **options)


def test_em_with_no_complete_row_does_not_run_to_a_perfect_fit():
    table = survey(rows=160, drivers=40)
    blanked = analyze(synthetic.blanked(np.random.default_rng(1), table, 0.2))
    assert blanked.r2 == pytest.approx(analyze(table).r2, abs=0.08)


def test_capped_weights_end_at_the_cap():
    table = survey().assign(w=np.r_[200, 150, 9, np.ones(197)])
    weights = analyze(table, weight="w", max_weight=5).base.weights
    assert weights[:4] / weights.mean() == pytest.approx([5, 5, 5, 185 / 197])
