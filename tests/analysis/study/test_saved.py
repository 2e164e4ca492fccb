import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.analysis.study.saved import MAX_BYTES, Saved
from tests import brute_force, jobs

RELEASED = Path(__file__).parents[2] / "data" / "saved"


def table(seed=0):
    return synthetic.ratings(np.random.default_rng(seed), 300, 4, points=5)


def saved(**options):
    spec = sc.Spec(outcome="y", drivers=names(4), **options)
    return Saved.read(Saved.of(sc.read_survey(table()), spec).to_bytes())


def assert_holds(found, written):
    """Everything that was written is there, beside any settings that came later."""
    if isinstance(written, dict):
        for key, value in written.items():
            assert_holds(found[key], value)
    else:
        assert found == written


def test_a_file_of_format_1_opens_whole_and_gives_its_numbers():
    survey = RELEASED / "brands.csv"
    spec = sc.load_analysis(RELEASED / "format-1.json", survey)
    written = json.loads((RELEASED / "format-1.json").read_bytes())["spec"]
    assert spec.labels == {"Slow": written["recodes"]["Slow"].pop("label")}
    assert_holds(spec.model_dump(mode="json"), written)

    wide = pd.read_csv(RELEASED / "brands.csv").query("Region != 'West'")
    rows = pd.concat(
        wide.filter(like=f" - {brand}")
        .rename(columns=lambda name: name.split(" - ")[0])
        .assign(Weight=wide["Weight"], Brand=number)
        for number, brand in enumerate(["Alder", "Birch"])
    )
    rows = rows.assign(Loyalty=(rows["Recommend"] + rows["Buy again"]) / 2)

    def fit(drivers):
        return brute_force.r2(rows[["Brand", *sorted(drivers)]], rows["Loyalty"], rows["Weight"])

    expected = brute_force.average_gains(fit, [["Fun", "Stylish"], ["Slow"]])
    found = sc.analyze(survey, spec).table
    assert found["importance"].to_dict() == pytest.approx(expected)
    assert found.loc["Slow", ["label", "direction"]].tolist() == ["Quick", 1]


def test_a_file_of_format_2_opens_whole_and_gives_its_numbers():
    survey = sc.read_survey(RELEASED / "brands.csv")
    specs = sc.load_study(RELEASED / "format-2.json", survey)
    written = json.loads((RELEASED / "format-2.json").read_bytes())
    for spec, own in zip(specs, written["analyses"], strict=True):
        assert_holds(spec.model_dump(mode="json"), written["preparation"] | own)
    wide = pd.read_csv(RELEASED / "brands.csv")
    expected = np.average(wide["Recommend - Alder"], weights=wide["Weight"])
    first, second = (sc.analyze(survey, spec) for spec in specs)
    assert first.level.value == pytest.approx(expected)
    assert (second.model, second.people) == ("logistic", (wide["Weight"] >= 0.6).sum())


def test_a_file_of_format_1_is_asked_nothing_and_keeps_its_cut_and_its_shares():
    rows = table().assign(w=np.where(np.arange(300) < 60, np.nan, 1 + np.arange(300) / 300))
    rows.loc[rows.index % 5 < 3, "x4"] = np.nan
    spec = {"outcome": "y", "drivers": names(4), "weight": "w", "model": "linear"}
    spec |= {"missing": "listwise", "recodes": {"y": {"at_least": 4}}}
    content = {"format": "shapley-drivers-analysis", "version": 1, "spec": spec, "columns": {}}
    survey = sc.read_survey(rows)
    loaded = Saved.read(json.dumps(content).encode()).applied(survey)
    assert (loaded.cut.at_least, loaded.recode("y").at_least) == (4, None)
    kept = rows.dropna().assign(y=lambda kept: 1.0 * (kept["y"] >= 4))
    expected = brute_force.shapley(kept, "y", names(4), weight="w")
    assert list(sc.analyze(survey, loaded).table["importance"]) == pytest.approx(expected)


def test_a_saved_file_keeps_the_method_and_holds_no_answers(tmp_path):
    rows = synthetic.blanked(np.random.default_rng(1), table(), 0.2).assign(w=1.2345678)
    result = sc.analyze(rows, outcome="y", drivers=names(4), weight="w")
    sc.export(result, save=tmp_path / "saved.json")
    text = (tmp_path / "saved.json").read_text(encoding="utf-8")
    assert len(text) < 3000
    assert "2345" not in text
    survey = sc.read_survey(rows)
    spec = sc.load_analysis(tmp_path / "saved.json", survey)
    assert (spec.missing, spec.model) == ("em", "linear")
    pd.testing.assert_frame_equal(sc.analyze(survey, spec).table, result.table, check_exact=True)


def test_a_match_renames_a_column_in_every_role():
    analysis = saved(
        themes={"T": ["x1", "x2"]}, recodes={"x1": {"label": "One"}}, what_if={"x1": 4}
    )
    later = sc.read_survey(table(1).rename(columns={"x1": "q1"}).drop(columns="x2"))
    assert [(m.name, m.status) for m in analysis.fitting(later).undecided] == [
        ("x1", "missing"),
        ("x2", "missing"),
    ]
    spec = analysis.applied(later, {"x1": "q1", "x2": None})
    assert (spec.drivers, spec.themes, spec.what_if) == (
        ("q1", "x3", "x4"),
        {"T": ("q1",)},
        {"q1": 4},
    )
    assert spec.labels == {"q1": "One"}


def test_a_new_scale_is_reported_and_stops_a_recode_made_for_the_old_one():
    later = sc.read_survey(table(1).assign(x1=np.arange(300) % 10 + 1))
    assert [match.status for match in saved().fitting(later).changes] == ["rescaled"]
    assert saved().applied(later).drivers == tuple(names(4))
    with pytest.raises(sc.ShapleyError, match="“x1” held a 1 to 5 scale and now holds a 1 to 10"):
        saved(recodes={"x1": {"at_least": 4}}).applied(later)


def test_a_stacked_tracker_reruns_on_its_second_wave():
    first, spec = jobs.tracker()
    second = jobs.sample("coffee_wave2.sav")
    analysis = Saved.read(Saved.of(first, spec).to_bytes())
    matches = {
        m.name: m.name if m.name in second else None for m in analysis.fitting(second).undecided
    }
    result = sc.analyze(second, analysis.applied(second, matches), model="linear", resamples=0)
    assert (result.people, len(result.table)) == (1500, 35)


def test_a_brand_that_is_new_in_the_wave_is_reported():
    wide = pd.read_csv(RELEASED / "brands.csv")
    added = wide.filter(like=" - Birch").rename(columns=lambda name: name.replace("Birch", "Cedar"))
    later = sc.read_survey(pd.concat([wide, added], axis=1))
    [note] = Saved.read(RELEASED / "format-1.json").fitting(later).notes
    assert "“Cedar”" in note


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-40], "damaged"),
        (lambda data: b"[" * 100_000, "damaged"),
        (lambda data: b"\xff\xd8\xff", "damaged"),
        (lambda data: b'{"a": 1}', "not an analysis"),
        (lambda data: data.replace(b'"version": 2', b'"version": 3'), "newer version"),
        (lambda data: data.replace(b'"seed": 0', b'"seed": "x"'), "damaged at “analyses.0.seed”"),
        (lambda data: data + b" " * MAX_BYTES, "limit"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(spoil, cause):
    with pytest.raises(sc.ShapleyError, match=cause):
        Saved.read(spoil(saved().to_bytes()))
