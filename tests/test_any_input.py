"""Any table and any saved analysis gives a valid result or a ShapleyError, and nothing else."""

import io
import json
import os
import re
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
from shapley_core.report.story.storyboard import Storyboard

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
def studies(draw, sound=False):
    """A sound one has enough rows, columns that vary, and only options that suit them."""
    rows = draw(st.sampled_from([160, 300] if sound else [1, 4, 9, 25, 70, 70, 160, 160]))
    kinds = ["rating", "eleven", "tick", *(["number", "huge", "words"] if sound else KINDS)]
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    common, table = rng.standard_normal(rows), {}
    for name in "yabcd":
        kind = draw(st.sampled_from(kinds))
        own = draw(st.sampled_from([1, 1, int(sound)])) * rng.standard_normal(rows)
        blanks = draw(st.sampled_from([0, 0, 0, 0.1, 0.2 if sound else 0.5]))
        table[name] = pd.Series(KINDS[kind](common + own)).mask(rng.random(rows) < blanks)
    table["w"] = rng.lognormal(0, draw(st.sampled_from([0.3, 0.5 if sound else 8])), rows) * (
        rng.random(rows) > 0.05
    )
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
    if sound:
        optional = {key: optional[key] for key in ("weight", "controls", "themes", "performance")}
        optional |= {
            "missing": st.sampled_from(["listwise", "em"]),
            "segments": st.just({"by": "g"}),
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
    board = Storyboard.of([Story.of(result)])
    for exhibit in map(board.exhibit, board.offered):
        assert not re.search(r"\bnan\b", repr(exhibit)), exhibit
        assert not isinstance(exhibit, Bars) or exhibit.bars
    assert board.sheets()


def analysed(study, as_file):
    table, options = study
    source = io.BytesIO(table.to_csv(index=False).encode()) if as_file else table
    return sc.analyze(source, accept_proposals=True, **options)


@seeded
@given(studies(), st.booleans())
def test_any_table_gives_a_valid_result_or_a_refusal(study, as_file):
    with suppress(sc.ShapleyError):
        check(analysed(study, as_file))


@settings(seeded, max_examples=seeded.max_examples // 3)
@given(studies(sound=True), st.booleans())
def test_a_sound_table_is_never_refused(study, as_file):
    check(analysed(study, as_file))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


TEXTS = [path.read_text(encoding="utf-8") for path in sorted(RELEASED.glob("format-*.json"))]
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


def opened(content):
    survey = sc.read_survey(RELEASED / "brands.csv")
    return sc.analyze(survey, Saved.read(json.dumps(content).encode()).applied(survey))


@seeded
@given(st.sampled_from(TEXTS), st.data())
def test_any_saved_analysis_gives_a_valid_result_or_a_refusal(text, data):
    content = json.loads(text)
    edit = st.tuples(st.sampled_from(list(places(content))[1:]), values)
    edits = data.draw(st.lists(edit, min_size=1, max_size=2))
    for (*parents, last), value in sorted(edits, key=lambda edit: -len(edit[0])):
        holder = content
        for key in parents:
            holder = holder[key]
        holder[last] = value
    with suppress(sc.ShapleyError):
        check(opened(content))


SOUND_EDITS = {
    "weight": st.none(),
    "controls": st.just([]),
    "themes": st.just({}),
    "filters": st.sampled_from([{}, {"Region": ["West", "South"]}]),
    "missing": st.sampled_from(["auto", "em", "pairwise"]),
    "seed": st.integers(0, 99),
    "resamples": st.sampled_from([0, 8]),
    "segments": st.sampled_from([None, {"by": "Region"}]),
    "deck": st.builds(dict, title=st.text(max_size=20)),
}


@settings(seeded, max_examples=seeded.max_examples // 6)
@given(st.sampled_from(TEXTS), st.fixed_dictionaries({}, optional=SOUND_EDITS))
def test_a_sound_saved_analysis_is_never_refused(text, edits):
    content = json.loads(text)
    for spec in content.get("analyses") or [content["spec"]]:
        spec.update(edits)
    check(opened(content))
