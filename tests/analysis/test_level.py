"""The level is the topline's, whatever the model does with blanks."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapley_core as sc
from benchmarks.advice import answers, ratings
from benchmarks.synthetic import frame, names
from tests.reference import SHARED


def survey(rows=600, seed=0, outcome="Likelihood to recommend"):
    rng = np.random.default_rng(seed)
    x = ratings(rng, rows, np.full(3, 3.5))
    y = answers((x - 3.5) @ [0.8, 0.5, 0.3], 1.4 * rng.standard_normal(rows))
    return frame(x, y, w=rng.uniform(0.5, 2, rows)).rename(columns={"y": outcome})


def analyze(table, outcome="Likelihood to recommend", **options):
    return sc.analyze(table, outcome=outcome, drivers=names(3), resamples=0, **options)


def points(y):
    return 100.0 * (y >= 9) - 100.0 * (y <= 6)


@pytest.mark.parametrize(("blank", "method"), [(0.25, "listwise"), (0.35, "em")])
def test_the_level_is_from_everyone_on_either_side_of_the_switch_to_em(blank, method):
    table = survey()
    y = table["Likelihood to recommend"]
    table["x1"] = table["x1"].mask(y.rank(method="first") > (1 - blank) * len(y))
    result = analyze(table, weight="w", routed={"x1": False})
    assert result.missing == method
    assert (result.level.name, result.level.n) == ("NPS", 600)
    assert result.level.value == pytest.approx(np.average(points(y), weights=table["w"]))
    assert result.what_if({}).level.now == pytest.approx(result.level.value)
    assert result.table["answered"].tolist() == [table["x1"].count(), 600, 600]
    mean = np.average(table["x2"], weights=table["w"])
    assert result.priorities().at["x2", "mean"] == pytest.approx(mean)


def test_the_interval_is_students_and_counts_a_person_once():
    table = survey(200)
    expected = stats.ttest_1samp(points(table["Likelihood to recommend"]), 0).confidence_interval()
    thrice = pd.concat([table.assign(person=table.index + 1000)] * 3, ignore_index=True)
    for level in (analyze(table).level, analyze(thrice, respondent="person").level):
        assert (level.low, level.high, level.n) == pytest.approx((*expected, 200))


def test_only_a_recommendation_question_or_the_users_choice_makes_an_nps():
    table = survey(outcome="Satisfaction")
    y = table["Satisfaction"]
    expected = {
        "auto": ("Mean", y.mean()),
        "nps": ("NPS", points(y).mean()),
        "top_box": ("Top box", 100 * (y >= 9).mean()),
    }
    for asked, (name, value) in expected.items():
        level = analyze(table, "Satisfaction", level=asked).level
        assert (level.name, level.value) == (name, pytest.approx(value))
    with pytest.raises(sc.ShapleyError, match="NPS needs answers from 0 to 10"):
        _ = analyze(table.assign(Satisfaction=y // 2), "Satisfaction", level="nps").level


def test_a_cut_belongs_to_the_outcomes_role():
    table = survey()
    y = table["Likelihood to recommend"]
    cut = analyze(table, cut={"at_most": 6})
    boxed = analyze(table, recodes={y.name: {"at_most": 6}})
    pd.testing.assert_frame_equal(cut.table, boxed.table)
    assert (cut.level.name, cut.level.value) == ("Percent", pytest.approx(100 * (y <= 6).mean()))
    assert cut.directions.lower_is_better
    swapped = sc.analyze(table, cut.spec, outcome="x1", drivers=[y.name, "x2"], cut=None)
    assert swapped.table.at[y.name, "direction"] == 1
    assert swapped.priorities().at[y.name, "mean"] == pytest.approx(y.mean())


def test_a_tracker_starts_from_its_latest_wave():
    first, second = survey(seed=1), survey(seed=2)
    first["x2"] = (first["x2"] + 1).clip(upper=5)
    second["x2"] = (second["x2"] - second.index % 3).clip(lower=1)
    added = sc.add_wave(sc.read_survey(first), second)
    one_file = pd.concat([first.assign(Wave="Wave 1"), second.assign(Wave="Wave 2")])
    for result in (analyze(added), analyze(one_file, segments={"by": "Wave"})):
        assert (result.level.wave, result.level.n, result.n) == ("Wave 2", 600, 1200)
        assert result.level.value == pytest.approx(points(second["Likelihood to recommend"]).mean())
        assert result.priorities().at["x2", "mean"] == pytest.approx(second["x2"].mean())
        assert result.what_if({}).level.now == pytest.approx(result.level.value)
    assert analyze(one_file).level.n == 1200


def test_the_nps_of_a_real_survey_is_its_toplines():
    path = SHARED / "real" / "mobile.sav"
    if not path.exists():
        pytest.skip("The real surveys are not here.")
    drivers = [f"Q12_{item}" for item in range(1, 7)]
    level = sc.analyze(path, outcome="Q8", drivers=drivers, resamples=0).level
    assert (level.name, round(level.value, 1), level.n) == ("NPS", 34.2, 895)
