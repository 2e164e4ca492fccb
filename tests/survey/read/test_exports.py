"""Whole exports give the answers that were worked out independently."""

import json

import numpy as np
import pandas as pd
import pytest

from shapley_core.errors import DataError, FileError
from shapley_core.survey import find_grid, read_survey
from tests.survey.support import FILES, brute_force, outside

CASES = [c for c in json.loads((FILES / "expected.json").read_text("utf-8")) if "refuse" not in c]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_export_gives_its_base_shares_and_signs(case):
    survey = read_survey(FILES / case["file"])
    n, r2, shares, signs = brute_force(survey, case["outcome"], case["drivers"], case.get("weight"))
    assert (n, signs) == (case["n"], case.get("signs", [1, 1, 1, 1, 1, -1]))
    assert r2 == pytest.approx(case["r2"])
    assert shares == pytest.approx(case["shares"])
    assert find_grid(survey) is None


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("bad_empty.csv", "is empty"),
        ("bad_header_only.csv", "a header but no responses"),
        ("bad_pdf_renamed.csv", "a PDF, not a table"),
        ("bad_truncated.xlsx", "damaged or incomplete"),
        ("absent.csv", "cannot be opened"),
    ],
)
def test_refusal_names_the_cause(file, cause):
    with pytest.raises(FileError, match=cause):
        read_survey(FILES / file)


def test_text_with_no_order_is_not_scored():
    with pytest.raises(DataError, match="no known order"):
        read_survey(FILES / "bad_text_outcome.csv")["favourite_aisle"].scores()


def test_qualtrics_wording_batteries_and_kinds():
    survey = read_survey(FILES / "qualtrics_preview_words.csv")
    assert survey.rows_in_file - survey.n_rows == 12
    assert "Left out 12 preview, test or spam responses." in survey.notes
    assert survey.batteries == {
        "Thinking of your last visit": tuple(f"Q2_{i}" for i in range(1, 7))
    }
    assert survey["Q2_4"].short_label == "Website"
    assert survey["thinking of your last visit: - website"] is survey["Q2_4"]
    kinds = [survey[name].kind for name in ("StartDate", "ResponseId", "Q1", "Q3", "region")]
    assert kinds == ["date", "id", "scale", "text", "category"]


def test_tick_boxes_agree_however_they_were_saved():
    monkey, google, microsoft = (
        read_survey(FILES / name)
        for name in ("surveymonkey.csv", "google_forms.csv", "microsoft_forms.xlsx")
    )
    raw = pd.read_csv(FILES / "typeform.csv")
    for option in ("In store", "Online", "By phone"):
        expected = raw[option].notna().to_numpy(float)
        np.testing.assert_array_equal(monkey[option].scores(), expected)
        for survey in (google, microsoft):
            (name,) = (name for name in survey.names if name.endswith(f"[{option}]"))
            np.testing.assert_array_equal(survey[name].scores(), expected)


def test_real_mobile_survey():
    survey = read_survey(outside("real/mobile.sav"))
    drivers = [f"Q11_{i}" for i in range(1, 4)] + [f"Q12_{i}" for i in range(1, 7)]
    n, r2, shares, _ = brute_force(survey, "Q8", drivers)
    assert (n, round(r2, 4)) == (705, 0.3921)
    assert shares.round(2).tolist() == [18.27, 12.77, 16.49, 6.19, 8.31, 15.3, 11.75, 3.76, 7.17]
    assert {survey[name].kind for name in ("Q1", "Q2", "Q4", "Q5", "Q7")} == {"category"}
    assert list(survey.batteries) == ["Satisfaction with", "Effort to"]
    assert survey["Q12_3"].notes[0].endswith("answers of 6, Don't know, treated as missing")
    assert survey["StartDate"].dates().dtype.kind == "M"


def test_real_bank_survey():
    survey = read_survey(outside("real/bank_complete.sav"))
    drivers = ["Fees", "Interest", "Phone", "Branch", "Online", "ATM"]
    n, r2, shares, signs = brute_force(survey, "Overall", drivers)
    assert (n, round(r2, 4), signs) == (896, 0.5222, [1] * 6)
    assert shares.round(2).tolist() == [22.73, 14.99, 14.57, 32.32, 7.99, 7.39]
    assert {survey[name].scale for name in drivers} == {(1, 7)}


def test_real_numbers_score_as_they_are_in_any_units():
    for path in outside("reference").glob("*.csv"):
        numbers = pd.read_csv(path).select_dtypes("number")
        for frame, source in (
            (numbers, path),
            *((frame, frame) for frame in (numbers, numbers * 1e-9, numbers + 1e6)),
        ):
            survey = read_survey(source)
            for name in frame:
                np.testing.assert_array_equal(survey[name].scores(), frame[name], f"{path} {name}")
