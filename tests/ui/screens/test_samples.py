"""The samples are what their generator makes, and hold what they claim, read with plain pandas."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from shapley_core.paths import ASSETS
from shapley_core.ui.screens.data.samples import SAMPLES
from tools import make_samples

FOLDER = ASSETS / "samples"


def load(path):
    if path.suffix == ".sav":
        return pyreadstat.read_sav(path)[0]
    if path.suffix == ".xlsx":
        return pd.read_excel(path, sheet_name="Responses", header=3, engine="calamine")
    return pd.read_csv(path, skiprows=[1, 2] if "qualtrics" in path.name else None)


def test_the_offered_samples_are_what_the_generator_makes(tmp_path):
    make_samples.write(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {sample.path.name for sample in SAMPLES}
    for sample in SAMPLES:
        pd.testing.assert_frame_equal(load(sample.path), load(tmp_path / sample.path.name))


def test_the_airline_sample_is_sound():
    survey = load(FOLDER / "airline.csv")
    services = survey.loc[:, "Value for money":"Cabin noise"]
    links = services.corrwith(survey["Overall rating"])
    assert services.shape == (2400, 12)
    assert len(survey.dropna()) / len(survey) == pytest.approx(0.85, abs=0.02)
    assert list(links.index[links < 0]) == ["Cabin noise"]
    assert np.abs(np.triu(services.corr(), 1)).max() < 0.6


def test_the_recommendation_study_has_previews_dont_knows_and_a_twin():
    export = load(FOLDER / "broadband_qualtrics.csv")
    people = export[export["Status"] == "IP Address"]
    items = people.filter(like="Q4_")
    assert items.shape == (1200, 14)
    assert set(export["Status"]) == {"IP Address", "Survey Preview", "Spam"}
    assert (items == "Don't know").any().all()
    by_overall_satisfaction = people.groupby("Q3")["Q1"].transform("mean")
    assert by_overall_satisfaction.corr(people["Q1"]) > 0.85


def test_the_tracker_keeps_not_shown_apart_from_not_ticked():
    survey = load(FOLDER / "coffee_wave1.sav")
    assert survey.filter(regex=r"^Q5_\d+_[1-6]$").shape == (1500, 210)
    for brand in range(1, 7):
        blanks = survey.filter(regex=rf"^Q[45]_(\d+_)?{brand}$").isna()
        assert blanks.eq(survey[f"Q1_{brand}"] == 0, axis=0).all(axis=None)
    assert survey["Q5_1_99"].eq(survey.loc[:, "Q5_1_1":"Q5_1_6"].sum(axis=1) == 0).all()


def test_value_for_money_overtakes_taste_in_the_second_wave():
    def link(wave, attribute):
        survey = load(FOLDER / f"coffee_wave{wave}.sav")
        considers = survey.loc[:, "Q4_1":"Q4_6"].replace({2: 0, 99: np.nan})
        ticks = survey.loc[:, f"Q5_{attribute}_1" : f"Q5_{attribute}_6"]
        return pd.Series(considers.to_numpy().ravel()).corr(pd.Series(ticks.to_numpy().ravel()))

    taste, value = 1, 12
    assert link(1, taste) > link(1, value)
    assert link(2, taste) < link(2, value)


def test_the_engagement_survey_has_blanks_and_tiny_departments():
    survey = load(FOLDER / "staff_engagement.xlsx")
    items = survey.filter(regex=r"^(?!Engagement).* - ")
    sizes = survey["Department"].value_counts()
    assert items.shape == (6000, 45)
    assert len({name.split(" - ")[0] for name in items}) == 8
    assert items.isna().mean(axis=None) == pytest.approx(0.05, abs=0.005)
    assert (len(sizes), (sizes < 50).sum(), (sizes < 5).sum()) == (25, 7, 1)
