from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from shapley_core.report.deck import deck
from shapley_core.report.exhibit import Bar
from shapley_core.report.figures import figure
from shapley_core.report.layout.palette import DARK, LIGHT, channels, contrast, difference
from shapley_core.report.slides.colours import ACCENTS, choose_colours, resolve
from shapley_core.report.template import Template
from tests.report import templates
from tests.report.deck_checks import charts, find, slides
from tests.report.samples import exhibits

colour = st.binary(min_size=3, max_size=3).map(lambda rgb: "#" + rgb.hex())


def test_the_difference_between_colours_is_oklabs():
    assert difference("#000000", "#FFFFFF") == approx(1, abs=1e-3)
    # Red is (0.628, 0.225, 0.126) in Oklab, and blue is (0.452, -0.032, -0.312).
    assert difference("#FF0000", "#0000FF") == approx(0.537, abs=2e-3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(colour, min_size=1, max_size=6), st.booleans())
def test_series_and_the_focus_are_distinct_and_visible_on_any_theme(accents, dark):
    ink, paper = ("#FFFFFF", "#101820") if dark else ("#000000", "#FFFFFF")
    scheme = dict(zip(ACCENTS, accents * 6, strict=False), tx1=ink, tx2=ink, bg1=paper, bg2=paper)
    colours = choose_colours(scheme, paper)
    shown = [resolve(one, scheme) for one in (*colours.series, colours.tones["focus"])]
    assert min(difference(*pair) for pair in combinations(shown, 2)) > 0.09
    assert min(contrast(one, paper) for one in shown) >= 1.5
    assert all(contrast(resolve(one, scheme), paper) >= 4.5 for one in colours.inks.values())


def test_the_screen_has_the_default_slides_colours():
    colours = Template.default().design.content.colours
    assert tuple(resolve(one, colours.scheme) for one in colours.series) == LIGHT.series
    assert {
        tone: resolve(one, colours.scheme) for tone, one in colours.tones.items()
    } == LIGHT.tones
    for palette in (LIGHT, DARK):
        pairs = combinations((*palette.series, palette.tones["focus"]), 2)
        assert min(difference(*pair) for pair in pairs) > 0.09


def test_the_focus_has_one_colour_which_nothing_else_takes():
    made = exhibits(8)
    first, *rest = made["segments"].series
    with_focus = [
        replace(made["ranking"], bars=(Bar("Us", 3, "3", "focus"), Bar("Them", 2, "2"))),
        replace(made["segments"], series=(*rest, replace(first, focus=True))),
        made["levels"],
        made["rivals"],
    ]
    for exhibit in (*with_focus, made["trend"], made["segments"]):
        chart = charts(slides(deck([exhibit]))[0])[0].element
        on_slide = find(chart, ".//c:ser[.//c:spPr//a:schemeClr/@val='accent2']")
        assert len(on_slide) == (exhibit in with_focus)
        assert (LIGHT.tones["focus"] in figure(exhibit).to_json()) == (exhibit in with_focus)


def test_a_theme_of_six_blues_is_lent_a_red_for_negative_drivers_and_a_second_hue():
    colours = Template.read(templates.one_colour()).design.content.colours
    assert resolve(colours.tones["negative"], colours.scheme) == LIGHT.tones["negative"]
    shown = [channels(resolve(one, colours.scheme)) for one in colours.series[:4]]
    assert any(blue < max(red, green) for red, green, blue in shown)
