"""Small surveys to test with, and a Shapley regression by its definition."""

import io
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from shapley_core.survey import read_survey

FILES = Path(__file__).parents[1] / "data" / "survey-files"
OUTSIDE = Path(__file__).parents[3] / "shared" / "data"
NAN = np.nan
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def outside(name):
    """A public data file that is kept outside the project."""
    if not (OUTSIDE / name).exists():
        pytest.skip(f"{name} is not available")
    return OUTSIDE / name


def from_text(text, saved_as="utf-8", **options):
    return read_survey(io.BytesIO(text.encode(saved_as)), name="test.csv", **options)


def from_columns(**columns):
    return read_survey(pd.DataFrame(columns))


def column_of(answers):
    return from_columns(answer=answers)["answer"]


def from_spss(folder, columns, name="test.sav", **metadata):
    pyreadstat.write_sav(pd.DataFrame(columns), folder / name, **metadata)
    return read_survey(folder / name)


def assert_scores(column, expected):
    np.testing.assert_array_equal(column.scores(), np.array(expected, float))


def brute_force(survey, outcome, drivers, weight=None):
    """Base, R², shares and signs on the complete rows, from one regression per subset."""
    data = np.column_stack([survey[name].scores() for name in (outcome, *drivers)])
    weights = survey[weight].scores() if weight else np.ones(len(data))
    complete = ~np.isnan(data).any(axis=1)
    cov = np.cov(data[complete].T, aweights=weights[complete])
    players = range(1, len(drivers) + 1)
    r2 = {(): 0.0}
    for size in players:
        for s in combinations(players, size):
            r2[s] = cov[0, s] @ np.linalg.solve(cov[np.ix_(s, s)], cov[0, s]) / cov[0, 0]
    gains = [
        sum(
            (r2[tuple(sorted((*s, i)))] - r2[s]) / comb(len(drivers) - 1, len(s))
            for s in r2
            if i not in s
        )
        for i in players
    ]
    shares = 100 * np.array(gains) / sum(gains)
    return int(complete.sum()), r2[tuple(players)], shares, np.sign(cov[0, 1:]).tolist()
