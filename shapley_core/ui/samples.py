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
)
