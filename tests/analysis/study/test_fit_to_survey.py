"""A saved analysis on a later wave."""

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from shapley_core.analysis.study.fit_to_survey import roles_of
from shapley_core.analysis.study.saved import Saved
from tests.survey.support import AGREE, from_columns, from_spss

RATINGS = [1.0, 2.0, 3.0, 4.0, 5.0] * 8


def saved(survey, **choices):
    return Saved.read(Saved.of(survey, sc.Spec(**choices)).to_bytes())


def test_a_missing_column_is_known_by_its_wording_and_role(tmp_path):
    labels = {"y": "Overall", "Q1": "Value for money", "Q2": "Staff"}
    first = from_spss(tmp_path, dict.fromkeys(labels, RATINGS), column_labels=labels)
    analysis = saved(first, outcome="y", drivers=["Q1", "Q2"], filters={"Q1": [4, 5]})
    later = from_columns(y=RATINGS, Q2=RATINGS)
    (missing,) = analysis.fitting(later).undecided
    assert "Value for money" in missing.sentence
    assert roles_of(analysis.study.analyses, "Q1") == "a driver and a filter"
    with pytest.raises(sc.ShapleyError, match="cannot stand for both “Q1” and “Q2”"):
        analysis.applied(later, {"Q1": "Q2"})


def test_a_top_box_keeps_its_meaning_when_nobody_chose_the_ends():
    box = {"q": {"at_least": 4}}
    analysis = saved(from_columns(q=AGREE * 9), drivers=["q"], recodes=box)
    later = from_columns(q=AGREE[1:4] * 9)
    assert analysis.fitting(later).changes == ()
    assert later.prepare(analysis.applied(later))["q"].scores()[:3].tolist() == [0, 0, 1]


def test_a_range_filter_keeps_everyone_who_qualifies_in_the_next_wave():
    first, later = (np.random.default_rng(seed).integers(10, 900, 400) for seed in (1, 2))
    analysis = saved(from_columns(Spend=first), filters={"Spend": {"low": 95, "high": 399}})
    survey = from_columns(Spend=later)
    assert survey.prepare(analysis.applied(survey)).n_rows == ((later >= 95) & (later <= 399)).sum()


def test_a_grid_question_that_the_analysis_does_not_use_may_go():
    rng = np.random.default_rng(0)
    questions, brands = ("Liking", "Fun", "Cheap", "Modern"), ("Alder", "Birch", "Cedar")
    wide = pd.DataFrame({f"{q} - {b}": rng.integers(1, 6, 50) for q in questions for b in brands})
    first = sc.read_survey(wide)
    analysis = saved(first, stack=sc.find_grid(first), outcome="Liking", drivers=["Fun", "Cheap"])
    later = sc.read_survey(wide.iloc[:, :-3])
    assert tuple(analysis.applied(later).stack.questions) == questions[:-1]


def test_a_new_answer_in_a_hand_set_order_is_asked_about_and_placed():
    tiers, rng = ["Bronze", "Silver", "Gold"], np.random.default_rng(0)

    def wave(answers):
        return from_columns(y=rng.integers(0, 11, 120), tier=rng.choice(answers, 120))

    analysis = saved(wave(tiers), outcome="y", drivers=["tier"], recodes={"tier": {"order": tiers}})
    later = wave([*tiers, "Platinum"])
    spec = analysis.applied(later)
    with pytest.raises(sc.OpenQuestion, match="Platinum"):
        sc.analyze(later, spec, resamples=0)
    placed = spec.recoded("tier", order=[*tiers, "Platinum"])
    assert sc.analyze(later, placed, resamples=0).n == 120
