"""Codes, bands, summary rows and headings as untidy exports have them."""

import numpy as np
import pytest

from shapley_core.survey import Preparation, Recode, add_wave, find_grid
from tests.survey.support import NAN, assert_scores, column_of, from_columns, from_spss, from_text

BRANDS = ("Apple", "Samsung", "LG Mobile")
ATTRIBUTES = ("Fun", "Good value", "Easy to use", "Stylish")


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        ([1, 2, 3, 4] * 30, [8, 9] * 4),
        ([0, 1] * 40, [9] * 6),
        ([1, 2, 3, 4, 5] * 30, [7, 8, 9, -1, -2, 95]),
        ([*range(-3, 4)] * 20, [9] * 10),
        ([*range(101)], [-1, -9]),
        ([*range(31)] * 5, [99] * 8),
        ([-2, -1, 1, 2] * 30, []),
        ([1, 3, 9] * 30, []),
        ([-1, 0, 0, *range(11)] * 10, []),
    ],
)
def test_bare_codes(real, codes):
    assert_scores(column_of(real + codes), real + [NAN] * len(codes))


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        ("1/5|3 out of 5|★★★★|5+", [1, 3, 4, 5]),
        ("Less than 1|1|2|3|More than 3", [0, 1, 2, 3, 4]),
        ("(5)|3|20", [-5, 3, 20]),
    ],
)
def test_numbers_in_other_forms(texts, numbers):
    assert_scores(column_of(texts.split("|")), numbers)


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (
            {1: "Very satisfied", 5: "Not at all satisfied", 6: "I shop abroad"},
            [5, 4, 3, 2, 1, NAN],
        ),
        ({1: "0 - Very poor", 6: "5 - Very good"}, [0, 1, 2, 3, 4, 5]),
        ({1: "Very poor", 5: "Good"}, [1, 2, 3, 4, 5, 6, 7]),
    ],
)
def test_codes_with_only_their_ends_labelled(tmp_path, labels, scores):
    codes = np.arange(1.0, len(scores) + 1)
    assert_scores(
        from_spss(tmp_path, {"q": codes}, variable_value_labels={"q": labels})["q"], scores
    )


@pytest.mark.parametrize("spelt", ["1.0", "1,0", "01", "1 - Poor"])
@pytest.mark.parametrize("named", [1, "1", "1.0"])
def test_a_number_names_its_answer_however_it_is_spelt(spelt, named):
    survey = from_text(f"q;r\n{spelt};1\n2;2\n3;3\n")
    hidden = survey.prepare(Preparation(recodes={"q": Recode(missing=(named, 7))}))["q"]
    assert_scores(hidden, [NAN, 2, 3])
    assert "q: has no answer “7” to treat as missing" in hidden.notes
    ordered = survey.prepare(Preparation(recodes={"q": Recode(order=(3, named, 2))}))
    assert_scores(ordered["q"], [2, 3, 1])
    assert_scores(survey.prepare(Preparation(filters={"q": (named,)}))["r"], [1])


@pytest.mark.parametrize(
    "bands",
    [
        "Less than 6 months|6-12 months|1-2 years|6-10 years|More than 10 years|Other",
        "Under $25,000|$25,000-$49,999|$100,000-$149,999|$150,000+",
        "Moins d'un an|1 à 5 ans|Plus de 5 ans",
        "None|1-2|3-10|>10",
    ],
)
def test_bands_are_listed_in_order(bands):
    assert column_of(bands.split("|")[::-1] * 20).groups()[1] == tuple(bands.split("|"))


def test_rows_of_statistics_are_left_out():
    body = "".join(f"{i},{i % 5 + 1},{i % 3 + 2}\n" for i in range(40))
    foot = "Overall,3.0,2.98\nTop 2 box,40%,33%\nResponses,40,40\n"
    survey = from_text(f"id,a,b\nSpread,1.43,0.83\n{body}40,99,99\n{foot}")
    assert_scores(survey["a"], [1, 2, 3, 4, 5] * 8 + [NAN])


