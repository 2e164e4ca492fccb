import io
import re
import zipfile
from functools import cache
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.analysis.spec import Deck
from shapley_core.report import exports
from shapley_core.report.deck import deck as write_deck
from shapley_core.report.story import numbers, wording
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import APPENDIX, SUMMARY, TITLE, Item, Storyboard
from tests import jobs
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
    return told(
        survey(drivers), weight="w", controls=["age"], themes=themes, segments={"by": "team"},
        what_if={"x1": 7},
    )  # fmt: skip


def board(story, **deck):
    return Storyboard([story], [Deck.build(**deck)])


def with_every_slide(story):
    return board(story, exhibits=dict.fromkeys(story.offers, True))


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
    deck = exports.deck_file(with_every_slide(story))
    deck_checks.check_layout(deck)
    deck_checks.check_valid(deck)
    ranking = story.exhibit("ranking")
    charts = [c for c in deck_checks.chart_values(deck) if c.headline.startswith(ranking.headline)]
    charts = charts["leaders" in story.offers :]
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


def test_the_footnote_names_outcome_base_weighting_and_fit_and_leaves_jargon_to_the_method():
    table = synthetic.blanked(np.random.default_rng(1), survey(), 0.1)
    options = {"recodes": {"y": {"at_least": 9}}, "filters": {"team": ["North"]}}
    story = told(table, weight="w", max_weight=3, **options)
    weights, note = table["w"][:350], story.exhibit("ranking").footnote
    effective = weights.sum() ** 2 / (weights**2).sum()
    for part in (
        "9 or more",
        "350",
        f"{weights.sum():.0f}",
        f"{effective:.0f}",
        "North",
        "capped at 3",
    ):
        assert part in note
    assert f"pseudo-R² = {story.result.r2:.2f}" in note
    method = str(story.exhibit("method").items)
    for term in ("EM", "logistic", f"McFadden’s R² = {story.result.r2:.2f}"):
        assert term in method
        assert term not in note


def planted(effects, seed=2, rows=500, **options):
    return told(
        synthetic.linear(np.random.default_rng(seed), rows, effects, correlation=0), **options
    )


def test_a_headline_crowns_only_a_winner_that_the_data_supports():
    def headline(effects, **options):
        return planted(effects, **options).exhibit("ranking").headline

    assert headline((0.8, 0.3, 0.2)).startswith("“x1” matters most")
    assert re.fullmatch(
        "“x[12]” and “x[12]” lead; their order is too close to call", headline((0.5, 0.5, 0.1))
    )
    assert "matters most" not in headline((0.8, 0.3, 0.2), resamples=0)
    assert "noise" in headline((0, 0, 0))


def test_equal_drivers_are_rarely_given_leaders_and_unequal_ones_nearly_always():
    def claims(effects):
        headlines = (planted(effects, seed).exhibit("ranking").headline for seed in range(30))
        return sum("stands out" not in headline for headline in headlines)

    assert claims([0.3] * 8) <= 4
    assert claims([0.5, 0.5, 0.45, 0.4, 0.2, 0.2, 0.15, 0.15]) >= 29


@pytest.mark.parametrize("seed", range(8))
def test_noise_is_never_among_the_leaders_and_gets_no_chart(seed):
    story = planted((0.25, 0, 0, 0), seed, rows=150)
    table, named = story.result.table, story.exhibit("ranking").headline
    assert not any(f"“{name}”" in named for name in table.index[table["noise"]])
    assert (Item(0, "ranking") in board(story).slides) == ("noise" not in named)


def test_the_outcomes_twin_is_not_crowned_on_any_slide():
    table = synthetic.linear(np.random.default_rng(0), 600, (0.8, 0.3, 0.2), correlation=0)
    story = told(table.assign(x4=table["y"] + np.random.default_rng(1).normal(0, 0.3, 600)))
    assert story.result.table["share"].idxmax() == "x4"
    assert story.exhibit("ranking").headline.startswith("“x1” matters most of the real drivers")
    for exhibit in board(story).exhibits():
        assert "“x4”" not in exhibit.headline or "“x4”" in exhibit.caution


