"""A later wave from a second file, and finding saved columns in it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from shapley_core.errors import ChoiceError
from shapley_core.survey import add_wave, match_columns, outline, read_survey
from tests.survey.support import AGREE, NAN, assert_scores, from_columns, from_spss

CODES = [1.0, 2.0, 3.0, 4.0, 5.0]


def labelled(folder, labels, codes=CODES):
    given = {"q": {code: label for code, label in enumerate(labels, 1) if label}}
    return from_spss(folder, {"q": codes, "n": [20.0] * len(codes)}, variable_value_labels=given)


def worded(folder, **labels):
    columns = {name: [value + i / 10 for value in CODES] for i, name in enumerate(labels)}
    return from_spss(folder, columns, column_labels=labels)


def test_rows_are_appended_under_a_wave_column():
    waves = [from_columns(q=AGREE[i : i + 3], **{f"own{i}": [7, 8, 20]}) for i in range(3)]
    survey = add_wave(add_wave(waves[0], waves[1]), waves[2])
    assert_scores(survey["q"], [1, 2, 3, 2, 3, 4, 3, 4, 5])
    assert_scores(survey["own1"], [NAN] * 3 + [7, 8, 20] + [NAN] * 3)
    group, labels = survey[survey.wave_column].groups()
    assert (group.tolist(), labels) == (sorted([0, 1, 2] * 3), ("Wave 1", "Wave 2", "Wave 3"))


@pytest.mark.parametrize("points", [AGREE, ["Poor", None, None, None, "Excellent"]])
def test_codes_that_run_the_other_way_are_matched_by_label(tmp_path, points):
    up = labelled(tmp_path, [*points, "Don't know"], [1.0, 2.0, 5.0, 6.0])
    down = labelled(tmp_path, [*points[::-1], None, None, None, "Refused"], [1.0, 2.0, 5.0, 9.0])
    assert_scores(add_wave(up, down)["q"], [1, 2, 5, NAN, 5, 4, 1, NAN])
    assert_scores(add_wave(down, up)["q"], [5, 4, 1, NAN, 1, 2, 5, NAN])
    assert any("matched by label" in note for note in add_wave(up, down).notes)


def test_text_joins_labelled_codes(tmp_path):
    codes, text = labelled(tmp_path, AGREE[::-1]), from_columns(q=[*AGREE[1:], "N/A"])
    assert_scores(add_wave(codes, text)["q"], [5, 4, 3, 2, 1, 2, 3, 4, 5, NAN])
    assert_scores(add_wave(text, codes)["q"], [2, 3, 4, 5, NAN, 5, 4, 3, 2, 1])


def test_any_two_ways_of_saving_a_scale_join_to_each_wave_s_own_scores(tmp_path):
    ends = ["Poor", None, None, None, "Excellent"]
    zero_up = {"q": dict(enumerate(AGREE))}
    forms = [
        labelled(tmp_path, AGREE),
        labelled(tmp_path, AGREE[::-1]),
        labelled(tmp_path, ends),
        labelled(tmp_path, ends[::-1], [1.0, 2.0, 5.0]),
        labelled(tmp_path, ["Love", "Like", "Hate", "Dislike", "Neither"]),
        from_spss(tmp_path, {"q": [0.0, 1.0, 4.0]}, variable_value_labels=zero_up),
        from_columns(q=AGREE),
        from_columns(q=[AGREE[i] for i in (0, 2, 3)]),
        from_columns(q=["Very dissatisfied", "Dissatisfied", "Neutral", "Very satisfied"]),
        from_columns(q=[f"{5 - i} - {label}" for i, label in enumerate(AGREE)]),
        from_columns(q=["1 - Poor", "2", "4", "5 - Excellent"]),
        from_columns(q=["Poor", "2", "3", "4", "Excellent"]),
        from_columns(q=["1 - Excellent", "2", "3", "5 - Poor"]),
        from_columns(q=pd.Categorical(["S", "L", "XL"], ["XS", "S", "M", "L", "XL"], True)),
        from_columns(q=CODES),
    ]
    for (i, first), (j, second) in product(enumerate(forms), repeat=2):
        both = add_wave(first, second)
        own = [wave["q"].scores() - wave["q"].scale[0] for wave in (first, second)]
        if "q (Wave 2)" in both.names:
            assert len(forms) - 1 in (i, j)
            own[1] *= NAN
        scores = both["q"].scores() - both["q"].scale[0]
        np.testing.assert_array_equal(scores, np.concatenate(own), f"forms {i} and {j}")


def test_tick_boxes_dates_and_decimals_join():
    first = from_columns(tick=["App", None], when=pd.to_datetime(["2026-01-31"] * 2), w=[0.5, 1.5])
    second = from_columns(tick=[1, 0], when=["2026-03-02"] * 2, w=["0,25", "1,75"])
    both = add_wave(first, second)
    assert_scores(both["tick"], [1, 0, 1, 0])
    assert_scores(add_wave(first, first)["tick"], [1, 0, 1, 0])
    assert_scores(both["w"], [0.5, 1.5, 0.25, 1.75])
    assert pd.DatetimeIndex(both["when"].dates()).month.tolist() == [1, 1, 3, 3]


def test_categories_are_matched_by_label(tmp_path):
    first = labelled(tmp_path, ["North", "South"], [1.0, 2.0])
    second = labelled(tmp_path, ["East", "South", "North"], [1.0, 2.0, 3.0])
    group, labels = add_wave(first, second)["q"].groups()
    assert [labels[i] for i in group] == ["North", "South", "East", "South", "North"]


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (CODES * 20, [*range(11)] * 9, "held a 1 to 5 scale and now holds a 0 to 10 scale"),
        (AGREE * 20, (AGREE[:2] + AGREE[3:]) * 20, "now holds a 1 to 4 scale"),
        (AGREE, CODES, "may run either way"),
    ],
)
def test_answers_that_are_not_comparable_are_kept_apart(first, second, cause):
    survey = add_wave(from_columns(q=first, n=20), from_columns(q=second, n=20))
    assert survey["q"].groups()[0][len(first) :].max() == -1
    assert survey["q (Wave 2)"].groups()[0][len(first) :].min() == 0
    assert any(cause in note for note in survey.notes)


def test_a_point_that_one_wave_did_not_choose_is_no_change_of_scale():
    survey = add_wave(from_columns(q=AGREE), from_columns(q=AGREE[:2] + AGREE[3:]))
    assert_scores(survey["q"], [1, 2, 3, 4, 5, 1, 2, 4, 5])


def test_wording_beats_name_and_the_user_beats_both(tmp_path):
    first = worded(tmp_path, Q1="Value for money", Q2="Friendly staff")
    second = worded(tmp_path, Q1="Friendly staff", Q2="Value for money")
    assert add_wave(first, second)["Q1"].scores()[5] == 1.1
    assert add_wave(first, second, matches={"Q1": "Q1"})["Q1"].scores()[5] == 1.0


def test_another_survey_is_refused():
    with pytest.raises(ChoiceError, match="no question in common"):
        add_wave(from_columns(a=[1]), from_columns(b=[1]))


def test_match_columns(tmp_path):
    stem = "How satisfied are you with each of the following? - "
    first = worded(
        tmp_path,
        same="Overall",
        gone="Parking",
        moved="Value for money",
        edited="The app is easy to use",
        reused=f"{stem}Delivery",
        negated="The staff are helpful",
    )
    second = worded(
        tmp_path,
        same="overall",
        Q9="Value for money",
        edited="Our mobile app is easy to use",
        reused=f"{stem}Returns",
        negated="The staff are not helpful",
    )
    matches = match_columns(outline(first, first.names), second)
    assert [(match.name, match.found, match.status) for match in matches] == [
        ("gone", None, "missing"),
        ("moved", "Q9", "renamed"),
        ("edited", "edited", "reworded"),
        ("reused", None, "missing"),
        ("negated", None, "missing"),
    ]
    assert "another question" in matches[3].sentence
    (match,) = match_columns(outline(from_columns(q=CODES), ["q"]), from_columns(q=range(11)))
    assert match.status == "rescaled"


def interviews(seed, n=60):
    rng = np.random.default_rng(seed)
    ratings = {name: rng.integers(1, 6, n) for name in ("staff", "speed", "price")}
    return pd.DataFrame({"id": 1000 * seed + np.arange(n), **ratings})


def test_the_same_wave_is_not_added_twice():
    first, second = read_survey(interviews(1)), interviews(2)
    with pytest.raises(ChoiceError, match="same respondents"):
        add_wave(first, interviews(1).iloc[::-1])
    with pytest.raises(ChoiceError, match="same respondents and answers as Wave 2"):
        add_wave(add_wave(first, second), second)
    assert "same answers" in " ".join(add_wave(first, interviews(1).drop(columns="price")).notes)


def test_a_cumulative_export_adds_only_its_new_respondents():
    later = pd.concat([interviews(1), interviews(2, 45)])
    both = add_wave(read_survey(interviews(1)), later)
    assert np.bincount(both["Wave"].groups()[0]).tolist() == [60, 45]
    assert_scores(both["staff"], later["staff"])
    assert any("60 rows left out" in note for note in both.notes)


def test_rows_that_agree_by_chance_are_kept():
    first, second = (interviews(seed, 900).drop(columns="id") for seed in (1, 2))
    assert add_wave(read_survey(first), second).n_rows == 1800


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (CODES, [2, 3, 4]),
        (CODES, [3, 4, 5]),
        (range(11), range(3, 11)),
        (range(11), range(2, 10)),
        (AGREE, AGREE[1:]),
        (AGREE, AGREE[2:]),
    ],
)
def test_ends_that_nobody_chose_are_no_new_scale(first, second):
    waves = [from_columns(q=[*answers] * 40) for answers in (first, second)]
    for old, new in (waves, waves[::-1]):
        assert match_columns(outline(old, ["q"]), new) == ()
        assert add_wave(old, new).names == ("Wave", "q")
    assert set(add_wave(*waves)["q"].scores()) == set(waves[0]["q"].scores())


@pytest.mark.parametrize("points", [range(1, 8), range(1, 11), range(11), range(-2, 3), [0, 1]])
def test_another_scale_is_still_reported(points):
    waves = [from_columns(q=[*answers] * 40) for answers in (CODES, points)]
    for old, new in (waves, waves[::-1]):
        assert [match.status for match in match_columns(outline(old, ["q"]), new)] == ["rescaled"]


def test_a_short_word_can_make_another_question(tmp_path):
    first = worded(tmp_path, Q1="How do you rate our ATM?", Q2="How do you rate the bar?")
    second = worded(tmp_path, Q7="How do you rate our app?", Q2="How do you rate the gym?")
    assert [match.found for match in match_columns(outline(first, first.names), second)] == [
        None
    ] * 2
