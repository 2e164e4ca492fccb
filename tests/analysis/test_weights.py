"""Columns that are no weights, and weights with blanks."""

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from shapley_core.analysis.preparation_questions import preparation_questions
from shapley_core.analysis.weights import weights_of

N = 200
RNG = np.random.default_rng(0)
REAL = RNG.uniform(0.5, 1.5, N)


def asked(name, values, **others):
    survey = sc.read_survey(pd.DataFrame({"y": RNG.integers(0, 11, N), name: values} | others))
    spec = sc.Spec(outcome="y", weight=name)
    return survey, spec, preparation_questions(survey, spec)


@pytest.mark.parametrize(
    ("name", "values", "what"),
    [
        ("ID", np.arange(1, N + 1), "an ID"),
        ("Panel no", RNG.permutation(9000)[:N] + 1000, "an ID"),
        ("ResponseId", [f"R_{i:05}x" for i in range(N)], "an ID"),
        ("Age", RNG.integers(18, 80, N), "an answer"),
        ("Staff", RNG.integers(1, 6, N), "a rating"),
        ("Member", RNG.integers(0, 2, N), "a yes/no question"),
        ("Watches their weight", RNG.choice(["Yes", "No"], N), "a yes/no question"),
    ],
)
def test_a_column_that_is_no_weight_is_asked_about(name, values, what):
    survey, spec, (question,) = asked(name, values, wgt=REAL)
    assert what in question.text
    assert spec.merged(question.proposal.changes).weight == "wgt"
    for option in question.options:
        assert preparation_questions(survey, spec.merged(option.changes)) == []


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("rim", REAL),
        ("Weight", RNG.integers(1, 6, N)),
        ("w", RNG.integers(1, 6, N)),
        ("copies", RNG.integers(1, 4, N)),
        ("Weight", np.where(np.arange(N) < 4, np.nan, REAL)),
    ],
)
def test_a_real_weight_raises_no_question(name, values):
    assert asked(name, values)[2] == []


def test_blank_weights_are_left_out_or_given_the_mean():
    weights = np.where(np.arange(N) < 60, np.nan, REAL)
    survey, spec, (question,) = asked("wgt", weights)
    assert "60 of 200" in question.text
    left_out, filled, _ = (spec.merged(option.changes) for option in question.options)
    assert np.isnan(weights_of(survey, left_out)).sum() == 60
    assert weights_of(survey, filled)[:60] == pytest.approx(REAL[60:].mean())


def test_those_screened_out_need_no_weight():
    out = np.arange(N) < 60
    outcome = np.where(out, np.nan, RNG.integers(0, 11, N))
    assert asked("wgt", np.where(out, np.nan, REAL), y=outcome)[2] == []
