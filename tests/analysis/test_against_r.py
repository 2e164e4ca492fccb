import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from tests import reference

BANK = ["Fees", "Interest", "Phone", "Branch", "Online", "ATM"]


def of_kind(*kinds):
    found = [case for case in reference.cases() if case["kind"] in kinds]
    return pytest.mark.parametrize("case", found, ids=[case["id"] for case in found])


def agree(ours, theirs, case, tolerance="default"):
    expected = np.array(list(theirs.values()), dtype=float)
    np.testing.assert_allclose(
        ours.loc[list(theirs)], expected, rtol=0, atol=case["tolerance"][tolerance]
    )


def run(case):
    result = reference.analyze(case)
    assert result.n == case["n"]
    assert result.exact
    assert result.r2 == pytest.approx(case["r2"], abs=case["tolerance"]["default"])
    assert result.r2_controls == pytest.approx(case.get("r2_controls", 0), abs=1e-9)
    return result


@of_kind("lmg", "glm", "dominance")
def test_shapley_values(case):
    result, values = run(case), case["values"]
    agree(result.themes["importance"], values["shapley"], case)
    if "conditional" in values:
        agree(result.gain_by_size, values["conditional"], case)


@of_kind("owen")
def test_owen_values(case):
    result = run(case)
    agree(result.table["importance"], case["values"]["owen"], case)
    agree(result.themes["importance"], case["values"]["group_shapley"], case)


@of_kind("metrics")
def test_cross_checks(case):
    checks = run(case).cross_checks.rename(columns={"johnson": "genizi"})
    for name, values in case["values"].items():
        agree(checks[name], values, case)


@of_kind("ave_coeffs")
def test_coefficients_by_size(case):
    agree(run(case).coefficient_by_size, case["values"]["ave_coeffs"], case)


@of_kind("dominance")
def test_complete_dominance(case):
    result = run(case)
    agree(result.dominance, case["values"]["complete_proportion"], case)
    complete = (result.dominance_levels == "complete").astype(float)
    agree(0.5 + (complete - complete.T.to_numpy()) / 2, case["values"]["complete"], case)


@of_kind("bootstrap")
def test_intervals(case):
    result, values = run(case), case["values"]
    table = result.table
    resampled = pd.DataFrame(result.uncertainty.resamples.importance, columns=table.index)
    agree(resampled.std(), values["sd"], case, "sd")
    for end, name, quantile in (("low", "lower", 0.025), ("high", "upper", 0.975)):
        agree(resampled.quantile(quantile), values[name], case, "interval_ends")
        agree(table[f"share_{end}"] / 100, values[f"share_{name}"], case, "interval_ends")
        agree(table[f"rank_{end}"], values[f"rank_{name}"], case, "rank_ends")
        gaps = {pair: resampled[pair.split(" - ")] @ [1, -1] for pair in values[f"diff_{name}"]}
        agree(pd.DataFrame(gaps).quantile(quantile), values[f"diff_{name}"], case, "interval_ends")


def test_a_survey_with_many_blanks_gets_em_by_default():
    result = sc.analyze(reference.shared("reference/bank.csv"), outcome="Overall", drivers=BANK)
    assert (result.missing, result.n) == ("em", 762)
    expected = [23.83, 14.69, 16.99, 28.56, 8.18, 7.75]
    assert result.table["share"].tolist() == pytest.approx(expected, abs=0.05)
