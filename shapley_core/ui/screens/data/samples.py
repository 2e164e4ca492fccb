"""The synthetic surveys that ship with the app. tools/make_samples.py builds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.settle import settled
from shapley_core.analysis.suggest import suggest
from shapley_core.paths import ASSETS
from shapley_core.survey import BRAND, Survey


@dataclass(frozen=True)
class SampleSurvey:
    title: str
    description: str
    path: Path
    choices: Mapping[str, Any] = field(default_factory=dict)
    """What its finished analysis has besides the suggested one."""


SAMPLES = (
    SampleSurvey(
        "Airline passengers",
        "2,400 passengers, 12 service ratings, three cabins and four waves. A good place to start.",
        ASSETS / "samples" / "airline.csv",
    ),
    SampleSurvey(
        "Broadband recommendation",
        "A raw Qualtrics export: 1,200 customers, a 0–10 score and 14 satisfaction items.",
        ASSETS / "samples" / "broadband_qualtrics.csv",
    ),
    SampleSurvey(
        "Supermarket tracker",
        "4,800 people rate 8 supermarkets over six quarters. Greenway is the client.",
        ASSETS / "samples" / "supermarket_tracker.sav",
        {"segments": {"by": "date"}, "focus": {"column": BRAND, "group": "Greenway"}},
    ),
    SampleSurvey(
        "Coffee brand tracker, wave 1",
        "An SPSS file: 1,500 people, with a grid of 35 attributes by 6 brands to stack.",
        ASSETS / "samples" / "coffee_wave1.sav",
    ),
    SampleSurvey(
        "Coffee brand tracker, wave 2",
        "The same tracker a quarter later, for rerunning a saved analysis.",
        ASSETS / "samples" / "coffee_wave2.sav",
    ),
    SampleSurvey(
        "Staff engagement",
        "An Excel file of text answers: 6,000 staff, 45 items in 8 themes and 25 departments.",
        ASSETS / "samples" / "staff_engagement.xlsx",
    ),
)


def finished_analysis(survey: Survey) -> Spec:
    """The analysis that a sample opens on."""
    sample = next(sample for sample in SAMPLES if sample.path.name == survey.name)
    spec = suggest(survey)
    if spec.outcome is None:
        return Spec(read=survey.read)
    return settled(Spec(), spec.merged(sample.choices), survey)[0]
