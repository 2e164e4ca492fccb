import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.cli import main
from tests import brute_force, jobs, reference
from tests.report import deck_checks

FILES = Path(__file__).parents[1] / "data" / "survey-files"
CASES = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
# What the message must mention for each refused file.
CAUSES = {
    "bad_empty": "empty",
    "bad_header_only": "no responses",
    "bad_pdf_renamed": "PDF",
    "bad_truncated": "damaged",
    "bad_constant_outcome": "same answer",
    "bad_too_few_rows": "5 respondents are too few for 6 drivers",
    "bad_negative_weights": "negative",
    "bad_text_outcome": "no known order",
    "bad_no_complete_rows": "both “website” and “delivery”",
}
ROLES = ["--outcome", "y", "--drivers", *names(3)]


@pytest.fixture
def run(capsys):
    def call(*arguments):
        status = main(["analyze", *map(str, arguments)])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = synthetic.ratings(np.random.default_rng(0), 300, 3).assign(region=["N", "S"] * 150)
    found.to_csv("survey.csv", index=False)
    return found


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_each_kind_of_file_gives_its_shares_or_its_refusal(case, run):
    weight = ["--weight", case["weight"]] if "weight" in case else []
    roles = ["--outcome", case["outcome"], "--drivers", *case["drivers"], *weight]
    status, out, err = run(FILES / case["file"], *roles, "--json")
    if "refuse" in case:
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert CAUSES[case["id"]] in err
        return
    found = json.loads(out)
    assert (found["n"], found["r2"]) == (case["n"], pytest.approx(case["r2"]))
    assert [one["share"] for one in found["drivers"]] == pytest.approx(case["shares"])
    assert [one["direction"] for one in found["drivers"]] == case.get("signs", [1] * 5 + [-1])
    assert found["findings"] == []


def test_a_real_brand_grid_is_stacked(run):
    attributes = ["Fun", "Worth what you pay for", "Innovative", "Good customer service"]
    attributes += ["Stylish", "Easy to use", "High quality", "High performance", "Low prices"]
    path = reference.shared("real/technology_wide.csv")
    found = json.loads(
        run(
            path,
            "--stack",
            "--no-controls",
            "--outcome",
            "Recommend",
            "--drivers",
            *attributes,
            "--json",
        )[1]
    )
    expected = [11.94, 18.45, 8.41, 10.57, 12.14, 13.41, 13.43, 10.83, 0.83]
    assert (found["people"], found["n"]) == (302, 3926)
    assert [one["share"] for one in found["drivers"]] == pytest.approx(expected, abs=0.005)


def test_scoring_options_reach_the_analysis(table, run):
    options = ["--reverse", "x1", "--missing-codes", "x2", 1, "--filter", "region", "N"]
    found = json.loads(run("survey.csv", *ROLES, *options, "--top-box", "x3", 6, "--json")[1])
    rows = table.query("region == 'N' and x2 != 1").assign(x3=lambda t: 1 * (t["x3"] >= 6))
    expected = brute_force.shapley(rows, "y", names(3))
    assert [one["importance"] for one in found["drivers"]] == pytest.approx(expected)
    assert [one["direction"] for one in found["drivers"]] == [-1, 1, 1]


def test_the_table_is_readable_and_inert(table, run):
    status, out, _ = run("survey.csv", *ROLES, "--label", "x1", "\x1b[2J価格", "--by", "region")
    assert status == 0
    assert "\x1b" not in out
    assert all(part in out for part in ("価格", "Share", "300 respondents", "R²", "Base (people)"))


def test_groups_are_waves_on_request(table, run):
    assert "wave" not in run("survey.csv", *ROLES, "--by", "region")[1]
    assert "wave" in run("survey.csv", *ROLES, "--by", "region", "--as-waves")[1]
    assert "Add --by" in run("survey.csv", *ROLES, "--as-waves")[2]


def test_a_mistyped_column_gets_a_suggestion(table, run):
    status, _, err = run("survey.csv", *ROLES, "--by", "regoin")
    assert status == 1
    assert "Did you mean “region”?" in err


def test_a_saved_analysis_gives_the_same_deck(table, run):
    run("survey.csv", *ROLES, "--by", "region", "--save", "saved.json", "--pptx", "first.pptx")
    assert run("survey.csv", "--load", "saved.json", "--pptx", "again.pptx")[0] == 0
    first, again = (Path(name).read_bytes() for name in ("first.pptx", "again.pptx"))
    assert deck_checks.chart_values(first) == deck_checks.chart_values(again)
    assert deck_checks.table_texts(first) == deck_checks.table_texts(again)


def test_a_changed_wave_is_refused_until_it_is_matched(table, run):
    run("survey.csv", *ROLES, "--save", "saved.json")
    table.rename(columns={"x1": "price"}).to_csv("later.csv", index=False)
    status, _, err = run("later.csv", "--load", "saved.json")
    assert status == 1
    assert "“x1” is not in later.csv" in err
    for match, expected in (("x1=price", ["price", "x2", "x3"]), ("x1=", ["x2", "x3"])):
        out = run("later.csv", "--load", "saved.json", "--match", match, "--json")[1]
        assert [one["name"] for one in json.loads(out)["drivers"]] == expected


