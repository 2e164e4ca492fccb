"""An item that few people answered, or all answered alike, is scored on its battery's scale."""

import numpy as np
import pytest

from shapley_core.survey import add_wave
from tests.survey.support import NAN, assert_scores, column_of, from_columns


def battery(item, others):
    """The first of four items. The answers are repeated up to 60 people."""
    columns = [np.resize(np.array(one, object), 60) for one in (item, others, others, others)]
    return from_columns(**{f"Q1_{i}": list(one) for i, one in enumerate(columns, 1)})["Q1_1"]


@pytest.mark.parametrize("codes", [[8, 8], [7, 8, 8, 9], [9]])
def test_a_few_codes_above_the_batterys_scale_are_missing(codes):
    real = ([1, 2, 3, 4, 5] * 12)[len(codes) :]
    item = battery(codes + real, [1, 2, 3, 4, 5])
    assert_scores(item, [NAN] * len(codes) + real)
    assert item.scale == (1, 5)


def test_a_few_high_scores_on_the_batterys_scale_are_real():
    answers = [8, 9, 9, *([1, 2, 3, 4, 5] * 12)[3:]]
    item = battery(answers, range(1, 11))
    assert_scores(item, answers)
    assert item.scale == (1, 10)


def test_a_heavy_weight_is_no_code():
    weights = [9] * 5 + [1, 2, 3] * 25
    assert_scores(from_columns(Weight=weights)["Weight"], weights)


@pytest.mark.parametrize(
    ("item", "others", "scale"),
    [
        (range(75, 96), range(4, 99, 3), (0, 100)),
        (["20%", "35%", "50%"], ["15%", "60%", "100%"], (0, 100)),
        ([3.25, 3.5, 4.0], [1.25, 3.5, 5.0], (1, 5)),
        (range(18, 60), range(12, 70, 3), None),
    ],
)
def test_sliders_share_a_scale(item, others, scale):
    assert battery(item, others).scale == scale


def test_percentages_and_fractions_are_not_pooled():
    def wave(unit, start=5):
        return from_columns(**{f"Q1_{i}": np.arange(start, 100, 2) / unit for i in (1, 2)})

    assert add_wave(wave(1), wave(1, start=4))["Q1_1"].scale == (0, 100)
    assert np.isnan(add_wave(wave(1), wave(100))["Q1_1"].scores()[48:]).all()


@pytest.mark.parametrize("chosen", [(1, 2, 3, 4), (4, 5), (2, 3, 4), (1, 2)])
def test_worded_ends_come_from_the_battery(chosen):
    points = ["Very poor", "2", "3", "4", "Excellent"]
    item = battery([points[point - 1] for point in chosen], points)
    assert_scores(item, np.resize(chosen, 60))
    assert item.scale == (1, 5)


@pytest.mark.parametrize("numbers", [(3, 4, 5), (3, 2, 1)])
def test_numbered_labels_keep_the_points_that_nobody_chose(numbers):
    words = ("Neutral", "Satisfied", "Very satisfied")
    column = column_of([f"{n} - {word}" for n, word in zip(numbers, words, strict=True)])
    assert_scores(column, [3, 4, 5])
    assert column.scale == (1, 5)


@pytest.mark.parametrize(
    "ends", [("Does not apply at all", "Fully applies"), ("Not relevant", "Very relevant")]
)
def test_an_anchor_that_sounds_like_no_answer(ends):
    column = column_of([f"1 - {ends[0]}", "2", "3", "4", f"5 - {ends[1]}"])
    assert_scores(column, [1, 2, 3, 4, 5])


def test_a_batterys_items_agree_on_whether_a_point_was_offered():
    points = ["Never", "Rarely", "Often", "Always"]
    counts = {"q_1": [15, 15, 15, 15], "q_2": [1, 1, 29, 29]}
    survey = from_columns(**{name: np.repeat(points, n) for name, n in counts.items()})
    for name, n in counts.items():
        assert_scores(survey[name], np.repeat([1, 2, 3, 4], n))


def test_open_answers_in_a_battery_lend_it_no_points():
    survey = from_columns(q_1=["Yes", "No"] * 2, q_2=["OK", "No", "Too dear", "It broke"])
    assert_scores(survey["q_1"], [1, 0] * 2)
