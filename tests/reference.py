"""Results from R. Three small data sets ship with the tests; the rest are read where present."""

import json
from functools import cache
from pathlib import Path

import pytest

import shapley_core as sc

SHIPPED = Path(__file__).parent / "data" / "reference"
SHARED = Path(__file__).parents[2] / "shared" / "data"


def shared(path):
    """A file that is not ours to ship. The test skips without it."""
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/data/{path} is not on this machine")
    return SHARED / path


def folder():
    return SHARED / "reference" if (SHARED / "reference").exists() else SHIPPED


@cache
def cases():
    return json.loads((folder() / "expected.json").read_text(encoding="utf-8"))["cases"]


@cache
def survey(file):
    return sc.read_survey(folder() / file)


def analyze(case):
    options = dict(case["options"])
    if case["file"].startswith("skytrax"):  # Its zeros mean "not rated". R took them as scores.
        options["recodes"] = {name: {"confirmed": True} for name in case["drivers"]}
    if "outcome_at_least" in options:
        options["cut"] = {"at_least": options.pop("outcome_at_least")}
    if options.get("weight"):
        options["weight_use"] = {options["weight"]: "as_is"}  # R leaves out a blank weight's row.
    return sc.analyze(
        survey(case["file"]),
        outcome=case["outcome"],
        drivers=case["drivers"],
        themes=options.pop("groups", {}),
        resamples=options.pop("B", 0),
        **options,
    )
