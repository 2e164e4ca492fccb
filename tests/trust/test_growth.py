"""Ten times the rows, or the columns, cost about ten times the memory and the work, at most.

Work is counted in function calls, which unlike seconds do not depend on the machine.
"""

import cProfile
import gc
import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import shapley_core as sc
from shapley_core.survey import add_wave, match_columns, outline

ABOUT_TEN = 13
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", ""])
DRIVERS = [f"Q1_{item}" for item in range(2, 9)]


def export(rows, columns, wording="Q", seed=0):
    """Batteries of ten, in codes and in words by turns, with the columns that grow with rows."""
    rng = np.random.default_rng(seed)
    level = (rng.random((rows, 1)) + rng.random((rows, columns))) / 2
    codes = np.where(rng.random(level.shape) < 0.02, -1, (5 * level).astype(int))
    answers = {
        f"{wording}{i // 10 + 1}_{i % 10 + 1}": (
            np.array([*"12345", ""]) if i // 10 % 2 else AGREEMENT
        )[codes[:, i]]
        for i in range(columns)
    }
    others = {
        "id": [f"R_{row:06}" for row in range(rows)],
        "comment": [f"It was fine, but visit {row} could have been quicker" for row in range(rows)],
        "weight": rng.uniform(0.5, 1.5, rows),
        "region": rng.choice(["North", "South", "East"], rows),
    }
    return pd.DataFrame(answers | others).to_csv(index=False).encode()


def steps(rows, columns):
    """A job, step by step, so that a cheap step's growth cannot hide behind a costly one."""
    data, renamed = export(rows, columns), sc.read_survey(io.BytesIO(export(50, columns, "V")))
    options = {"outcome": "Q1_1", "drivers": DRIVERS, "weight": "weight", "resamples": 20}
    survey, later = (
        sc.read_survey(io.BytesIO(one)) for one in (data, export(rows, columns, seed=1))
    )
    return {
        "read": lambda: sc.read_survey(io.BytesIO(data)),
        "score": lambda: [survey[name].answers() for name in survey.names],
        "find a grid": lambda: sc.find_grid(survey),
        "analyse": lambda: sc.analyze(survey, **options).findings,
        "fill blanks": lambda: sc.analyze(survey, **options, missing="em").table,
        "compare": lambda: sc.compare(survey, by="region", **options).table,
        "match columns": lambda: match_columns(outline(survey, survey.names), renamed),
        "add a wave": lambda: add_wave(survey, later),
    }


def memory(step):
    """Python's and NumPy's peak, and all that Arrow allocates."""
    arrow = pa.default_memory_pool().total_bytes_allocated
    before = arrow()
    gc.collect()
    tracemalloc.start()
    try:
        step()
        return tracemalloc.get_traced_memory()[1] + arrow() - before
    finally:
        tracemalloc.stop()


def calls(step):
    with cProfile.Profile() as profile:
        step()
    return sum(entry.callcount for entry in profile.getstats())


@pytest.fixture(scope="module", autouse=True)
def loaded():
    """The first use of each step imports and compiles, which would flatter every ratio."""
    for step in steps(300, 20).values():
        step()


@pytest.mark.parametrize("cost", [memory, calls])
@pytest.mark.parametrize(
    ("usual", "tenfold"),
    [((600, 20), (6000, 20)), ((200, 30), (200, 300))],
    ids=["rows", "columns"],
)
def test_ten_times_the_file_costs_about_ten_times_as_much(cost, usual, tenfold):
    small, large = steps(*usual), steps(*tenfold)
    smaller = {name: cost(step) for name, step in small.items()}
    ratios = {name: cost(step) / smaller[name] for name, step in large.items()}
    assert {name: round(ratio) for name, ratio in ratios.items() if ratio > ABOUT_TEN} == {}
