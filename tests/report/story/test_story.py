import io
import re
import zipfile
from functools import cache

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.report import exports
from shapley_core.report.story import numbers
from shapley_core.report.story.catalogue import Story
from tests.report import deck_checks


def figure(text):
    return float(re.match(r"[\d.]+", text)[0])


def survey(drivers=6, rows=600):
    rng = np.random.default_rng(0)
    teams = np.repeat(
        ["North", "South/East", "Small", "Smaller", "Board"], [rows - 250, 200, 27, 20, 3]
    )
    table = synthetic.ratings(rng, rows, drivers)
    return table.assign(
        x2=11 - table["x2"], team=teams, w=rng.uniform(0.5, 2, rows), age=rng.random(rows)
    )


def told(table, **options):
    drivers = [name for name in table if name.startswith("x")]
    return Story.of(sc.analyze(table, outcome="y", drivers=drivers, **{"resamples": 200} | options))


@cache
def everything(drivers):
    themes = {"Odd": names(drivers)[:-1:2], "Even": names(drivers)[1:-1:2]}
    story = told(
        survey(drivers), weight="w", controls=["age"], themes=themes, segments={"by": "team"},
        what_if={"x1": 7},
    )  # fmt: skip
    ticked = story.spec.deck.with_(exhibits=dict.fromkeys(story.offers, True))
    return Story(story.result, story.spec.with_(deck=ticked), story.comparison)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=45), st.integers(0, 1), st.integers(1, 5))
def test_rounded_shares_add_up_to_their_themes_and_to_100(amounts, decimals, themes):
    shares = 100 * np.array(amounts) / sum(amounts)
    groups = [own for own in np.array_split(np.arange(len(shares)), themes) if len(own)]
    shown = numbers.rounded_in_groups(shares, groups, decimals)
    assert shown.sum() == pytest.approx(100)
    assert np.abs(shown - shares).max() < 10**-decimals + 1e-6
    for own in groups:
        assert abs(shown[own].sum() - shares[own].sum()) < 10**-decimals + 1e-6


@pytest.mark.parametrize("drivers", [3, 18])
def test_every_exhibit_makes_a_sound_slide_with_the_results_numbers(drivers):
    story = everything(drivers)
    deck = exports.deck_file(story)
    deck_checks.check_layout(deck)
    ranking = story.exhibit("ranking")
    charts = [c for c in deck_checks.chart_values(deck) if c.headline.startswith(ranking.headline)]
    values = [value for chart in charts for value in chart.series[0][1] if value is not None]
    assert sorted(values) == pytest.approx(sorted(story.result.table["share"]))
    assert [text for chart in charts for text in chart.texts] == [bar.text for bar in ranking.bars]


@pytest.mark.parametrize("drivers", [3, 18])
def test_the_charts_agree_with_each_other(drivers):
    story = everything(drivers)
    bars, steps = story.exhibit("ranking").bars, story.exhibit("waterfall").steps
    assert sum(figure(bar.text) for bar in bars) == pytest.approx(100)
    assert sum(figure(step.text) for step in steps[:-1]) == pytest.approx(100)
    *parts, explained, left = story.exhibit("explained").steps
    assert explained.value == pytest.approx(100 * story.result.r2)
    assert sum(figure(part.text) for part in parts) == pytest.approx(figure(explained.text))
    assert figure(explained.text) + figure(left.text) == pytest.approx(100)
    [odd] = [bar for bar in story.exhibit("themes").bars if bar.label == "Odd"]
    items = [bar for bar in story.exhibit("theme_items").bars if bar.theme == f"Odd: {odd.text}"]
    assert sum(figure(bar.text) for bar in items) == pytest.approx(figure(odd.text))


def test_the_footnote_names_outcome_base_weighting_method_and_fit():
    table = synthetic.blanked(np.random.default_rng(1), survey(), 0.1)
    story = told(table, weight="w", recodes={"y": {"at_least": 9}}, filters={"team": ["North"]})
    weights, note = table["w"][:350], story.exhibit("ranking").footnote
    effective = weights.sum() ** 2 / (weights**2).sum()
    for part in ("9 or more", "350", f"{weights.sum():.0f}", f"{effective:.0f}", "North", "EM"):
        assert part in note
    assert "logistic, exact" in note
    assert f"McFadden’s R² = {story.result.r2:.2f}" in note


def test_a_headline_crowns_only_a_winner_that_the_data_supports():
    def headline(effects, **options):
        table = synthetic.linear(np.random.default_rng(2), 500, effects, correlation=0)
        return told(table, **options).exhibit("ranking").headline

    assert headline((0.8, 0.3, 0.2)).startswith("“x1” matters most")
    assert "tied" in headline((0.5, 0.5, 0.1))
    assert "matters most" not in headline((0.8, 0.3, 0.2), resamples=0)
    assert "noise" in headline((0, 0, 0))


def test_a_users_headline_lapses_when_its_finding_changes():
    automatic = told(survey()).exhibit("ranking").headline
    deck = {"headlines": {"ranking": {"text": "Mine", "rewords": automatic}}}
    assert told(survey(), deck=deck).exhibit("ranking").headline == "Mine"
    assert told(survey(rows=900), deck=deck).exhibit("ranking").headline != "Mine"


def test_no_export_shows_a_tiny_group_or_respondent_rows():
    story = everything(3)
    book = openpyxl.load_workbook(io.BytesIO(exports.workbook_file(story)))
    cells = [value for sheet in book for row in sheet.values for value in row]
    assert not any("Board" in str(value) for value in cells)
    assert max(sheet.max_row for sheet in book) < 60
    assert any(value == pytest.approx(story.result.table["share"].max()) for value in cells)
    # "Smaller" is withheld: with its base and scores, the Board's would follow from the total.
    assert story.exhibit("segments_table").rows[-1][-2].value is None
    with zipfile.ZipFile(
        io.BytesIO(exports.segment_decks(told(survey(), segments={"by": "team"})))
    ) as decks:
        assert [name.split()[1][:5] for name in decks.namelist()] == ["North", "Small", "South"]
        assert not any("/" in name for name in decks.namelist())
        north = deck_checks.chart_values(decks.read(decks.namelist()[0]))[0].series[0][1]
    own = told(survey()[:350]).result.table["share"]
    assert sorted(north) == pytest.approx(sorted(own))


def test_relabelling_tells_the_same_story_as_a_fresh_analysis():
    before = told(survey(), segments={"by": "team"})
    spec = before.spec.recoded("x1", label="Price")
    result = sc.Result(before.result.fit, spec, before.result.uncertainty)
    story = Story(result, spec, before.comparison.of(result))
    assert "Price" in [bar.label for bar in story.exhibit("ranking").bars]
    assert story.slides() == Story.of(sc.analyze(survey(), spec)).slides()


def test_the_summary_of_a_weak_model_says_that_it_is_weak():
    table = synthetic.linear(np.random.default_rng(0), 3000, noise=5)
    story = Story.of(sc.analyze(table, outcome="y", drivers=names(6), resamples=50))
    assert "explain little" in story.exhibit("summary").headline