def test_themes_keep_the_marks_for_direction_and_noise():
    themes = {"Up": ["x1", "x2"], "Down": ["x3", "x4"], "Nothing": ["x5", "x6"]}
    bars = planted((0.6, 0.5, -0.4, -0.4, 0, 0), themes=themes).exhibit("themes").bars
    assert {bar.label: bar.tone for bar in bars} == {
        "Up": "main",
        "Down": "negative",
        "Nothing": "muted",
    }


def test_a_driver_that_far_fewer_answered_shows_its_own_base():
    table = survey()
    table.loc[::2, "x1"] = np.nan
    labels = {bar.label for bar in told(table, missing="em").exhibit("ranking").bars}
    assert labels == {"x1 (n = 300)", *names(6)[1:]}


def test_equal_shares_that_are_rounded_apart_are_explained():
    signs = np.array(list(product([-1.0, 1.0], repeat=4)) * 10)
    table = pd.DataFrame(signs[:, :3], columns=names(3)).assign(y=signs.sum(axis=1) + 0.5)
    ranking = told(table).exhibit("ranking")
    assert [bar.text for bar in ranking.bars] == ["34%", "33%", "33%"]
    assert "Rounded to add up to 100%" in ranking.footnote


def test_a_long_list_shows_its_leaders_and_keeps_the_table_for_the_appendix():
    story = told(survey(35, 900))
    slides, shares = board(story).slides, story.result.table["share"].sort_values(ascending=False)
    *leaders, rest = story.exhibit("leaders").bars
    assert [bar.value for bar in leaders] == pytest.approx(list(shares[:12]))
    assert rest.value == pytest.approx(shares[12:].mean())
    assert Item(0, "ranking") not in slides
    assert (
        slides.index(Item(0, "leaders")) < slides.index(APPENDIX) < slides.index(Item(0, "table"))
    )


@pytest.mark.parametrize("job", [jobs.recommendation, jobs.tracker, jobs.engagement])
def test_each_jobs_deck_is_short_and_its_headlines_have_the_results_numbers(job):
    source, spec = job()
    result = sc.analyze(source, spec, resamples=200)
    deck = Storyboard.of([Story.of(result)])
    assert 8 <= deck.slides.index(APPENDIX) <= 14
    assert max(len(exhibit.headline) for exhibit in deck.exhibits()) <= wording.TWO_LINES + 15
    story = deck.exhibits()[: deck.slides.index(APPENDIX)]
    assert len(deck_checks.slides(write_deck(story))) == len(story)
    table = result.themes if spec.themes else result.table
    shares = np.sort(table["share"].to_numpy())[::-1]

    def figures(key):
        text = re.sub("“.*?”", "", deck.exhibit(Item(0, key)).headline)
        return [float(found) for found in re.findall(r"\d+(?:\.\d+)?", text)]

    level = pytest.approx(abs(result.level.value), abs=0.051)
    assert figures("summary")[:1] in ([], [level])
    assert figures("level")[0] == level
    assert figures("themes" if spec.themes else "ranking") in (
        [],
        [pytest.approx(shares[0], abs=1)],
    )
    count = int(np.argmax(np.cumsum(shares) > 50)) + 1
    *counts, total = figures("waterfall")
    assert counts in ([], [count, len(shares)])
    assert total == pytest.approx(shares[:count].sum(), abs=1.5)
    assert figures("explained") == [round(100 * result.r2)]
    assert figures("table")[0] == (~result.table["noise"]).sum()
    assert figures("method") == [float(part) for part in f"{result.people:,}".split(",")]


RANKING = Item(0, "ranking")


@pytest.mark.parametrize("item", [RANKING, SUMMARY, Item(0, "summary:ranking")])
def test_a_users_wording_outlasts_a_renaming_and_lapses_with_its_finding(item):
    own = {"headlines": {item.key: board(told(survey())).claim(item).reworded("Mine")}}
    renamed = told(
        survey(), labels={name: f"Item {name[1]}0" for name in ("x1", "x2", "x3", "x4", "x5", "x6")}
    )
    assert "Item" in renamed.exhibit("ranking").bars[0].label
    assert board(renamed, **own).text(item) == "Mine"
    assert board(told(survey(rows=900)), **own).is_outdated(item)


