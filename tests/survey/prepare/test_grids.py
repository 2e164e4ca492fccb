"""Finding and stacking brand grids."""

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from shapley_core.errors import ChoiceError
from shapley_core.survey import BRAND, Preparation, Stack, find_grid, read_survey
from tests.survey.support import NAN, assert_scores, brute_force, from_columns, from_spss, outside

BRANDS = ("Coke", "Diet Pepsi", "Fanta")
TRAITS = ("Fun", "Good value", "Modern", "Sweet")
RNG = np.random.default_rng(0)
LIKING, TICKS = RNG.integers(0, 11, (40, 3)), RNG.integers(0, 2, (4, 40, 3))


def wide(outcome, trait):
    """Synthetic answers, under headings made from a brand (b, j) and a trait (t, i)."""
    columns = {"weight": np.linspace(0.5, 1.5, 40)}
    for j, b in enumerate(BRANDS):
        columns[outcome.format(b=b, j=j + 1)] = LIKING[:, j]
    for i, t in enumerate(TRAITS):
        for j, b in enumerate(BRANDS):
            columns[trait.format(b=b, j=j + 1, t=t, i=i + 1)] = TICKS[i, :, j]
        for b in ("None of these", "NET") if "{b}" in trait else ():
            columns[trait.format(b=b, t=t)] = TICKS[i, :, 0]
    return columns


def assert_stacks(survey):
    grid = find_grid(survey)
    stacked = survey.prepare(Preparation(stack=grid))
    for question, expected in zip(grid.questions, [LIKING, *TICKS], strict=True):
        assert_scores(stacked[question], expected.ravel())
    assert_scores(stacked["weight"], np.repeat(np.linspace(0.5, 1.5, 40), 3))
    assert stacked.person.tolist() == np.repeat(range(40), 3).tolist()
    assert stacked[BRAND].groups()[1] == grid.brands
    assert list(stacked.batteries.values()) == [tuple(grid.questions)[1:]]
    return grid


@pytest.mark.parametrize(
    ("outcome", "trait"),
    [
        ("Liking - {b}", "{t} - {b}"),
        ("{b} - Liking", "{b} - {t}"),
        ("Q4. Liking: {b}", "Q5. [{t}] {b}"),
        ("Liking [{b}]", "Which are these? - {b} - {t}"),
        ("How much do you like {b}?", "{t} [{b}]"),
        ("How much do you like {b}?", "{b}: {t}"),
        ("liking_{b}", "{t}_{b}"),
        ("Liking {b}", "{t} {b}"),
        ("{b} - How much do you like [Field-1]?", "{b} - Is [Field-1] any of these? - {t}"),
    ],
)
def test_grid_from_wording(outcome, trait):
    grid = assert_stacks(read_survey(pd.DataFrame(wide(outcome, trait))))
    assert (grid.brands, tuple(grid.questions)[1:]) == (BRANDS, TRAITS)


def test_grid_from_sentences():
    columns = wide("How much do you like {b}?", "{b} is {t}")
    grid = assert_stacks(read_survey(pd.DataFrame(columns)))
    assert (grid.brands, next(iter(grid.questions))) == (BRANDS, "How much do you like …?")


@pytest.mark.parametrize("trait", ["Q5_{i}_{j}", "Q5_{j}_{i}", "Q5r{i}c{j}"])
def test_grid_from_numbered_names(trait):
    grid = assert_stacks(read_survey(pd.DataFrame(wide("Q4_{j}", trait))))
    assert grid.brands == ("Brand 1", "Brand 2", "Brand 3")


def test_numbered_names_take_their_words_from_labels(tmp_path):
    labels = ["Weight", *(f"Liking of {b}" for b in BRANDS)]
    labels += [f"{b} is {t}" for t in TRAITS for b in BRANDS]
    grid = assert_stacks(from_spss(tmp_path, wide("Q4_{j}", "Q5_{i}_{j}"), column_labels=labels))
    assert grid.brands == BRANDS
    assert all(trait in name for trait, name in zip(TRAITS, list(grid.questions)[1:], strict=True))


