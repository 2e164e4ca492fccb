from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from shapley_core.report.exhibit import Point
from shapley_core.report.layout.geometry import round_scale, score_scale
from shapley_core.report.layout.map_layout import lay_out_map
from shapley_core.report.layout.text import Font, clean
from shapley_core.report.layout.trend_layout import line_scale, line_values, spread
from shapley_core.report.slides.paging import paginate
from tests.report.samples import exhibits, with_far_points

quick = settings(derandomize=True, max_examples=100, deadline=None)


def assert_clear(exhibit, width, height):
    plan = lay_out_map(exhibit, Font(10), width, height)
    boxes = [label.box for label in (*plan.labels.values(), *plan.corners)]
    markers = [(x - 4, y - 4, x + 4, y + 4) for x, y in plan.spots]
    for a, b in (*combinations(boxes, 2), *((a, b) for a in boxes for b in markers)):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert all(b[0] >= 0 and b[1] >= 0 and b[2] <= width and b[3] <= height for b in boxes)
    for index, label in plan.labels.items():
        assert "".join(label.lines).replace(" ", "") == exhibit.points[index].label.replace(" ", "")
    assert [plan.values_at(spot) for spot in plan.spots] == [
        approx((p.x, p.y)) for p in exhibit.points
    ]
    assert all(0 <= x <= width and 0 <= y <= height for x, y in plan.spots)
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


def test_of_points_on_one_spot_the_first_get_a_label():
    exhibit = exhibits(45)["map"]
    points = tuple(Point(point.label, 4, 2) for point in exhibit.points)
    plan = assert_clear(replace(exhibit, points=points, split=(4, 2)), 560, 400)
    assert set(range(5)) <= set(plan.labels)


def test_far_points_stand_at_their_true_place_and_are_labelled():
    assert {0, 1} <= set(assert_clear(with_far_points(), 790, 310).labels)


def test_an_ordinary_map_labels_every_point_that_is_named():
    for seed in range(5):
        exhibit = exhibits(20, seed=seed)["map"]
        assert len(assert_clear(exhibit, 790, 310).labels) == 20
    points = tuple(replace(point, named=n < 6) for n, point in enumerate(exhibit.points))
    assert list(assert_clear(replace(exhibit, points=points), 790, 310).labels) == list(range(6))


@quick
@given(st.lists(st.floats(0, 100).map(lambda value: round(value, 3)), min_size=1))
def test_a_percents_axis_holds_its_values_and_never_passes_its_bounds(values):
    scale = score_scale(values, (0, 100))
    assert 0 <= scale.low <= min(values) <= max(values) <= scale.high <= 100
    assert scale.high - scale.low >= 5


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


def test_neither_line_runs_through_a_quadrants_name():
    exhibit = exhibits(8)["map"]
    right = max(point.x for point in exhibit.points)
    plan = assert_clear(replace(exhibit, split=(right, 12)), 560, 400)
    line = plan.x.fraction(right) * 560
    assert [corner.box[0] > line for corner in plan.corners] == [False, True, False, True]


def test_a_faint_line_gives_no_values_and_the_focus_its_first_and_marked_ones():
    exhibit = exhibits(3, segments=10)["levels"]
    market, focus = exhibit.series
    market = replace(market, values=focus.values, intervals=(), faint=True)
    exhibit = replace(exhibit, series=(market, focus))
    assert set(line_values(exhibit, line_scale(exhibit), Font(10), 600, 300)) == {(1, 0), (1, 2)}


@quick
@given(st.lists(st.integers(1, 12), max_size=40))
def test_pages_keep_the_order_and_are_as_few_as_filling_each_in_turn(heights):
    pages = paginate(len(heights), lambda page: sum(heights[n] for n in page) <= 10)
    assert [n for page in pages for n in page] == list(range(len(heights)))
    assert all(len(page) == 1 or sum(heights[n] for n in page) <= 10 for page in pages)
    count, used = 0, 11
    for height in heights:
        count, used = (count, used + height) if used + height <= 10 else (count + 1, height)
    assert len(pages) == max(count, 1)
