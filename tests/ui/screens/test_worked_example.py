from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from shapley_core.paths import APP
from shapley_core.ui.screens.data.samples import SAMPLES
from shapley_core.ui.screens.worked_example import lesson as lesson
from shapley_core.ui.screens.worked_example.r2_table import models, resized

TEXTBOOK = dict(zip(models(3), [0, 0.4, 0.2, 0.1, 0.4, 0.5, 0.3, 0.5], strict=True))
PAGE = str(APP / "pages" / "worked_example.py")


@st.composite
def tables(draw):
    """Tables in which R² never falls, with many ties and zeros."""
    table = {}
    for model in models(draw(st.integers(2, 5))):
        floor = max((r2 for part, r2 in table.items() if set(part) < set(model)), default=0)
        table[model] = floor + draw(st.sampled_from([0, 0, 0.0001, 0.02, 0.1, 0.15]))
    table[model] += 0.01
    return table


def average_gain(table, name):
    def gain(order):
        before = order[: order.index(name)]
        return table[tuple(sorted((*before, name)))] - table[tuple(sorted(before))]

    return np.mean([gain(order) for order in permutations(max(table, key=len))])


def column(table, name):
    return [row[table.columns.index(name)].text for row in table.rows]


def screen(drivers=(), **choices):
    script = f"""
from shapley_core import Spec
from shapley_core import read_survey
from shapley_core.analysis.study.study import Study
from shapley_core.ui.session import state
from shapley_core.ui.session.source import Source
import runpy

if {bool(drivers)} and state.survey() is None:
    spec = Spec(outcome="Overall rating", drivers={tuple(drivers)}, **{choices})
    state.set_source(Source(read_survey({str(SAMPLES[0].path)!r})), Study(analyses=[spec]))
runpy.run_path({PAGE!r})
"""
    return AppTest.from_string(script, default_timeout=120).run()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def headlines(app):
    return " | ".join(heading.value for heading in app.subheader)


def test_the_first_table_is_the_textbook_one():
    assert resized({}, 3) == TEXTBOOK
    gains = lesson.gains_table(TEXTBOOK, "A")
    assert column(gains, "Gain")[:4] == ["0.400", "0.200", "0.400", "0.200"]
    assert column(gains, "Weight")[:4] == ["1/3", "1/6", "1/6", "1/3"]
    assert column(gains, "Orders of entry")[:4] == ["ABC, ACB", "BAC", "CAB", "BCA, CBA"]
    shares = lesson.importance_table(TEXTBOOK)
    assert column(shares, "Importance") == ["0.300", "0.100", "0.100", "0.500"]
    assert column(shares, "Share") == ["60.0%", "20.0%", "20.0%", "100.0%"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(tables(), st.integers(2, 5))
def test_the_working_adds_up_and_a_resized_table_stays_possible(table, count):
    *rows, total = lesson.gains_table(table, "B").rows
    assert sum(row[-1].value for row in rows) == pytest.approx(average_gain(table, "B"))
    assert total[-1].value == pytest.approx(average_gain(table, "B"))
    assert "-0.0" not in str(lesson.why_they_differ(table))

    new = resized(table, count)
    assert all(new[model] == table[model] for model in new.keys() & table.keys())
    assert all(new[a] <= new[b] for a in new for b in new if set(a) < set(b))


@pytest.mark.parametrize(
    ("r2", "headline", "about_b"),
    [
        (TEXTBOOK.values(), "B looks twice as important as C", "0.200 in common with A"),
        ([0, 0.3, 0.1, 0.4], "the two views agree", "overlaps with no other"),
        ([0, 0.3, 0.0, 0.6], "the two views differ", "explains more once the others are in"),
    ],
)
def test_the_explanation_fits_the_table(r2, headline, about_b):
    table = dict(zip(models(len(r2).bit_length() - 1), r2, strict=True))
    why = lesson.why_they_differ(table)
    assert headline in why.headline
    assert about_b in dict(why.items)["B"]


@pytest.mark.parametrize(("r2", "cause"), [(0.3, "R² falls"), (1.2, "between 0 and 1")])
def test_an_impossible_table_is_explained_and_can_be_put_right(r2, cause):
    app = screen()
    app.number_input("r2-AB").set_value(r2).run()
    assert cause in app.error[0].value
    assert app.number_input("r2-AB").value == r2
    press(app, "Reset")
    assert not app.error
    assert "A adds 0.300" in headlines(app)


@pytest.mark.parametrize("drivers", [(), ("Legroom",)])
def test_without_a_fitting_analysis_it_says_what_to_do(drivers):
    app = screen(drivers)
    press(app, "Use my analysis")
    assert "2 to 5 drivers" in app.info[0].value
    assert "A adds 0.300" in headlines(app)


@pytest.mark.parametrize("controls", [(), ("Punctuality",)])
def test_an_analysis_loads_with_its_own_r2_values(controls):
    drivers = ["Legroom", "Value for money", "Cabin crew"]
    answers = pd.read_csv(SAMPLES[0].path)[["Overall rating", *drivers, *controls]].dropna()

    def r2(model):
        outcome, names = answers["Overall rating"], [drivers["ABC".index(x)] for x in model]
        design = np.column_stack([np.ones(len(answers)), answers[[*names, *controls]]])
        residuals = outcome - design @ np.linalg.lstsq(design, outcome)[0]
        return 1 - residuals.var() / outcome.var()

    app = screen(drivers, controls=controls)
    press(app, "Use my analysis")
    expected = {model: r2(model) for model in models(3)}
    assert [box.value for box in app.number_input] == pytest.approx(list(expected.values()))
    assert f"A adds {average_gain(expected, 'A'):.3f}" in headlines(app)
    assert "Value for money (B)" in headlines(app)


def test_a_loaded_analysis_names_its_outcome_and_says_when_it_has_been_edited():
    app = screen(["Legroom", "Cabin crew"])
    press(app, "Use my analysis")
    assert app.caption[0].value.startswith("Loaded from your analysis of “Overall rating”")
    app.number_input("r2-AB").set_value(0.9).run()
    assert app.caption[0].value.startswith("You have changed these values")