@pytest.mark.parametrize(
    "options",
    [
        ["--xlsx", "nowhere/book.xlsx"],
        ["--template", "survey.csv"],
        ["--xlsx", "survey.csv"],
        ["--save", "deck.pptx"],
        ["--decks", "decks.zip"],
    ],
)
def test_a_failure_leaves_every_file_as_it_was(table, run, options):
    Path("deck.pptx").write_bytes(b"last quarter")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, err = run("survey.csv", *ROLES, "--pptx", "deck.pptx", *options)
    assert (status, err.count("\n")) == (1, 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_missing_code_adds_to_the_detected_ones_and_a_box_leaves_a_filter_alone(table, run):
    table.assign(x1=table["x1"].mask(table.index < 20, 99)).to_csv("survey.csv", index=False)
    options = ["--missing-codes", "x1", 1, "--top-box", "x3", 8, "--filter", "x3", 4, 5, 9]
    found = json.loads(run("survey.csv", *ROLES, *options, "--json")[1])
    kept = table[20:].query("x1 != 1 and x3 in (4, 5, 9)")
    assert found["n"] == len(kept)


def test_with_no_columns_named_it_says_what_it_chose(run):
    status, out, err = run(jobs.SAMPLES / "airline.csv", "--resamples", 0, "--json")
    assert (status, json.loads(out)["outcome"]) == (0, "Overall rating")
    assert "Chose “Overall rating” as the outcome, with 12 drivers" in err


def test_a_question_names_its_columns_its_proposal_and_the_flags_that_settle_it(table, run):
    table.assign(w=np.where(table.index < 150, np.nan, 1 + table.index / 300)).to_csv(
        "survey.csv", index=False
    )
    status, out, err = run("survey.csv", *ROLES, "--weight", "w")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert all(part in err for part in ("w: ", "Proposal: ", "--accept-proposals"))
    assert run("survey.csv", *ROLES, "--weight", "w", "--accept-proposals")[0] == 0
    assert (
        json.loads(
            run("survey.csv", *ROLES, "--weight", "w", "--weight-use", "as_is", "--json")[1]
        )["n"]
        == 150
    )


def test_ranges_groups_and_a_focus_reach_the_analysis(table, run):
    table = table.assign(spend=np.arange(300) * 2.5, town=["A", "B", "C"] * 100)
    table.to_csv("survey.csv", index=False)
    options = ["--between", "spend", 95, "", "--merge", "town", "East", "A", "B", "--by", "town"]
    found = json.loads(run("survey.csv", *ROLES, *options, "--focus", "East", "--json")[1])
    kept = table.query("spend >= 95")
    east = kept.query("town != 'C'")["y"]
    assert (found["n"], found["level"]["n"]) == (len(kept), len(east))
    assert found["level"]["value"] == pytest.approx(east.mean())
    assert sorted(level["n"] for level in found["levels"]) == [len(kept) - len(east), len(east)]


def test_a_grid_is_built_and_renamed_by_flags(run):
    brands = Path(__file__).parents[1] / "data" / "saved" / "brands.csv"
    options = ["--stack", "--rename-brand", "Alder", "Ours", "--rename-question", "Fun", "Joy"]
    roles = ["--outcome", "Recommend", "--drivers", "Joy", "Slow", "--focus", "Ours"]
    level = json.loads(run(brands, *options, *roles, "--level", "mean", "--json")[1])["level"]
    assert level["value"] == pytest.approx(pd.read_csv(brands)["Recommend - Alder"].mean())


def test_a_flag_drops_the_saved_choice_that_it_leaves_without_meaning(table, run):
    run("survey.csv", *ROLES, "--what-if", "x1", 8, "--save", "saved.json")
    _, out, err = run("survey.csv", "--load", "saved.json", "--reverse", "x1")
    assert "“x1” was dropped" in err
    assert "What if" not in out
    assert "What if" in run("survey.csv", "--load", "saved.json")[1]
    _, out, err = run("survey.csv", *ROLES, "--reverse", "y", "--level", "top_box", "--json")
    assert (json.loads(out)["level"]["name"], err) == ("Top box", "")


def test_one_command_reruns_every_analysis_of_a_study(table, run):
    survey, roles = sc.read_survey("survey.csv"), {"drivers": names(2), "resamples": 20}
    sc.export(
        [sc.analyze(survey, outcome=y, name=y, **roles) for y in ("y", "x3")], save="saved.json"
    )
    later = synthetic.ratings(np.random.default_rng(1), 200, 3)
    later.to_csv("later.csv", index=False)
    found = json.loads(run("later.csv", "--load", "saved.json", "--pptx", "deck.pptx", "--json")[1])
    for one, outcome in zip(found["analyses"], ("y", "x3"), strict=True):
        expected = brute_force.shapley(later, outcome, names(2))
        assert [driver["importance"] for driver in one["drivers"]] == pytest.approx(expected)
    assert (
        json.loads(run("later.csv", "--load", "saved.json", "--analysis", "x3", "--json")[1])[
            "outcome"
        ]
        == "x3"
    )


def test_up_and_down_can_be_told_apart_in_a_legacy_code_page(table):
    table.assign(y=table["y"] + 3.5 * (table["region"] == "N")).to_csv("survey.csv", index=False)
    command = [
        sys.executable,
        "-m",
        "shapley_core.cli",
        "analyze",
        "survey.csv",
        *ROLES,
        "--by",
        "region",
    ]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"(up)" in out
    assert b"(down)" in out
    assert b"?" not in out


def test_a_bad_argument_is_answered_before_the_slow_libraries_load():
    code = "import sys; from shapley_core.cli import main; main(['analyze', 'none.csv']); "
    code += "print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "none.csv cannot be opened" in done.stderr
    assert {"pandas", "numba", "numpy"}.isdisjoint(done.stdout.split())