@pytest.mark.parametrize(
    "names",
    [
        [f"Q{q}_{i}" for q in range(1, 5) for i in range(1, 6)],
        [f"{q} - {t}" for q in ("Importance", "Satisfaction") for t in TRAITS],
        [f"{q}_{t}" for q in ("imp", "sat") for t in TRAITS],
        [f"My {who} is {t}" for who in ("team", "manager", "director") for t in TRAITS],
        [f"{q} - {t}" for q in ("Importance", "Satisfaction", "Expectation") for t in TRAITS],
        [f"{t} - {when}" for when in ("Before", "After") for t in ("Recommend", *TRAITS)],
        [f"{t}_{when}" for when in ("t1", "t2", "t3") for t in ("nps", *TRAITS)],
        [f"{t} - Child {i}" for i in range(1, 4) for t in ("Age", "School year", "Siblings")],
        [f"{b} - {t} {b}" for b in BRANDS for t in TRAITS],
    ],
)
def test_batteries_are_not_a_grid(names):
    assert (
        find_grid(read_survey(pd.DataFrame(RNG.integers(1, 6, (60, len(names))), None, names)))
        is None
    )


def test_not_ticked_is_zero_and_not_shown_is_no_row():
    survey = from_columns(
        like_a=[7, 8, None, 2],
        like_b=[None, 3, 9, 4],
        fun_a=["A", None, None, None],
        fun_b=[None, "B", None, None],
        new_a=[None] * 4,
        new_b=[None, None, "B", None],
        aware_a=[1, 1, 0, 1],
        aware_b=[0, 1, 1, 1],
        Brand=list("wxyz"),
    )
    questions = {q: (f"{q}_a", f"{q}_b") for q in ("aware", "like", "fun", "new")}
    stack = Stack(brands=("A", "B"), questions=questions | {"only": ("like_a", None)})
    stacked = survey.prepare(Preparation(stack=stack))
    assert stacked.person.tolist() == [0, 1, 1, 2, 3, 3]
    assert_scores(stacked["fun"], [1, 0, 1, 0, 0, 0])
    assert_scores(stacked["new"], [0, 0, 0, 1, 0, 0])
    assert_scores(stacked["only"], [7, 8, NAN, NAN, 2, NAN])
    assert stacked["Brand (2)"].groups()[0].tolist() == stacked.person.tolist()
    assert "4 people, 6 rows" in stacked.notes[-1]
    assert survey.prepare(Preparation(stack=stack, filters={BRAND: ("B",)})).person.tolist() == [
        1,
        2,
        3,
    ]


def test_a_question_needs_a_place_for_each_brand():
    with pytest.raises(ChoiceError, match="each of the grid's 2 brands"):
        from_columns(a=[1]).prepare(
            Preparation(stack=Stack(brands=("A", "B"), questions={"q": ("a",)}))
        )


def test_real_technology_grid():
    survey = read_survey(outside("real/technology_wide.csv"))
    stacked = survey.prepare(Preparation(stack=find_grid(survey)))
    n, r2, shares, _ = brute_force(stacked, "Recommend", stacked.batteries["Brand attributes"])
    assert (len(set(stacked.person)), n, round(r2, 4)) == (302, 3926, 0.2885)
    assert shares.round(2).tolist() == [11.94, 18.45, 8.41, 10.57, 12.14, 13.41, 13.43, 10.83, 0.83]


def test_real_burger_grid():
    survey = read_survey(outside("real/burger.sav"))
    stack = find_grid(survey)
    stacked = survey.prepare(Preparation(stack=stack))
    drivers = stacked.batteries["Brand attributes"]
    assert (len(stack.brands), len(drivers), stacked.n_rows) == (10, 21, 36_868)
    assert any("Pizza Heaven" in note for note in stacked.notes)
    options = {"outcome": "Q4", "drivers": drivers, "weight": "wgt", "model": "linear"}
    named = ["Has the best tasting food", "Good value for money", "Convenient locations"]
    for controls, r2, shares in (
        ([BRAND], 0.2611, [22.57, 9.23, 7.27]),
        ([], 0.2477, [19.05, 8.63, 8.93]),
    ):
        result = sc.analyze(survey, stack=stack, controls=controls, resamples=0, **options)
        assert result.r2 == pytest.approx(r2, abs=5e-5)
        assert result.table["share"][named].tolist() == pytest.approx(shares, abs=0.005)
