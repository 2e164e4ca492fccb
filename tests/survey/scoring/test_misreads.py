"""Synthetic files, each with one kind of fault met on real surveys; and files that have none."""

import json

import pytest

from shapley_core import OpenQuestion, analyze, read_survey
from shapley_core.analysis.questions import open_questions, scoring_questions
from shapley_core.analysis.spec import Spec
from shapley_core.paths import ASSETS
from tests.survey.support import FILES, outside

MISREADS = FILES.parent / "misreads"
CASES = json.loads((MISREADS / "scoring.json").read_text("utf-8"))
EXPORTS = [c for c in json.loads((FILES / "expected.json").read_text("utf-8")) if "refuse" not in c]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_misread_file_gives_its_base_shares_and_directions(case):
    survey = read_survey(MISREADS / case["file"])
    roles = {"outcome": case["outcome"], "drivers": case["drivers"], "resamples": 0}
    try:
        result = analyze(survey, **roles)
    except OpenQuestion as asked:
        assert case["may_ask"], asked
        assert len(asked.questions) == 1
        result = analyze(survey, **roles, accept_proposals=True)
    table = result.table.loc[case["drivers"]]
    assert result.n == case["n"]
    assert table["share"].tolist() == pytest.approx(case["shares"], abs=0.001)
    assert table["direction"].tolist() == case["directions"]


@pytest.mark.parametrize("case", EXPORTS, ids=lambda case: case["id"])
def test_a_clean_export_raises_no_question(case):
    survey = read_survey(FILES / case["file"])
    spec = Spec(outcome=case["outcome"], drivers=case["drivers"])
    assert scoring_questions(survey, spec) == []
    assert open_questions(survey, spec, survey.names) == []


@pytest.mark.parametrize("path", sorted((ASSETS / "samples").iterdir()), ids=lambda path: path.name)
def test_a_sample_raises_no_question(path):
    survey = read_survey(path)
    assert open_questions(survey, Spec(), survey.names) == []


def test_public_data_raises_no_question_but_on_zeros_beside_ratings_from_one_to_five():
    """Skytrax's reviewers rate from one to five stars, so its zeros are things not rated."""
    for case in json.loads(outside("reference/expected.json").read_text("utf-8"))["cases"]:
        survey = read_survey(outside(f"reference/{case['file']}"))
        asked = scoring_questions(survey, Spec(outcome=case["outcome"], drivers=case["drivers"]))
        expected = ["Treat “0” as missing"] * case["file"].startswith("skytrax")
        assert [question.proposal.label for question in asked] == expected, case["id"]


@pytest.mark.parametrize("file", ["mobile.sav", "bank_complete.sav", "technology_wide.csv"])
def test_a_real_survey_raises_no_question(file):
    survey = read_survey(outside(f"real/{file}"))
    assert open_questions(survey, Spec(), survey.names) == []
