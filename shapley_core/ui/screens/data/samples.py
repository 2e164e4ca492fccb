"""The synthetic surveys that ship with the app. tools/make_samples.py builds them."""

from dataclasses import dataclass
from pathlib import Path

from shapley_core.paths import ASSETS


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    path: Path


SAMPLES = (
    Sample(
        "Airline passengers",
        "2,400 passengers, 12 service ratings, three cabins and four waves. A good place to start.",
        ASSETS / "samples" / "airline.csv",
    ),
    Sample(
        "Broadband recommendation",
        "A raw Qualtrics export: 1,200 customers, a 0–10 score and 14 satisfaction items.",
        ASSETS / "samples" / "broadband_qualtrics.csv",
    ),
    Sample(
        "Coffee brand tracker, wave 1",
        "An SPSS file: 1,500 people, with a grid of 35 attributes by 6 brands to stack.",
        ASSETS / "samples" / "coffee_wave1.sav",
    ),
    Sample(
        "Coffee brand tracker, wave 2",
        "The same tracker a quarter later, for rerunning a saved analysis.",
        ASSETS / "samples" / "coffee_wave2.sav",
    ),
    Sample(
        "Staff engagement",
        "An Excel file of text answers: 6,000 staff, 45 items in 8 themes and 25 departments.",
        ASSETS / "samples" / "staff_engagement.xlsx",
    ),
)