def test_an_item_in_brackets_after_a_question_mark():
    survey = from_columns(**{f"How satisfied were you? [{item}]": [1, 2] for item in ATTRIBUTES})
    assert tuple(survey[name].short_label for name in survey.names) == ATTRIBUTES


def brand_grid(heading, attributes=ATTRIBUTES):
    columns = {heading.format(a, b): [1, 2, 3, 4, 5] for a in attributes for b in BRANDS}
    return from_columns(**columns)


@pytest.mark.parametrize("heading", ["{} ({})", "{} / {}", "How do you rate {1}? [{0}]"])
def test_grid_headings(heading):
    grid = find_grid(brand_grid(heading))
    assert (grid.brands, tuple(grid.questions)) == (BRANDS, ATTRIBUTES)


def test_a_reworded_attribute_gets_one_note():
    later = brand_grid("Q5 - {} - {}", ("Fun", "Good value", "Easy to use", "Very stylish"))
    notes = add_wave(brand_grid("Q5 - {} - {}"), later).notes
    assert sum("Stylish" in note for note in notes) == 1


@pytest.mark.parametrize("points", [range(1, 6), range(1, 8), range(11)], ids=str)
@pytest.mark.parametrize("code", [-4, -5, -6, -90])
def test_any_negative_code_past_a_gap_is_missing(points, code):
    assert_scores(column_of([*points] * 20 + [code] * 6), [*points] * 20 + [NAN] * 6)


def test_a_scale_from_minus_five_to_five_may_skip_zero():
    answers = [point for point in range(-5, 6) if point] * 10
    assert_scores(column_of(answers), answers)


def test_a_last_respondent_who_ticked_every_box_is_no_row_of_totals():
    rows = [f"{row},{row % 11},0,0,0" for row in range(1, 80)]
    rows += [f"{row},{row % 11},Staff,Price,Speed" for row in range(80, 90)]
    assert from_text("\n".join(["ID,Overall,Staff,Price,Speed", *rows])).n_rows == 89


def test_tick_boxes_saved_as_their_options_codes():
    survey = from_columns(Q5_Staff=[1, None, 1], Q5_Price=[2, 2, None], Q5_Speed=[None, 3, None])
    ticks = [survey[name].scores().tolist() for name in survey.names]
    assert ticks == [[1, 0, 1], [1, 1, 0], [0, 1, 0]]


def test_a_common_misspelling_is_read_as_its_point():
    points = ["Very dissatisfied", "Dissatisfied", "Disatisfied", "Neutral", "Satisfied"]
    assert_scores(column_of([*points, "Very satisfied"] * 9), [1, 2, 2, 3, 4, 5] * 9)


@pytest.mark.parametrize(
    ("at", "added"),
    [
        (30, ["North Total,90,91,89"]),
        (30, ["North average,3.2,2.9,3.1"]),
        (60, [",,,", "No. of 1s,4,3,5", "No. of 2s,12,14,19"]),
        (60, ["Target,4,4,4"]),
        (0, ["Example,5,1,5"]),
    ],
)
def test_rows_that_a_person_added_to_the_sheet(at, added):
    rows = [f"{row + 1},{row % 5 + 1},{row % 4 + 2},{row % 3 + 1}" for row in range(60)]
    survey = from_text("\n".join(["ID,A,B,C", *rows[:at], *added, *rows[at:]]))
    assert_scores(survey["A"], [1, 2, 3, 4, 5] * 12)


def test_a_respondent_may_work_for_total():
    rows = [f"{'Total' if row == 9 else 'Shell'},{row % 5 + 1},{row % 4 + 2}" for row in range(60)]
    assert from_text("\n".join(["Employer,A,B", *rows])).n_rows == 60


def test_the_last_shop_in_a_list_may_be_target():
    rows = [f"Shop {row},{row % 5 + 1},{row % 4 + 2}" for row in range(40)]
    assert from_text("\n".join(["Shop,A,B", *rows, "Target,4,4"])).n_rows == 41
