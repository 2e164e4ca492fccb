"""Brands under several names, in tick lists and single choices, and grids built by hand."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapley_core as sc
from shapley_core.errors import ChoiceError
from shapley_core.survey import BRAND, Preparation, find_grid, read_survey
from shapley_core.survey.prepare.grids import edits
from tests.survey.support import assert_scores, from_spss, outside

COLAS = ("Coke", "Diet Coke", "Coke Zero", "Pepsi", "Diet Pepsi", "Pepsi Max")
TRAITS = ("feminine", "older", "rebellious", "sleepy", "traditional")
N = 300


def tracker(outcome_names=COLAS, outcome="Liking - {}", trait="{t} - {b}", seed=0, brands=COLAS):
    """Synthetic: liking follows the ticks. Returns the columns and liking by person and brand."""
    rng = np.random.default_rng(seed)
    ticks = rng.integers(0, 2, (len(TRAITS), N, len(brands)))
    liking = ticks.sum(axis=0) + rng.integers(0, 5, ticks.shape[1:])
    columns = {outcome.format(b): liking[:, j] for j, b in enumerate(outcome_names) if b}
    for i, t in enumerate(TRAITS):
        columns |= {trait.format(t=t, b=b): ticks[i, :, j] for j, b in enumerate(brands)}
    return pd.DataFrame(columns), liking


def analysed(table, outcome="Liking", **options):
    survey = read_survey(table)
    stack = find_grid(survey)
    return sc.analyze(survey, stack=stack, outcome=outcome, drivers=TRAITS, resamples=0, **options)


@pytest.mark.parametrize("file", ["grid_brand_spelling.csv", "grid_sides_swapped.csv"])
def test_misread_grids(file):
    cases = json.loads(outside("misreads/expected.json").read_text("utf-8"))
    case = next(case for case in cases if case["file"] == file)
    survey = read_survey(outside(f"misreads/{file}"))
    options = {
        "outcome": case["outcome"],
        "drivers": case["drivers"],
        "controls": [],
        "resamples": 0,
    }
    result = sc.analyze(
        survey, stack=find_grid(survey), accept_proposals=case["may_ask"], **options
    )
    assert (list(result.spec.stack.brands), result.n) == (case["brands"], case["n"])
    assert result.table["share"].tolist() == pytest.approx(case["shares"], abs=0.001)


@pytest.mark.parametrize("outcome", ["Liking - {}", "How much do you like {}?", "Q6. {}"])
def test_another_name_for_a_brand_is_asked_about(outcome):
    names = ("Coca Cola", "Diet coke", "Coke-Zero", "Pepsi", "Pepsi Light", "Pepsi Max")
    table, liking = tracker(names, outcome, "Q5. [{t}] {b}")
    survey = read_survey(table.iloc[:, [5, 4, 3, 2, 1, 0, *range(6, table.shape[1])]])
    stack = find_grid(survey)
    question, *traits = stack.questions
    assert (stack.brands, tuple(traits)) == (COLAS, TRAITS)
    assert_scores(survey.prepare(Preparation(stack=stack))[question], liking.ravel())
    options = {"outcome": question, "drivers": TRAITS, "resamples": 0}
    for source, more in (
        (survey, {"stack": stack}),
        (survey.prepare(Preparation(stack=stack)), {}),
    ):
        with pytest.raises(sc.OpenQuestion) as asked:
            sc.analyze(source, **options, **more)
        assert [one.text for one in asked.value.questions] == [
            "Is Coca Cola the same as Coke?",
            "Is Pepsi Light the same as Diet Pepsi?",
        ]
        assert sc.analyze(source, accept_proposals=True, **options, **more).n == 6 * N


def test_a_rival_whose_buyers_dislike_a_brand_is_not_taken_for_it():
    table, liking = tracker(("Coca Cola", *COLAS[1:]))
    for j, brand in enumerate(COLAS[1:], 1):
        table[f"Bought - {brand}"] = liking[:, j]
    table["Bought - Diet Coke"] = (liking[:, 1] + 3 * (9 - liking[:, 0])) // 4
    table["Liking - Diet Coke"] = table["Bought - Diet Coke"]
    result = analysed(table, accept_proposals=True)
    assert (result.n, result.spec.same_brands) == (6 * N, {"Coca Cola": "Coke"})


def test_another_name_is_one_brand_in_every_list():
    table, _ = tracker(("Coca Cola", *COLAS[1:4], "Pepsi Light", "Pepsi Max"))
    rng = np.random.default_rng(1)
    for name in ("Pepsi light", "Diet Coke", "Coke Zero", "Pepsi", "Water", "Pepsi Max"):
        table[f"Served - {name}"] = rng.integers(0, 5, N)
    survey = read_survey(table)
    stack = find_grid(survey)
    served = dict(zip(stack.brands, stack.questions["Served"], strict=True))
    assert (served["Coke"], served["Diet Pepsi"]) == (None, "Served - Pepsi light")
    notes = survey.prepare(Preparation(stack=stack)).notes
    assert sum("to be “Diet Pepsi”" in note for note in notes) == 1
    with pytest.raises(sc.OpenQuestion) as asked:
        sc.analyze(survey, stack=stack, outcome="Liking", drivers=["Served", *TRAITS])
    assert sum("Diet Pepsi?" in one.text for one in asked.value.questions) == 1


def test_confirming_a_name_for_one_brand_does_not_give_it_to_another():
    table, _ = tracker(("Coca Cola", *COLAS[1:]))
    with pytest.raises(sc.OpenQuestion, match="Is Coca Cola the same as Coke"):
        analysed(table, same_brands={"Coca Cola": "Pepsi"})


def test_another_brand_in_a_gap_is_not_proposed_as_the_same():
    table, _ = tracker(("Fanta", *COLAS[1:]))
    table["Liking - Fanta"] = table["Liking - Fanta"].to_numpy()[::-1]
    result = analysed(table, accept_proposals=True)
    assert result.n == 5 * N
    assert result.base.survey.filter_words() == {BRAND: "Brand: all but Coke"}


def test_a_brand_without_the_outcome_or_a_driver_is_asked_about():
    whole, _ = tracker()
    for gone in ("Liking - Pepsi", "older - Pepsi"):
        for table in (whole.drop(columns=gone), whole.assign(**{gone: np.nan})):
            with pytest.raises(sc.OpenQuestion, match="Pepsi has no answers") as asked:
                analysed(table)
            for option in asked.value.questions[0].options:
                survey = read_survey(table)
                spec = sc.Spec(stack=find_grid(survey), outcome="Liking", drivers=TRAITS)
                assert sc.analyze(survey, spec.merged(option.changes), resamples=0).n >= 5 * N


def test_tick_lists_and_a_single_choice_join_the_grid(tmp_path):
    table, liking = tracker()
    labels = dict(zip((f"v{i}" for i in range(table.shape[1])), table, strict=True))
    columns = dict(zip(labels, table.to_numpy(float).T, strict=True))
    listed = [*COLAS[::-1], "Fanta", "None of these"]
    for question, least in (("Q1", 3), ("Q2", 6)):
        for j, brand in enumerate(listed):
            columns[f"{question}_{j + 1}"] = (liking[:, 5 - j] >= least).astype(float)
            labels[f"{question}_{j + 1}"] = brand
    columns["Q3"], labels["Q3"] = (
        np.where(np.arange(N) % 10, np.arange(N) % 7, np.nan),
        "Q3 Last drunk",
    )
    answers = {"Q3": dict(enumerate([*COLAS, "Fanta"]))}
    survey = from_spss(tmp_path, columns, column_labels=labels, variable_value_labels=answers)
    stack = find_grid(survey)
    stacked = survey.prepare(Preparation(stack=stack))
    assert (stack.brands, stack.left_out) == (COLAS, ("Fanta",))
    assert_scores(stacked["Q2"], (liking >= 6).ravel())
    chose = np.where(np.isnan(columns["Q3"])[:, None], np.nan, columns["Q3"][:, None] == range(6))
    assert_scores(stacked["Last drunk"], chose.ravel())
    assert stacked.batteries["Brand attributes"] == TRAITS
    assert [stacked.as_outcome(name) for name in ("q3", "Q2", "Q9")] == ["Last drunk", "Q2", "Q9"]
    assert survey.as_outcome("Q3") == "Q3"


def test_a_question_known_only_by_its_number_is_described_by_its_answers(tmp_path):
    table, _ = tracker(outcome="Q6. {}")
    table.iloc[:, :6] = table.iloc[:, :6] // 2 + 1
    labels = dict(zip((f"v{i}" for i in range(table.shape[1])), table, strict=True))
    points = dict(enumerate(["Hate", "Dislike", "Neither like nor dislike", "Like", "Love"], 1))
    survey = from_spss(
        tmp_path,
        table.set_axis(list(labels), axis=1).astype(float),
        column_labels=labels,
        variable_value_labels={f"v{i}": points for i in range(6)},
    )
    assert survey.prepare(Preparation(stack=find_grid(survey))).label("Q6") == "Q6 (Hate to Love)"


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "O2",
                "Telstra (Mobile Net)",
                "Disney",
                "Disney+",
                "H&M",
                "Xbox: Series X",
                "7Up",
                "Q8",
                "Bank of the West",
            ]
        ),
        min_size=3,
        max_size=6,
        unique=True,
    ),
    st.sampled_from(["{t} - {b}", "{b} - {t}", "Which apply? - {b} - {t}", "Q7. {t} [{b}]"]),
    st.booleans(),
)
def test_no_brand_is_lost_for_its_name_or_its_place(brands, trait, shuffled):
    table, liking = tracker(brands, trait=trait, brands=brands)
    survey = read_survey(table.sample(frac=1, axis=1, random_state=0) if shuffled else table)
    stack = find_grid(survey)
    assert (set(stack.brands), set(stack.questions)) == (set(brands), {"Liking", *TRAITS})
    order = [brands.index(brand) for brand in stack.brands]
    assert_scores(survey.prepare(Preparation(stack=stack))["Liking"], liking[:, order].ravel())


def test_page_timers_and_coded_items_are_no_grid():
    rng = np.random.default_rng(0)
    readings = ("First Click", "Last Click", "Page Submit")
    timers = {f"t{page}_{r}": rng.uniform(0, 100, 80) for page in range(6) for r in readings}
    coded = {
        f"{q}[SQ00{i}]": rng.integers(1, 6, 80) for q in ("HOME", "WORK", "SPORT") for i in range(4)
    }
    assert find_grid(read_survey(pd.DataFrame(timers))) is None
    assert find_grid(read_survey(pd.DataFrame(coded))) is None


def test_a_grid_is_built_where_none_is_found():
    table, liking = tracker()
    names = [f"{letter}{'x' * j}" for letter in "abcdef" for j in range(6)]
    survey = read_survey(table.set_axis(names, axis=1))
    assert find_grid(survey) is None
    stack = None
    for place, name in enumerate(("Liking", *TRAITS)):
        stack = edits.with_question(survey, stack, names[6 * place : 6 * place + 6], name)
    stack = edits.renamed_brand(stack, stack.brands[0], "Coke")
    result = sc.analyze(survey, stack=stack, outcome="Liking", drivers=TRAITS, resamples=0)
    assert result.table["share"].tolist() == pytest.approx(analysed(table).table["share"].tolist())
    assert_scores(result.base.survey["Liking"], liking.ravel())
    with pytest.raises(ChoiceError, match="no column for each of the 6"):
        edits.with_question(survey, stack, names[7:10])


def test_swapping_the_sides_twice_gives_the_grid_back():
    survey = read_survey(tracker()[0])
    stack = find_grid(survey)
    wrong = edits.swapped(survey, stack)
    assert (wrong.brands, tuple(wrong.questions)) == (TRAITS, COLAS)
    assert edits.swapped(survey, wrong) == stack


def test_only_the_brands_asked_for():
    stack = find_grid(read_survey(tracker()[0]), brands=["pepsi", "Coke"])
    assert stack.questions["older"] == ("older - Pepsi", "older - Coke")


@pytest.mark.parametrize("name", ["Q{question}_{brand}", "v{question}{brand}"])
def test_attributes_with_a_number_each_are_one_battery(tmp_path, name):
    table, _ = tracker(outcome="Would you consider {}?")
    table.iloc[:, :6] = table.iloc[:, :6] // 5
    names = [name.format(question=q + 1, brand=b + 1) for q in range(6) for b in range(6)]
    survey = from_spss(tmp_path, table.set_axis(names, axis=1), column_labels=list(table))
    stacked = survey.prepare(Preparation(stack=find_grid(survey)))
    assert stacked.batteries == {"Brand attributes": TRAITS}


def test_the_attributes_importance_is_no_brand_and_does_not_swap_the_sides():
    table, _ = tracker(trait="{b} - {t}")
    ratings = {f"Importance - {trait}": np.arange(N) % 5 + 1 for trait in TRAITS}
    assert find_grid(read_survey(table.assign(**ratings))).brands == COLAS


def test_brand_is_held_constant_unless_the_user_says_otherwise():
    """Synthetic: better-liked brands are called sleepy more often, by those who like them less."""
    table, _ = tracker()
    rng = np.random.default_rng(1)
    for place, brand in enumerate(COLAS):
        table[f"sleepy - {brand}"] = sleepy = rng.binomial(1, 0.05 + 0.18 * place, N)
        table[f"Liking - {brand}"] = 2 * place - sleepy + rng.normal(size=N)
    assert analysed(table).table.loc["sleepy", "direction"] == -1
    assert analysed(table, controls=[]).table.loc["sleepy", "direction"] == 1


def test_a_brand_with_few_of_the_attributes_is_asked_about():
    table = tracker()[0].drop(columns=[f"{trait} - Pepsi" for trait in TRAITS[1:]])
    with pytest.raises(sc.OpenQuestion, match="Pepsi has no answers"):
        analysed(table)
