"""Levels, gaps and rivals, read back from a chart's XML as PowerPoint would place them."""

from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from shapley_core.report.deck import deck
from shapley_core.report.exhibit import Bar, Cell, Series
from shapley_core.report.figures import figure
from tests.report.deck_checks import cached, chart_values, charts, find, slides, table_texts
from tests.report.samples import exhibits, signed

MADE = exhibits(5)


def chart_of(exhibit):
    (slide,) = slides(deck([exhibit]))
    return charts(slide)[0].element


def axis_of(chart):
    return tuple(float(find(chart, f".//c:{end}/@val")[0]) for end in ("min", "max"))


def stacked(chart):
    """For each row, the ends of what is painted and of its whisker. Each sign has its own stack."""
    tips, painted, whiskers = {}, {}, {}
    for series in find(chart, ".//c:ser"):
        below, above = (cached(series, f"c:errBars/c:{side}") for side in ("minus", "plus"))
        for row, value in enumerate(cached(series, "c:val")):
            base = tips.get((row, value < 0), 0)
            tips[row, value < 0] = tip = base + value
            if value and find(series, "c:spPr/a:solidFill"):
                painted.setdefault(row, []).extend([base, tip])
            if below and below[row] is not None:
                whiskers[row] = tip - below[row], tip + above[row]
    return {row: (min(ends), max(ends)) for row, ends in painted.items()}, whiskers


def gap(start, *moves):
    def step(value, tone):
        return Bar("Step", value, signed(value), tone, (value - 0.5, value + 1))

    steps = (step(start, "total"), *(step(move, "main") for move in moves))
    return replace(MADE["gap"], steps=(*steps, step(start + sum(moves), "focus")))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(-60, 60), st.lists(st.integers(-12, 12).filter(bool), min_size=1, max_size=5))
def test_a_waterfall_runs_from_one_level_to_the_other_on_either_side_of_zero(start, moves):
    exhibit, levels = gap(start, *moves), list(accumulate(moves, initial=start))
    chart = chart_of(exhibit)
    painted, whiskers = stacked(chart)
    for row in range(1, len(levels)):
        assert painted[row] == approx(sorted(levels[row - 1 : row + 1]))
    for row, level in ((0, start), (len(levels), levels[-1])):
        assert max(painted.get(row, [0]), key=abs) == approx(level)
    ends = [*levels, levels[-1]]
    assert [whiskers[row] for row in range(len(ends))] == [approx((e - 0.5, e + 1)) for e in ends]
    low, high = axis_of(chart)
    assert low <= min(levels) - 0.5 + 1e-9 and max(levels) + 1 <= high + 1e-9
    bars = figure(exhibit).data[0]
    assert [base + x for base, x in zip(bars.base, bars.x, strict=True)] == approx(ends)


def test_small_steps_between_high_levels_are_not_squashed_and_the_cut_is_stated():
    (slide,) = slides(deck([gap(79, -2, -1)]))
    chart = charts(slide)[0].element
    start = stacked(chart)[0][0][0]
    assert 70 < start < 75.5
    assert f"NPS · the axis starts at {start:g}" in [
        s.text for s in slide.shapes if s.has_text_frame
    ]
    assert stacked(chart_of(gap(12, -8, -1)))[0][0] == (0, 12)


def test_values_with_intervals_stand_in_a_column_clear_of_every_whisker():
    bars = tuple(Bar("Brand", v, signed(v), interval=(v - 6, v + 6)) for v in (31, 4, -18))
    chart = chart_of(replace(MADE["ranking"], bars=bars))
    low, high = axis_of(chart)
    width = float(find(chart, ".//c:plotArea/c:layout//c:w/@val")[0])
    assert set(find(chart, ".//c:dLblPos/@val")) == {"inBase"}
    moved = [
        low + (float(x) / width - low / (high - low)) * (high - low)
        for x in find(chart, ".//c:dLbl//c:x/@val")
    ]
    assert moved[:2] == approx([low, low], abs=0.1)
    assert low < moved[2] < -24


def test_a_line_has_its_intervals_its_marked_point_and_an_axis_within_its_bounds():
    values, texts = (97.0, 99.0, 80.0, 82.0), ("97%", "99%", "80% ▼", "82%")
    intervals, marked = tuple((v - 3, v + 3) for v in values), (False, False, True, False)
    close = Series("Rival", tuple(v + 0.2 for v in values), ("–",) * 4)
    series = (Series("Us", values, texts, intervals, marked, focus=True), close)
    exhibit = replace(MADE["levels"], categories=tuple("ABCD"), series=series)
    chart = chart_of(exhibit)
    assert axis_of(chart)[1] == figure(exhibit).layout.yaxis.range[1] == 100
    line = find(chart, ".//c:ser")[0]
    assert cached(line, "c:errBars/c:minus") == [3] * 4
    assert cached(line, "c:errBars/c:plus") == [3, 1, 3, 3]
    assert find(line, "c:dPt/c:idx/@val") == ["2"]
    assert "80% ▼" in chart_values(deck([exhibit]))[0].texts


@pytest.mark.parametrize("count", [5, 40])
def test_rivals_keep_every_score_beside_its_label_and_mark_only_real_gaps(count):
    exhibit = exhibits(count)["rivals"]
    data = deck([exhibit])
    tables = table_texts(data)
    assert [row[0] for table in tables[::2] for row in table] == [r.label for r in exhibit.rows]
    arrows = {"lead": " ▲", "lag": " ▼", None: ""}
    assert [row for table in tables[1::2] for row in table[1:]] == [
        [*row.texts[:2], row.texts[2] + arrows[row.verdict]] for row in exhibit.rows
    ]
    focus, benchmark = [], []
    for slide in slides(data):
        *_, theirs, ours = find(charts(slide)[0].element, ".//c:ser")
        focus += cached(ours, "c:xVal")
        benchmark += cached(theirs, "c:xVal")
        places = cached(ours, "c:yVal")
        assert places == [len(places) - n - 0.5 for n in range(len(places))]
    assert list(zip(focus, benchmark, strict=True)) == [
        (r.focus, r.benchmark) for r in exhibit.rows
    ]


def test_a_table_that_continues_keeps_its_bases_and_each_intervals_ends_together():
    ends = [f"Group {n} {end}" for n in range(13) for end in ("low", "high")]
    rows = [(Cell(f"Item {n}"), *(Cell("1,234.5", 1234.5),) * 27) for n in range(40)]
    table = replace(
        MADE["heat"],
        columns=("Driver", "All", *ends),
        rows=(*rows, (Cell("Base"), *(Cell("350", 350),) * 27)),
        base_rows=1,
        lead_columns=2,
        together=tuple((n, n + 1) for n in range(2, 28, 2)),
    )
    pages = table_texts(deck([table]))
    assert len({tuple(page[0]) for page in pages}) > 1
    assert len({page[1][0] for page in pages}) > 1
    for header, *body in pages:
        assert header[:2] == ["Driver", "All"]
        assert [name.replace("low", "high") for name in header[2::2]] == header[3::2]
        assert [row[0] for row in body].index("Base") == len(body) - 1
    assert sum((len(page) - 2) * (len(page[0]) - 2) for page in pages) == 40 * 26


def test_a_caution_stands_between_the_headline_and_the_chart():
    (slide,) = slides(deck([MADE["gap"]]))
    shapes = {shape.name: shape for shape in slide.shapes}
    assert shapes["Caution"].text == MADE["gap"].caution
    assert slide.shapes.title.top < shapes["Caution"].top < shapes["Chart"].top
