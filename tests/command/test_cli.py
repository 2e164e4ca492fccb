import json
from pathlib import Path

import numpy as np
import pytest

from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.cli import main
from tests import brute_force, reference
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
    # The last driver is worded negatively, which cannot be told in every language.
    assert all("Unless it is worded negatively" in one for one in found["findings"])


def test_a_real_brand_grid_is_stacked(run):
    attributes = ["Fun", "Worth what you pay for", "Innovative", "Good customer service"]
    attributes += ["Stylish", "Easy to use", "High quality", "High performance", "Low prices"]
    path = reference.shared("real/technology_wide.csv")
    found = json.loads(
        run(path, "--stack", "--outcome", "Recommend", "--drivers", *attributes, "--json")[1]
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
