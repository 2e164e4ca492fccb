from pathlib import Path

import numpy as np
import pytest

import shapley_core as sc
from benchmarks import synthetic
from shapley_core.analysis.study.settle import settled
from shapley_core.analysis.study.study import Study

TABLE = synthetic.ratings(np.random.default_rng(0), 300, 4, points=5).assign(
    team=["A", "B", "C"] * 100, metal=["Tin", "Zinc", "Lead", "Iron"] * 75
)
SURVEY = sc.read_survey(TABLE)
START = sc.Spec(
    outcome="y",
    drivers=["x1", "x2", "x3"],
    cut={"at_most": 2},
    what_if={"x1": 4, "x2": 4},
    scenarios={"Plan": {"x1": 4}},
    better={"x1": "higher"},
    focus={"column": "team", "group": "A", "benchmark": "B"},
)


def after(change, start=START):
    spec, notes = settled(start, change(start), SURVEY)
    sc.analyze(SURVEY, spec, resamples=0).what_if() if spec.outcome else None
    return spec, " ".join(map(str, notes))


def test_an_unrelated_change_drops_nothing():
    assert after(lambda s: s.with_(seed=1)) == (START.with_(seed=1), "")


@pytest.mark.parametrize(
    "change",
    [
        lambda spec: spec.recoded("x1", reverse=True),
        lambda spec: spec.recoded("x1", at_least=4),
        lambda spec: spec.with_(categorical=["x1"]),
    ],
)
def test_a_target_goes_with_the_scores_that_it_was_set_on(change):
    spec, said = after(change)
    assert (spec.what_if, spec.scenarios, spec.better) == ({"x2": 4}, {}, {})
    assert "“x1”" in said


def test_the_cut_stays_with_the_role_and_not_with_the_column():
    spec, said = after(lambda s: s.with_(outcome="x4", drivers=["x1", "x2", "y"]))
    assert spec.cut is None
    assert "box was dropped" in said
    assert sc.analyze(SURVEY, spec, resamples=0).table.loc["y", "direction"] == 1


def test_options_settle_a_spec_as_an_edit_does_and_are_themselves_kept():
    roles = {"outcome": "x4", "drivers": ["x1", "y"], "resamples": 0}
    spec = sc.analyze(SURVEY, START, recodes={"x1": {"reverse": True}}, **roles).spec
    assert (spec.cut, spec.what_if, spec.better) == (None, {}, {})
    assert sc.analyze(SURVEY, START, cut=START.cut, **roles).spec.cut == START.cut


def test_an_average_goes_with_the_order_that_it_used():
    start = sc.Spec(
        recodes={"metal": {"order": ["Tin", "Zinc", "Lead", "Iron", "Gold"]}},
        averages={"Both": ["metal", "x4"]},
        outcome="Both",
        drivers=["x1"],
    )
    spec, said = after(lambda s: s.with_(recodes={}), start)
    assert (spec.averages, spec.outcome, spec.drivers) == ({}, None, ("x1",))
    assert "“Both”" in said


def test_the_focus_follows_a_renaming_and_goes_with_its_group():
    assert (
        after(lambda s: s.with_(groups={"team": {"merge": {"Us": ["A"]}}}))[0].focus.group == "Us"
    )
    assert after(lambda s: s.with_(filters={"team": ["A", "C"]}))[0].focus.benchmark == "best"
    spec, said = after(lambda s: s.with_(filters={"team": ["B", "C"]}))
    assert (spec.focus, spec.what_if) == (None, {})
    assert "“A”" in said


def test_stacking_holds_the_brand_constant_until_the_user_says_otherwise():
    survey = sc.read_survey(Path(__file__).parents[2] / "data" / "saved" / "brands.csv")
    stack, roles = (
        sc.find_grid(survey),
        {"outcome": "Recommend", "drivers": ["Fun"], "resamples": 0},
    )
    stacked = settled(sc.Spec(), sc.Spec().with_(stack=stack), survey)[0]
    assert stacked.controls == ("Brand",)
    assert settled(stacked, stacked.with_(controls=[]), survey)[0].controls == ()
    assert settled(stacked, stacked.with_(stack=None), survey)[0] == sc.Spec()
    assert sc.analyze(survey, stack=stack, **roles).spec.controls == ("Brand",)
    assert sc.analyze(survey.prepare(stacked), **roles).spec.controls == ("Brand",)
    assert sc.analyze(survey, stack=stack, controls=[], **roles).r2_controls == 0


def test_the_analyses_of_a_study_share_the_surveys_preparation_and_nothing_else():
    study = Study(analyses=[START]).added(copy=True)
    study = study.with_spec(study.spec.recoded("x2", reverse=True).with_(filters={"team": ["A"]}))
    first, second = study.analyses
    assert first.recode("x2").reverse
    assert (first.filters, second.filters) == ({}, {"team": ("A",)})
    assert study.removed().analyses == (first,)
