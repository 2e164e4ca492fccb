"""The advice's headlines say what was planted, and no more."""

import numpy as np
import pytest

from shapley_core.report.story import actions, wording
from tests.analysis.actions.test_priorities import analyze, market, survey


def told(result):
    return {offer.key: offer.make() for offer in actions.offers(result)}


def in_deck(result):
    return [offer.key for offer in actions.offers(result) if offer.usual_place == "story"]


def summary(result):
    return {line.key: line.text for line in actions.lines(result) if line.chapter != "method"}


def test_a_clear_winner_is_named_on_every_slide_and_a_straight_line_has_none():
    result = analyze(survey([3] * 4, [1.2, 0.4, 0.3, 0.3]))
    assert in_deck(result) == ["priority_list", "priority_map", "prize"]
    exhibits = told(result)
    assert exhibits["priority_list"].headline.startswith("Start with “x1”")
    assert all("“x1”" in exhibits[key].headline for key in in_deck(result))
    bar, row = exhibits["prize"].bars[0], result.priorities().iloc[0]
    assert (bar.value, *bar.interval) == tuple(row[["gain", "gain_low", "gain_high"]])
    assert summary(result)["penalty_reward"] == "No driver is clearly a must-have or a delighter."
    assert "NPS" not in repr(exhibits) + repr(summary(result))


def test_equals_are_too_close_to_call():
    headline = told(analyze(survey([3] * 8, [0.3] * 8)))["priority_list"].headline
    assert "too close to call" in headline
    assert "Start with" not in headline


def test_noise_has_a_line_and_no_slide():
    result = analyze(survey([3] * 5, [0] * 5))
    assert in_deck(result) == []
    assert summary(result)["priorities"].startswith("No advice")


def test_a_must_have_has_a_slide_with_its_ranges():
    table = survey([3] * 4, [0, 0.4, 0.3, 0.3])
    result = analyze(table.assign(y=table["y"] + 1.5 * np.minimum(table["x1"] - 3, 0)))
    chart = told(result)["penalty_reward"]
    assert "penalty_reward" in in_deck(result)
    assert chart.headline.startswith("“x1” is a must-have")
    assert chart.series[0].intervals[0][1] < 0


def test_a_what_if_says_what_was_moved_and_when_it_is_within_chance():
    table = survey([3] * 3, [1, 0.5, 0])
    scenarios = {"Idle": {"x3": 4}, "Bold": {"x1": 4, "x2": 3.5}}
    exhibits = told(analyze(table, what_if={"x1": 3.5}, scenarios=scenarios))
    assert exhibits["what_if"].headline.startswith(
        f"Raising “x1” from {table['x1'].mean():.2f} to 3.50"
    )
    assert [row[0].text for row in exhibits["scenarios"].rows] == ["Bold", "Idle"]
    assert exhibits["scenarios"].rows[1][-1].text.endswith("within chance")
    assert "within chance" in told(analyze(table, what_if={"x3": 4}))["what_if"].headline


def test_a_focus_is_told_against_its_rival_with_its_own_base():
    result = analyze(market(), focus={"column": "brand", "group": "Ours", "benchmark": "Big"})
    exhibits = told(result)
    assert exhibits["priority_list"].headline.startswith("Ours: start with “x2”")
    assert "Scores: Ours (400)" in exhibits["prize"].footnote
    assert exhibits["match_benchmark"].headline.startswith("Matching Big")
    assert summary(result)["level"].startswith("Ours: ")


def test_a_scenario_on_a_question_that_the_focus_was_not_asked_is_left_out():
    table = market()
    table["x3"] = table["x3"].mask(table["brand"] == "Ours")
    scenarios = {"Absent": {"x3": 4}, "Here": {"x2": 4}}
    focus = {"column": "brand", "group": "Ours"}
    exhibits = told(analyze(table, focus=focus, what_if={"x3": 4}, scenarios=scenarios))
    assert "what_if" not in exhibits
    assert "No scores here for: Absent" in exhibits["scenarios"].footnote


@pytest.mark.parametrize("effects", [[1.2, 0.3, 0.3], [0.6, 0.6, 0.6], [0.6] * 4 + [0.05] * 4])
def test_headlines_fit_two_lines_however_long_the_labels(effects):
    table = survey([3] * len(effects), effects)
    labels = {name: f"{name} is {'a very long wording ' * 9}" for name in table if name != "y"}
    result = analyze(table, labels=labels, what_if={"x1": 4, "x2": 4}, scenarios={"S": {"x1": 4}})
    for exhibit in told(result).values():
        assert len(exhibit.headline) <= wording.TWO_LINES, exhibit.headline
