"""Any table and any saved analysis gives a valid result or a ShapleyError, and nothing else."""

import io
import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import shapley_core as sc
from shapley_core.analysis.study.saved import Saved
from shapley_core.report.exhibit import Bars
from shapley_core.report.story.catalogue import Story

RELEASED = Path(__file__).parent / "data" / "saved"
seeded = settings(
    max_examples=int(os.environ.get("SHAPLEY_EXAMPLES", 120)),
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

AGREE = np.array(["Disagree", "Neutral", "Agree", "Strongly agree", "Don't know"])
KINDS = {
    "rating": lambda z: np.clip(np.round(3 + z), 1, 5),
    "eleven": lambda z: np.clip(np.round(6 + 2 * z), 0, 10),
    "number": lambda z: z,
    "huge": lambda z: z * 1e60,
    "tiny": lambda z: 1 + z * 1e-13,
    "skewed": lambda z: np.exp(6 * z),
    "tick": lambda z: (z > 0) * 1.0,
    "rare": lambda z: (z == z.max()) * 1.0,
    "constant": lambda z: z * 0 + 3,
    "infinite": lambda z: np.where(z > 1, np.inf, z),
    "words": lambda z: AGREE[np.digitize(z, [-1, 0, 1, 2])],
    "category": lambda z: np.array(["red", "blue", "=1+1"])[np.digitize(z, [-0.5, 1.5])],
    "date": lambda z: pd.Timestamp("2026-05-01") + pd.to_timedelta(np.round(60 * z), "D"),
}


@st.composite
def studies(draw):
    rows = draw(st.sampled_from([1, 4, 9, 25, 70, 70, 160, 160]))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    common, table = rng.standard_normal(rows), {}
    for name in "yabcd":
        kind = draw(st.sampled_from(["rating", "eleven", "tick", *KINDS]))
        own = draw(st.sampled_from([1, 1, 0])) * rng.standard_normal(rows)
        blanks = draw(st.sampled_from([0, 0, 0, 0.1, 0.5]))
        table[name] = pd.Series(KINDS[kind](common + own)).mask(rng.random(rows) < blanks)
    table["w"] = rng.lognormal(0, draw(st.sampled_from([0.3, 8])), rows) * (rng.random(rows) > 0.05)
    table["g"] = rng.choice(["p", "q", "r", None], rows, p=[0.5, 0.4, 0.07, 0.03])
    drivers = draw(st.lists(st.sampled_from("abc"), min_size=1, unique=True))
    optional = {
        "weight": st.just("w"),
        "controls": st.just(["d"]),
        "categorical": st.just(drivers[:1]),
        "themes": st.just({"T": drivers[:2]}),
        "respondent": st.sampled_from("gd"),
        "model": st.sampled_from(["linear", "ordinal"]),
        "missing": st.sampled_from(["listwise", "em", "pairwise"]),
        "performance": st.just("top_box"),
        "what_if": st.just({drivers[0]: 1}),
        "segments": st.fixed_dictionaries(
            {
                "by": st.sampled_from("gd"),
                "min_to_model": st.sampled_from([None, 1]),
                "waves": st.booleans(),
            }
        ),
    }
    always = {
        "outcome": st.just("y"),
        "drivers": st.just(drivers),
        "resamples": st.sampled_from([0, 1, 8]),
    }
    return pd.DataFrame(table), draw(st.fixed_dictionaries(always, optional=optional))


def check(result):
    table = result.table
    assert (table["share"] >= 0).all()
    assert table["share"].sum() == pytest.approx(100)
    assert 0 <= result.r2_controls <= result.r2 <= 1
    if result.spec.resamples:
        assert table["share"].between(table["share_low"], table["share_high"]).all()
        assert table["p_value"].between(0, 1).all()
    story = Story.of(result)
    for key in story.offers:
        with suppress(sc.ShapleyError):
            exhibit = story.exhibit(key)
            assert "nan" not in repr(exhibit).replace("Dominance", "").replace("dominance", "")
            assert not isinstance(exhibit, Bars) or exhibit.bars
    assert story.sheets()


@seeded
@given(studies(), st.booleans())
def test_any_table(study, as_file):
    table, options = study
    with suppress(sc.ShapleyError):
        source = io.BytesIO(table.to_csv(index=False).encode()) if as_file else table
        check(sc.analyze(source, **options))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


TEXT = (RELEASED / "format-1.json").read_text(encoding="utf-8")
words = st.sampled_from(
    ["", "Fun", "Loyalty", "Brand", "Region", "Weight", "Fun - Alder", "em", "\ud800"]
)
leaves = st.one_of(
    st.none(), st.booleans(), st.integers(-2, 12), st.sampled_from([10**30, 0.5, 1e308]), words
)
values = st.one_of(
    leaves,
    st.lists(leaves, max_size=3),
    st.dictionaries(words, st.lists(words, max_size=2) | leaves, max_size=2),
)


@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from(list(places(json.loads(TEXT)))[1:]), values),
        min_size=1,
        max_size=2,
    )
)
def test_any_saved_analysis(edits):
    content = json.loads(TEXT)
    for (*parents, last), value in sorted(edits, key=lambda edit: -len(edit[0])):
        holder = content
        for key in parents:
            holder = holder[key]
        holder[last] = value
    survey = sc.read_survey(RELEASED / "brands.csv")
    with suppress(sc.ShapleyError):
        check(sc.analyze(survey, Saved.read(json.dumps(content).encode()).applied(survey)))
