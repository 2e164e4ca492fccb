from dataclasses import replace
from itertools import accumulate

import pytest
from pytest import approx

from shapley_core.report.exhibit import Series
from shapley_core.report.figures import figure
from shapley_core.report.layout.palette import contrast
from tests.report.samples import CHARTS, exhibits


def test_bars_come_in_order_from_the_top_and_equal_labels_stay_apart():
    ranking = exhibits(13, "hostile")["ranking"]
    drawn = figure(ranking)
    bars = drawn.data[0]
    assert list(bars.x) == [bar.value for bar in ranking.bars]
    assert list(bars.y) == sorted(set(bars.y))
    assert drawn.layout.yaxis.range[0] > drawn.layout.yaxis.range[1]
    assert (bars.marker.color[0], bars.marker.color[2]) == ("#1F6F8B", "#C8553D")
    assert set(drawn.data[-1].x) == {0}
    assert set(drawn.data[-1].textposition) == {"middle left"}


def test_waterfall_steps_build_on_each_other():
    waterfall = exhibits(4)["waterfall"]
    sizes = [step.value for step in waterfall.steps[:3]]
    assert list(figure(waterfall).data[0].base) == approx([0, *accumulate(sizes), 0, 58])


def test_a_penalty_on_the_rewards_side_is_not_hidden_behind_it():
    series = (Series("Penalty", (0.2,), ("+0.2",)), Series("Reward", (0.5,), ("+0.5",)))
    penalty, reward = figure(replace(exhibits(1)["penalty"], series=series)).data[:2]
    assert reward.y[0] - penalty.y[0] >= penalty.width


def test_a_sliver_on_the_wrong_side_keeps_its_lane_and_its_text_stays_apart():
    series = (Series("Penalty", (0.02,), ("+0.02",)), Series("Reward", (0.5,), ("+0.5",)))
    drawn = figure(replace(exhibits(1)["penalty"], series=series)).data
    assert drawn[0].y == drawn[1].y
    assert (drawn[-1].x, drawn[-1].textposition) == ((0, 0.5), ("middle left", "middle right"))


@pytest.mark.parametrize("dark", [False, True])
def test_text_and_bars_stand_out_from_the_page(dark):
    drawn = figure(exhibits(3)["ranking"], dark=dark)
    paper = drawn.layout.paper_bgcolor
    assert (contrast(paper, "#FFFFFF") > 10) == dark
    assert contrast(drawn.layout.font.color, paper) > 7
    assert all(contrast(colour, paper) > 3 for colour in drawn.data[0].marker.color)


@pytest.mark.parametrize("key", CHARTS)
def test_no_markup_of_the_users_reaches_plotly(key):
    text = "<a href='x'>$a$ %{y}</a>"
    exhibit = exhibits(6, "hostile")[key]
    titles = dict.fromkeys(("x_title", "y_title") if key == "map" else ("measure",), text)
    written = str(figure(replace(exhibit, **titles)).to_dict())
    assert not [mark for mark in ("<a", "<b>bold", "$", "%{") if mark in written]
