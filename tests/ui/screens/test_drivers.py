"""The way to a first chart, and what stands above it, run without a browser."""

import re

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from shapley_core.analysis.result import Result
from shapley_core.survey import BRAND, read_survey
from shapley_core.ui.screens.data.samples import SAMPLES, finished_analysis

RECOMMEND = "How likely are you to recommend us?"
ITEMS = [f"Item {letter}" for letter in "ABCDEFGHIJKL"]


def table(rows=400):
    """Twelve ratings in three clusters, of which the last was often skipped."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(rows, 3))
    ratings = 3 + factors.repeat(4, axis=1) + rng.normal(0, 0.6, (rows, 12))
    frame = pd.DataFrame(ratings.round().clip(1, 5), columns=ITEMS)
    frame.loc[rng.permutation(rows)[:80], ITEMS[-1]] = np.nan
    frame[RECOMMEND] = (6 + 1.2 * factors.sum(axis=1) + rng.normal(size=rows)).round().clip(0, 10)
    return frame


def uploaded(frame):
    app = AppTest.from_string("import app\napp.main()", default_timeout=120).run()
    content = frame.to_csv(index=False).encode()
    return app.file_uploader[0].set_value(("survey.csv", content, "text/csv")).run()


def click(app, words):
    next(button for button in app.button if words in button.label).click().run()
    assert not app.exception


def test_one_click_gives_the_level_the_bases_and_themes_to_name():
    frame = table()
    app = uploaded(frame)
    click(app, "Find what drives")
    work = app.session_state["work"]
    assert (work.spec.outcome, list(work.spec.drivers)) == (RECOMMEND, ITEMS)
    nps = 100 * ((frame[RECOMMEND] >= 9).mean() - (frame[RECOMMEND] <= 6).mean())
    (level,) = (one.proto.body for one in app.get("html") if 'class="level"' in one.proto.body)
    shown = re.search(r"NPS</small> (\S+)", level)[1].replace("−", "-")
    assert float(shown) == pytest.approx(nps, abs=0.051)
    assert "n = 400" in level
    assert "Base: 320 respondents" in " ".join(one.value for one in app.caption)

    next(box for box in app.text_input if "theme" in box.label).set_value("Price")
    click(app, "Use these themes")
    assert [list(items) for items in work.spec.themes.values()] == [
        ITEMS[start : start + 4] for start in (0, 4, 8)
    ]
    assert next(iter(work.spec.themes)) == "Price"
    assert len(work.past) == 3, "The file, the suggestion and the themes are a step each."


def test_nothing_is_suggested_for_noise():
    frame = table().apply(np.random.default_rng(1).permutation)
    labels = [button.label for button in uploaded(frame).button]
    assert "Choose the outcome and drivers" in labels
    assert not any("Find what" in label for label in labels)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.path.stem)
def test_a_sample_opens_on_an_analysis_that_asks_nothing(sample):
    survey = read_survey(sample.path)
    spec = finished_analysis(survey)
    assert (BRAND in spec.controls) == ("tracker" in sample.title)
    assert len(spec.drivers) >= 9
    assert Result.of(survey, spec.with_(drivers=spec.drivers[:9], themes={})).r2 > 0.1
