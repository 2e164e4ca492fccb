"""A question that only some were asked affects only them."""

import numpy as np
import pytest

import shapley_core as sc
from benchmarks.advice import answers, ratings
from benchmarks.synthetic import frame, names
from tests import brute_force

ROWS = 3000


def survey(*, routed=True, rows=ROWS):
    """x1 is answered by the 30% who met staff. Also the true mean after they all gain a point."""
    rng = np.random.default_rng(0)
    x, met = ratings(rng, rows, np.full(4, 3.0)), rng.random(rows) < 0.3
    noise, reach = 1.2 * rng.standard_normal(rows), met if routed else 1

    def outcome(staff):
        return answers(reach * (staff - 3) + (x[:, 1:] - 3) @ [0.5, 0.4, 0.3], noise, 6)

    table = frame(x, outcome(x[:, 0]))
    table["x1"] = table["x1"].where(met)
    return table, met, outcome(x[:, 0] + 0.5 * (5 - x[:, 0])).mean()


def analyze(table, **options):
    return sc.analyze(table, outcome="y", drivers=names(4), resamples=0, **options)


def by_filter(table, met):
    return analyze(table.assign(**{"Did you meet our staff?": np.where(met, "Yes", "No")}))


def by_not_applicable(table, met):
    return analyze(table.assign(x1=table["x1"].astype(object).where(met, "Not applicable")))


def by_answer(table, met):
    return analyze(table, accept_proposals=True)


@pytest.mark.parametrize("route", [by_filter, by_not_applicable, by_answer])
def test_a_routed_driver_counts_only_for_those_who_were_asked(route):
    table, met, true_mean = survey()
    result = route(table, met)
    held = table.assign(x1=table["x1"].fillna(0))
    for name in ("y", *names(4)):
        held[name] -= held[name].groupby(met).transform("mean")
    expected = brute_force.shapley(held.assign(w=1.0), "y", names(4), "w")
    assert result.table["share"].to_numpy() == pytest.approx(100 * expected / expected.sum())
    assert (result.n, result.table.at["x1", "answered"]) == (ROWS, met.sum())
    halfway = (table["x1"].mean() + 5) / 2
    assert result.what_if({"x1": halfway}).outcome.expected == pytest.approx(true_mean, abs=0.04)
    assert result.penalty_reward.at["x1", "penalty"] < 0 < result.penalty_reward.at["x1", "reward"]


def test_unexplained_blanks_are_asked_about_and_either_answer_ends_the_question():
    table, met, _ = survey()
    with pytest.raises(sc.OpenQuestion) as raised:
        analyze(table)
    [question] = raised.value.questions
    assert question.columns == ("x1",)
    assert dict(question.answers) == {"Answered": met.sum(), "Blank": (~met).sum()}
    routed, imputed = (analyze(table, **option.changes) for option in question.options)
    assert (routed.missing, imputed.missing) == ("listwise", "em")
    assert imputed.table.at["x1", "share"] > routed.table.at["x1", "share"] + 10


def test_blanks_on_a_driver_that_affects_everyone_raise_no_question():
    table, _, _ = survey(routed=False)
    assert analyze(table).missing == "em"


@pytest.mark.parametrize("column", ["Wave", "Survey version"])
def test_a_new_wave_or_a_random_split_is_no_filter_question(column):
    table, met, _ = survey(routed=False)
    assert analyze(table.assign(**{column: np.where(met, "B", "A")})).missing == "em"


def test_a_block_of_routed_drivers_gets_one_question_and_one_control():
    table, met, _ = survey()
    table["x2"] = table["x2"].where(met)
    with pytest.raises(sc.OpenQuestion) as raised:
        analyze(table.head(150))
    assert [question.columns for question in raised.value.questions] == [("x1", "x2")]
    assert len(by_filter(table, met).roles.controls) == 1


def test_a_follow_up_to_the_outcome_is_proposed_for_leaving_out():
    table, _, _ = survey()
    table["x1"] = table["x2"].shift(1).where(table["y"] <= 5)
    assert list(analyze(table, accept_proposals=True).table.index) == ["x2", "x3", "x4"]
