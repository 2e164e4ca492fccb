from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from shapley_core.report.exhibit import Point
from shapley_core.report.layout.geometry import round_scale
from shapley_core.report.layout.map_layout import lay_out_map
from shapley_core.report.layout.text import Font, clean
from shapley_core.report.layout.trend_layout import spread
from shapley_core.report.slides.canvas import paginate
from tests.report.samples import exhibits, with_far_points

quick = settings(derandomize=True, max_examples=100, deadline=None)


def assert_clear(exhibit, width, height):
    plan = lay_out_map(exhibit, Font(10), width, height)
    boxes = [label.box for label in (*plan.labels, *plan.corners)]
    markers = [(x - 4, y - 4, x + 4, y + 4) for x, y in plan.spots]
    for a, b in (*combinations(boxes, 2), *((a, b) for a in boxes for b in markers)):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert all(b[0] >= 0 and b[1] >= 0 and b[2] <= width and b[3] <= height for b in boxes)
    key = dict(plan.key)
    for number, (point, label) in enumerate(zip(exhibit.points, plan.labels, strict=True), 1):
        assert (label.lines == (str(number),)) == (number in key)
        name = key.get(number, "".join(label.lines)).replace(" ", "")
        name, moved, _ = name.partition("(offthechart")
        assert name == point.label.replace(" ", "")
        assert bool(moved) == (plan.drawn[number - 1] != (point.x, point.y))
    return plan


@settings(quick, max_examples=15)
@given(
    st.sampled_from([3, 15, 35, 45]),
    st.sampled_from(["short", "long", "foreign"]),
    st.integers(0, 99),
    st.sampled_from([(330, 230), (560, 600), (790, 310)]),
)
def test_no_label_covers_a_label_or_a_point(count, style, seed, size):
    assert_clear(exhibits(count, style, seed)["map"], *size)


def test_points_on_one_spot_all_get_a_label():
    exhibit = exhibits(45)["map"]
    points = tuple(Point(point.label, 4, 2) for point in exhibit.points)
    assert_clear(replace(exhibit, points=points, split=(4, 2)), 560, 400)


def test_far_points_do_not_squash_a_crowd():
    exhibit = with_far_points()
    plan = assert_clear(exhibit, 790, 310)
    assert plan.x.high < 50
    assert plan.y.high < 10
    assert plan.drawn[2:] == tuple((point.x, point.y) for point in exhibit.points[2:])
    assert plan.drawn[0] == (30, approx(plan.y.high, rel=0.1))
    assert plan.drawn[1] == (approx(plan.x.high, rel=0.02), 2)
    few = replace(exhibit, points=exhibit.points[:12])
    assert assert_clear(few, 790, 310).drawn[:2] == ((30, 41.5), (82, 2))


def test_an_ordinary_map_needs_no_key():
    assert not any(
        lay_out_map(exhibits(20, seed=s)["map"], Font(10), 790, 310).key for s in range(5)
    )


@quick
@given(st.lists(st.tuples(st.floats(0, 300), st.floats(10, 37)), max_size=8))
def test_spread_labels_keep_their_order_and_room(pairs):
    wanted, heights = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    centres = spread(wanted, heights, 300)
    bottom = 0
    for index in sorted(range(len(pairs)), key=wanted.__getitem__):
        assert centres[index] - heights[index] / 2 >= bottom - 1e-9
        bottom = centres[index] + heights[index] / 2
    assert bottom <= 300 + 1e-9


def test_spread_moves_only_the_labels_that_collide():
    assert spread([100, 100, 200], [20, 20, 20], 300) == approx([90, 110, 200])


@quick
@given(st.text(), st.floats(15, 400))
def test_wrapping_loses_nothing_and_overruns_nothing(text, width):
    lines = Font(10).wrap(text, width)
    assert "".join(lines).replace(" ", "") == clean(text).replace(" ", "")
    assert Font(10).width(*lines) <= width + 1e-3


@quick
@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 9)), min_size=1))
def test_a_round_scale_holds_its_values(values):
    scale = round_scale(values, 0.05)
    assert all(-1e-6 <= scale.fraction(value) <= 1 for value in values)
    assert (scale.high - scale.low) / scale.step < 10.5


def test_pages_are_few_and_even():
    assert [len(page) for page in paginate(21, lambda page: len(page) <= 20)] == [11, 10]