def test_a_headline_saved_for_other_automatic_wording_stands_while_its_figures_do():
    story = planted((0.8, 0.3, 0.2))
    share = story.exhibit("ranking").bars[0].text

    def text(rewords):
        return board(story, headlines={"ranking": {"text": "Mine", "rewords": rewords}}).text(
            RANKING
        )

    assert text(f"“x1” is on top, with {share}") == "Mine"
    assert text(f"“x2” is on top, with {share}") != "Mine"
    assert text("“x1” is on top, with 1%") != "Mine"


def test_slides_and_lines_go_where_they_are_put():
    story = told(survey())
    usual = board(story).slides
    positions = {item.key: place for place, item in enumerate(reversed(usual))}
    assert board(story, positions=positions).slides == usual[::-1]
    added = board(story, positions=positions, exhibits={"explained": True, "title": False}).slides
    assert TITLE not in added
    assert added[added.index(Item(0, "waterfall")) + 1] == Item(0, "explained")
    leads = [
        lead for lead, _ in board(story, exhibits={"summary:ranking": False}).exhibit(SUMMARY).items
    ]
    assert leads == [
        lead for lead, _ in board(story).exhibit(SUMMARY).items if lead != "What matters"
    ]


def test_several_analyses_make_one_deck_and_one_saved_file(tmp_path):
    table, roles = sc.read_survey(survey()), {"outcome": "y", "drivers": names(6), "resamples": 100}
    everyone = sc.analyze(table, name="Everyone", **roles)
    teams = sc.compare(table, by="team", name="Teams", **roles)
    north = sc.analyze(table, filters={"team": ["North"]}, **roles)
    sc.export([everyone, teams, north], pptx=tmp_path / "deck.pptx", save=tmp_path / "saved.json")
    charts = deck_checks.chart_values((tmp_path / "deck.pptx").read_bytes())
    drawn = [sorted(filter(None, chart.series[0][1])) for chart in charts]
    for result in (everyone, north):
        # Once as the ranking and once as the waterfall, although two analyses have them.
        assert drawn.count(pytest.approx(sorted(result.table["share"]))) == 2
    specs = sc.load_study(tmp_path / "saved.json", table)
    assert [(s.name, bool(s.segments), bool(s.filters)) for s in specs] == [
        ("Everyone", False, False), ("Teams", True, False), (None, False, True),
    ]  # fmt: skip


def test_no_export_shows_a_tiny_group_or_respondent_rows():
    story = everything(3)
    book = openpyxl.load_workbook(io.BytesIO(exports.workbook_file(with_every_slide(story))))
    cells = [value for sheet in book for row in sheet.values for value in row]
    assert not any("Board" in str(value) for value in cells)
    assert max(sheet.max_row for sheet in book) < 60
    assert any(value == pytest.approx(story.result.table["share"].max()) for value in cells)


def test_each_segments_deck_has_its_own_level_and_base():
    table = survey()
    with zipfile.ZipFile(
        io.BytesIO(exports.segment_decks(board(told(table, segments={"by": "team"}))))
    ) as decks:
        assert [name.split()[1][:5] for name in decks.namelist()] == [
            "North",
            "Small",
            "Small",
            "South",
        ]
        assert not any("/" in name for name in decks.namelist())
        words = [
            " ".join(
                text
                for slide in deck_checks.slides(decks.read(name))
                for text in slide.element.xpath(".//a:t/text()")
            )
            for name in decks.namelist()
        ]
    assert f"North stands at {table['y'][:350].mean():.2f}" in words[0]
    assert "its own 350 respondents" in words[0]
    # The Board's three people count with the smallest team, or they would follow from the total.
    assert "its own 23 respondents" in words[2]
    assert not any("Board" in text for text in words)


def test_the_summary_of_a_weak_model_says_that_it_is_weak():
    story = told(synthetic.linear(np.random.default_rng(0), 3000, noise=5))
    assert "explain little" in board(story).exhibit(SUMMARY).headline
    assert "explain only" in story.exhibit("ranking").caution
