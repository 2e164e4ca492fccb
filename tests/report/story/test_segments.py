"""What a comparison's headlines say, against planted truths and against noise."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.comparisons import FALL, Design
from shapley_core.paths import ASSETS
from shapley_core.report.story import segments
from shapley_core.report.story.wording import TWO_LINES
from tests import reference
from tests.analysis.segments.surveys import compare, drawn, survey


def told(comparison):
    return {offer.key: offer for offer in segments.offers(comparison.overall, comparison)}


def made(comparison, key):
    return told(comparison)[key].make()


def in_story(comparison):
    return [key for key, offer in told(comparison).items() if offer.usual_place == "story"]


def numbers(text):
    return [float(one) for one in re.findall(r"[+-]?\d+\.\d+", text.replace("−", "-"))]


@cache
def supermarkets():
    source = sc.read_survey(ASSETS / "samples" / "supermarket_tracker.sav")
    stack = sc.find_grid(source)
    outcome, *drivers = stack.questions
    asked = {"outcome": outcome, "drivers": drivers, "weight": "weight", "resamples": 200}
    return sc.compare(source, stack=stack, by="date", focus="Greenway", **asked)


def test_the_tracker_sample_tells_what_was_planted():
    found = supermarkets()
    headlines = {key: made(found, key).headline for key in in_story(found)}
    planted = {
        "rivals_level": "Greenway is .* of 8 on NPS .* clearly behind Thrift & Co",
        "segments_level": "NPS for Greenway has drifted down",
        "rivals": "trails Thrift & Co on “Value for money”.* leads on “Fresh food”",
        "segments_scores_chart": "“Helpful staff” for Greenway fell .* in Q2 2026",
        "segments_chart": "“Online ordering” has drifted up",
        "rivals_why": "below Thrift & Co.* lower scores for “Value for money” account",
        "segments_why": "NPS for Greenway fell .* lower scores for “Helpful staff” account",
    }
    assert list(headlines) == list(planted)
    for key, pattern in planted.items():
        assert re.search(pattern, headlines[key])
        assert len(headlines[key]) <= TWO_LINES
    gap = found.gap("Q1 2025", "Q2 2026")
    expected = [-gap.total, -gap.table.at["Helpful staff", "contribution"]]
    assert numbers(headlines["segments_why"]) == pytest.approx(expected, abs=0.05)
    ends = found.levels["value"].iloc[[0, -1]].tolist()
    assert numbers(headlines["segments_level"]) == pytest.approx(ends, abs=0.05)
    assert "without Dash Mart" in made(found, "segments_level").footnote


def test_every_offer_makes_its_own_exhibit_and_every_waterfall_adds_up():
    for key, offer in told(supermarkets()).items():
        exhibit = offer.make()
        assert (exhibit.key, exhibit.name) == (key, offer.name)
        if key.endswith("why"):
            *steps, end = exhibit.steps
            assert sum(step.value for step in steps) == pytest.approx(end.value)


def test_a_focus_with_no_segments_still_has_its_rivals_and_why():
    overall = supermarkets().overall
    result = sc.Result(overall.fit, overall.spec.with_(segments=None))
    keys = [offer.key for offer in segments.offers(result, None) if offer.usual_place == "story"]
    assert keys == ["rivals_level", "rivals", "rivals_why"]


def test_identical_groups_have_a_line_and_no_slide():
    found = compare(survey(North=200, South=200, West=200))
    assert in_story(found) == []
    lines = [line.text for line in segments.lines(found.overall, found) if line.chapter != "method"]
    assert len(lines) == 2
    assert all("more than chance" in line for line in lines)
    assert made(found, "segments_why").headline.endswith("is within chance")


def test_the_users_pair_is_explained_and_a_stale_one_is_passed_over():
    design = Design((400, 400, 400))
    table = drawn(design, FALL)
    chosen = made(design.compare(table, waves=True, pair=("1", "3")), "segments_why")
    assert re.fullmatch(
        r"NPS fell \S+ points since group 1, and lower scores for “x2” account for .*",
        chosen.headline,
    )
    assert [step.label for step in chosen.steps] == [
        "group 1",
        "x2",
        "The other 5 drivers",
        "Unexplained",
        "group 3",
    ]
    stale = made(design.compare(table, waves=True, pair=("0", "3")), "segments_why")
    assert [stale.steps[0].label, stale.steps[-1].label] == ["group 2", "group 3"]


def test_a_change_in_the_mix_is_not_put_down_to_a_driver():
    rng = np.random.default_rng(0)
    table = synthetic.linear(rng, 1600, (0.4, 0.3, 0.2, 0.1)).assign(wave=np.repeat([1, 2], 800))
    young = rng.random(1600) < np.where(table["wave"] == 1, 0.2, 0.7)
    table = table.assign(age=np.where(young, "Young", "Old"), y=table["y"] - 1.5 * young)
    assert (
        "the mix of “age” accounts for"
        in made(compare(table, "wave", controls=["age"]), "segments_why").headline
    )


def test_a_driver_whose_direction_flips_is_the_headline():
    rng = np.random.default_rng(0)
    parts = [synthetic.linear(rng, 400, (sign * 0.8, 0.4, 0.4, 0.3), 0) for sign in (1, -1)]
    found = compare(pd.concat(parts).assign(team=np.repeat(["North", "South"], 400)))
    chart = made(found, "segments_chart")
    assert (
        chart.headline
        == "“x1” works in opposite directions: positive for North, negative for South"
    )
    at = chart.categories.index("x1")
    assert ["(−)" in series.texts[at] for series in chart.series] == [False, True]
    assert "segments_chart" in in_story(found)


def test_a_headline_finds_a_real_difference_beside_a_tiny_group():
    table = survey(North=300, South=200, Board=2)
    table.loc[300:, "x1"] = (table["x1"] - 2).clip(1)
    scores = made(compare(table), "segments_scores")
    assert re.match(r"South \(and 2 others\) scores worse than North on “x1”", scores.headline)
    assert numbers(scores.headline) == pytest.approx(
        [table["x1"][300:].mean(), table["x1"][:300].mean()], abs=0.005
    )


def test_no_headline_rests_on_a_low_base():
    table = survey(North=300, South=300, Seven=7, Nine=9)
    table.loc[600:606, ["x1", "y"]], table.loc[607:, ["x1", "y"]] = 10.0, 1.0
    found = compare(table)
    assert found.levels.loc[["Nine", "Seven"], ["significant", "low_base"]].all(axis=None)
    assert not {"segments_level", "segments_scores", "segments_why"} & set(in_story(found))
    for offer in told(found).values():
        assert not re.search("Seven|Nine", offer.make().headline)
    assert {"Seven*", "Nine*"} < set(made(found, "segments_scores").columns)


def test_a_group_too_small_to_model_is_blank():
    shares = made(compare(survey(North=150, South=120, Small=35)), "segments_table")
    *drivers, base = (row[shares.columns.index("Small")] for row in shares.rows)
    assert {(cell.text, cell.value) for cell in drivers} == {("–", None)}
    assert base.text == "35"


def test_the_focus_is_always_in_a_chart_of_some_groups():
    sizes = {f"Team {letter}": 120 for letter in "ABCDEFGH"} | {"Ours": 55}
    chart = made(compare(survey(**sizes), focus="Ours", resamples=0), "segments_chart")
    assert len(chart.series) == 4
    assert [series.name for series in chart.series if series.focus] == ["Ours"]


def test_no_trends_axis_may_pass_what_it_measures():
    keys = ("segments_level", "segments_scores_chart", "segments_chart")
    assert [made(supermarkets(), key).bounds for key in keys] == [(-100, 100), (1, 5), (0, 100)]


def test_the_footnote_says_who_is_in_no_group():
    table = survey(North=150, South=140, Refused=60)
    footnote = made(compare(table), "segments_table").footnote
    assert "In no group: people with “Refused” or no answer for “team”." in footnote
    assert "In no group" not in made(compare(table[:290]), "segments_table").footnote


def test_a_wave_too_small_to_model_is_passed_over_and_the_footnote_says_so():
    table = survey(Q1=400, Q2=20, Q3=400)
    table.loc[420:, "y"] += 3 * table["x4"]
    assert "the last wave with shares of its own" in made(compare(table), "segments_table").footnote


def test_two_outcomes_are_told_apart_only_where_they_differ():
    table = survey(North=300, South=300)
    noise = np.random.default_rng(1).normal(size=600)
    table = table.assign(usage=table["y"] + 2 * table["x4"] + noise, again=table["y"] + 0.5 * noise)
    differs, same = (
        made(compare(table, other_outcomes=[name]), "outcomes") for name in ("usage", "again")
    )
    assert differs.headline.startswith("“x4” matters more for “usage”")
    assert same.headline == "The same drivers matter for “y” and “again”, within chance"


def test_many_groups_keep_to_one_slide_and_the_why_is_of_the_group_that_stands_out():
    table = survey(**{f"Team {number}": 60 for number in "ABCDEFGHIJKLMNOPQR"})
    table.loc[:59, ["x1", "y"]] = (table[["x1", "y"]] - 3).clip(1)
    found = compare(table, min_to_model=100)
    assert in_story(found) == ["segments_level", "segments_scores_brief", "segments_why"]
    level, everyone = made(found, "segments_level"), made(found, "segments_level_all")
    assert (len(level.bars), len(everyone.bars)) == (13, 18)
    assert "lowest for Team A" in level.headline
    ends = table.groupby("team")["y"].mean().agg(["max", "min"]).tolist()
    assert numbers(level.headline) == pytest.approx(ends, abs=0.005)
    assert "Team A" in made(found, "segments_scores_brief").columns
    assert re.match(
        "Team A is .* below the rest .* lower scores for “x1”", made(found, "segments_why").headline
    )


def test_a_department_against_the_rest_is_shown_no_other_department():
    table = survey(North=150, South=140, West=100)
    result = compare(table, focus="West", benchmark="rest").overall
    exhibits = {offer.key: offer.make() for offer in segments.offers(result, None)}
    assert not re.search("North|South", repr(exhibits))
    levels = [bar.value for bar in exhibits["rivals_level"].bars]
    assert levels == pytest.approx([table["y"][290:].mean(), table["y"][:290].mean()])


def test_a_focus_that_is_in_only_one_wave_keeps_its_rivals_and_the_markets_trend():
    design = Design((200, 200), brands=3)
    table = drawn(design).query("brand != 'C' or group == 2")
    found = design.compare(table, waves=True, focus={"column": "brand", "group": "C"}, resamples=0)
    assert made(found, "segments_level").caution.startswith("C is in only one wave")
    assert found.levels.equals(design.compare(table, waves=True, resamples=0).levels)
    assert made(found, "rivals").focus == "C"


def test_levels_are_ranked_unless_the_user_has_ordered_the_groups():
    table = survey(North=100, South=100, West=100)
    table["y"] += np.repeat([0, 4, 2], 100)
    for groups, order in (({}, "SWN"), ({"team": {"order": ["West", "North"]}}, "WNS")):
        bars = made(compare(table, groups=groups, resamples=0), "segments_level").bars
        assert "".join(bar.label[0] for bar in bars) == order


def test_a_recovery_is_told_with_the_fall_before_it():
    table = survey(Q1=300, Q2=300, Q3=300)
    table.loc[300:599, "x1"] = (table["x1"] - 2).clip(1)
    headline = made(compare(table, resamples=0), "segments_scores_chart").headline
    assert re.fullmatch("“x1” rose from .* in Q3, after a fall in Q2", headline)


def test_burger_chef_against_its_rivals_and_over_time():
    source = sc.read_survey(reference.shared("real/burger.sav"))
    stack = sc.find_grid(source)
    drivers = source.prepare(sc.Spec(stack=stack)).batteries["Brand attributes"]
    spec = sc.Spec(stack=stack, outcome="Q4", drivers=drivers, weight="wgt", model="linear")
    market = sc.compare(source, spec, by="date", controls=["Brand"], resamples=100)
    locations = market.scores().loc["Convenient locations"]
    assert locations.iloc[[0, -1]].tolist() == pytest.approx([40.5, 36.3], abs=0.05)
    own = market.overall.spec.with_(focus={"column": "Brand", "group": "Burger Chef"})
    found = type(market)(sc.Result(market.overall.fit, own), market.segments)
    topline = [48.4, 47.2, 43.7, 42.0, 42.0, 43.7, 41.8, 45.5, 40.8, 39.3]
    assert found.levels["value"].tolist() == pytest.approx(topline, abs=0.05)
    assert made(found, "segments_level").caution == "The market drifted the same way."
    assert re.search(
        "fell 9.1 points since Q3 2015.*best tasting", made(found, "segments_why").headline
    )
