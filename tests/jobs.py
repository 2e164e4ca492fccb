"""The three typical studies, as analyses of the synthetic samples."""

from functools import cache

import shapley_core as sc
from shapley_core.paths import ASSETS

SAMPLES = ASSETS / "samples"
CONSIDER = "Would you consider this coffee shop next time you buy a coffee?"


@cache
def sample(name):
    return sc.read_survey(SAMPLES / name)


def recommendation():
    survey = sample("broadband_qualtrics.csv")
    drivers = [f"Q4_{i}" for i in range(1, 15)]
    return survey, sc.Spec(
        outcome="Q1", drivers=drivers, weight="Weight", segments={"by": "Region"}
    )


def tracker():
    survey = sample("coffee_wave1.sav")
    stack = sc.find_grid(survey)
    drivers = survey.prepare(sc.Spec(stack=stack)).batteries["Brand attributes"]
    return survey, sc.Spec(
        stack=stack,
        outcome=CONSIDER,
        drivers=drivers,
        controls=["Brand"],
        weight="weight",
        segments={"by": "Brand"},
    )


def engagement():
    survey = sample("staff_engagement.xlsx")
    themes = dict(survey.batteries)
    return survey, sc.Spec(
        averages={"Engagement index": themes.pop("Engagement")},
        outcome="Engagement index",
        drivers=[name for items in themes.values() for name in items],
        themes=themes,
        performance="top_box",
        segments={"by": "Department"},
    )
