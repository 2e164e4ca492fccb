import builtins
import io
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from itertools import accumulate, combinations

import openpyxl
import pptx
import pytest
from pytest import approx

from shapley_core.errors import LimitError
from shapley_core.report.deck import deck
from shapley_core.report.exhibit import Bar, Point, Series
from shapley_core.report.layout.geometry import rows_of
from shapley_core.report.template import Template
from shapley_core.report.workbook import workbook
from tests.report import templates
from tests.report.deck_checks import (
    cached,
    chart_values,
    charts,
    check_layout,
    check_order,
    find,
    slides,
    table_texts,
)
from tests.report.samples import FOOTNOTE, exhibits, with_far_points


def joined(parts):
    return [item for part in parts for item in part]


def series_of(data):
    return [find(chart.element, ".//c:ser") for s in slides(data) for chart in charts(s)]


@pytest.mark.parametrize(
    ("client", "count", "style"),
    [
        (None, 3, "short"),
        (None, 15, "hostile"),
        (None, 45, "long"),
        (templates.dark, 15, "foreign"),
        (templates.dark, 45, "short"),
        (templates.banded, 15, "long"),
    ],
)
def test_every_kind_of_slide_is_fit_to_present(client, count, style):
    check_layout(deck(exhibits(count, style).values(), client and Template.read(client())))


def test_the_checks_catch_an_overlap_and_a_misplaced_element():
    presentation = pptx.Presentation(io.BytesIO(deck([exhibits(3)["ranking"]])))
    (chart,) = charts(presentation.slides[0])
    (whiskers,) = find(chart.element, ".//c:errBars")
    whiskers.getparent().append(whiskers)
    with pytest.raises(AssertionError, match="barChart/ser holds"):
        check_order(chart.element)
    presentation.slides[0].shapes[2].top = 0
    with pytest.raises(AssertionError, match="overlaps"):
        check_layout(templates.saved(presentation))


def test_a_long_ranking_continues_on_one_scale_with_every_number():
    ranking = exhibits(45, "long")["ranking"]
    data = deck([ranking])
    pages = chart_values(data)
    assert len(pages) > 1
    assert pages[-1].headline == f"{ranking.headline} ({len(pages)} of {len(pages)})"
    assert joined(page.series[0][1] for page in pages) == [bar.value for bar in ranking.bars]
    assert joined(page.texts for page in pages) == [bar.text for bar in ranking.bars]
    labels = [bar.label for bar in ranking.bars]
    assert joined(page.categories for page in pages) == joined(joined(table_texts(data))) == labels
    below, above = (
        joined(cached(bars, f"c:errBars/c:{side}") for (bars,) in series_of(data))
        for side in ("minus", "plus")
    )
    for bar, minus, plus in zip(ranking.bars, below, above, strict=True):
        assert (bar.value - minus, bar.value + plus) == approx(bar.interval)
    scales = set()
    for slide in slides(data):
        scales.add(
            tuple(find(charts(slide)[0].element, ".//c:max/@val | .//c:min/@val | .//c:w/@val"))
        )
        assert slide.notes_slide.notes_text_frame.text == ranking.how_to_read
        assert FOOTNOTE in [shape.text for shape in slide.shapes if shape.has_text_frame]
    assert len(scales) == 1


def test_labels_beside_a_chart_line_up_with_its_bars():
    for slide in slides(deck([exhibits(30, "long")["themes"]])):
        table, frame = (s for s in slide.shapes if s.has_table or s.has_chart)
        top, height = map(
            float,
            find(frame.chart.element, ".//c:plotArea/c:layout//*[self::c:y or self::c:h]/@val"),
        )
        assert frame.top + top * frame.height == approx(table.top, abs=20)
        count = len(frame.chart.plots[0].categories)
        pitch = height * frame.height / count
        assert [row.height for row in table.table.rows] == approx([pitch] * count, abs=20)


def test_a_theme_that_continues_repeats_its_heading():
    themes = exhibits(45)["themes"]
    one_theme = replace(themes, bars=tuple(replace(bar, theme="Price: 31%") for bar in themes.bars))
    pages = chart_values(deck([one_theme]))
    assert len(pages) > 1
    assert {(page.categories[0], page.series[0][1][0]) for page in pages} == {("Price: 31%", None)}


def test_a_value_label_follows_its_number_unless_it_was_rounded_otherwise():
    bars = (Bar("A", 33.4, "34%"), Bar("B", 33.3, "33%"), Bar("C", -0.5, "−0.50"))
    data = deck([replace(exhibits(3)["ranking"], bars=bars)])
    assert chart_values(data)[0].texts == ["34%", "33%", "−0.50"]
    assert find(series_of(data)[0][0], ".//c:dLbl[c:numFmt]/c:idx/@val") == ["1", "2"]


def test_each_waterfall_step_starts_where_the_last_ended_across_slides():
    waterfall = exhibits(45)["waterfall"]
    pages = chart_values(deck([waterfall]))
    sizes = [step.value for step in waterfall.steps]
    assert joined(page.series[0][1] for page in pages) == approx(
        [0, *accumulate(sizes[:44]), 0, 58]
    )
    assert joined(page.series[1][1] for page in pages) == sizes
    assert joined(page.texts for page in pages) == [step.text for step in waterfall.steps]


@pytest.mark.parametrize("key", ["penalty", "segments"])
def test_series_keep_their_values_and_texts(key):
    exhibit = exhibits(5)[key]
    (chart,) = chart_values(deck([exhibit]))
    assert chart.series == [(series.name, list(series.values)) for series in exhibit.series]
    assert chart.texts == joined(series.texts for series in exhibit.series)


def test_many_waves_continue_and_gaps_stay_gaps():
    trend = exhibits(4, segments=36)["trend"]
    pages = chart_values(deck([trend]))
    assert len(pages) > 1
    assert joined(page.categories for page in pages) == list(trend.categories)
    for number, series in enumerate(trend.series):
        assert joined(page.series[number][1] for page in pages) == list(series.values)
        assert f"{series.name}: {series.texts[-1]}" in pages[-1].texts


def test_a_line_that_stops_early_says_which_wave_its_value_is_from():
    series = (Series("Price", (30.0, 20.0, None), ("30%", "20%", "–")),)
    (chart,) = chart_values(deck([replace(exhibits(3, segments=3)["trend"], series=series)]))
    assert chart.texts == ["30%", "Price: 20% (Wave 2)"]


@pytest.mark.parametrize(("count", "style"), [(3, "short"), (35, "short"), (45, "long")])
def test_a_map_is_one_slide_with_every_point_at_its_place(count, style):
    exhibit = exhibits(count, style)["map"]
    data = deck([exhibit])
    (chart,) = chart_values(data)
    assert list(zip(chart.x, chart.series[0][1], strict=True)) == [
        (p.x, p.y) for p in exhibit.points
    ]
    assert tuple(chart.texts[-4:]) == exhibit.corners
    assert chart.texts[:3] == [point.label for point in exhibit.points[:3]]
    # The x axis lies along the horizontal line, and the y axis along the vertical one.
    crossings = find(charts(slides(data)[0])[0].element, ".//c:crossesAt/@val")
    assert list(map(float, crossings)) == approx(exhibit.split[::-1])


def test_far_points_are_inside_the_maps_axes():
    data = deck([with_far_points()])
    assert chart_values(data)[0].texts[:2] == ["Taste", "Queues"]
    right, top = map(float, find(charts(slides(data)[0])[0].element, ".//c:max/@val"))
    assert right >= 82
    assert top >= 41.5


def test_a_penalty_and_a_reward_that_change_sides_keep_their_own_texts():
    exhibit = exhibits(3)["penalty"]
    values = ((-1, -0.9, 0.2), (1, -0.1, -0.1))
    series = [replace(one, values=own) for one, own in zip(exhibit.series, values, strict=True)]
    rows = rows_of(replace(exhibit, series=tuple(series)))
    sides = [[mark.leftward for mark in row.marks] for row in rows]
    assert sides == [[True, False], [True, False], [False, True]]


def test_a_wide_and_long_table_repeats_its_names_and_loses_no_cell():
    heat = exhibits(30, segments=29)["heat"]
    rows = tuple((replace(row[0], text=f"Item {n}"), *row[1:]) for n, row in enumerate(heat.rows))
    data = deck([replace(heat, rows=rows)])
    check_layout(data)
    shown = [
        (row[0], column, text)
        for header, *body in table_texts(data)
        for row in body
        for column, text in zip(header[1:], row[1:], strict=True)
    ]
    assert sorted(shown) == sorted(
        (row[0].text, column, cell.text)
        for row in rows
        for column, cell in zip(heat.columns[1:], row[1:], strict=True)
    )


def test_a_statement_longer_than_a_slide_continues():
    sentence = " ".join(f"Q{n} was turned round." for n in range(400))
    data = deck([replace(exhibits(3)["summary"], items=(("Recodes", sentence),))])
    check_layout(data)
    assert " ".join(row[1] for row in joined(table_texts(data))) == sentence


def test_each_charts_sheet_holds_what_it_shows_and_no_formula():
    every = [
        chart for slide in slides(deck(exhibits(13, "hostile").values())) for chart in charts(slide)
    ]
    seen = set()
    for chart in every:
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))["Data"]
        cells = joined(sheet.iter_rows())
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
        seen |= {cell.value for cell in cells}
        for reference in find(chart.element, ".//c:numRef"):
            in_sheet = joined(sheet[reference[0].text.removeprefix("Data!").replace("$", "")])
            assert [cell.value for cell in in_sheet] == approx(cached(reference, "."))
    assert {"=1+1", "{=1+1}", "007", "bell nul tab line break"} <= seen


def test_charts_with_nothing_much_in_them_still_draw():
    made = exhibits(3)
    blank = (Series("A", (None,) * 3, ("–",) * 3), Series("B", (0.0,) * 3, ("0",) * 3))
    check_layout(
        deck(
            [
                replace(made["ranking"], bars=(Bar("", 0, ""),), footnote="", how_to_read=""),
                replace(made["ranking"], bars=()),
                replace(made["map"], points=(Point("A", 4, 100),), split=(4, 100)),
                replace(made["penalty"], series=blank),
                replace(made["trend"], categories=("1", "2", "3"), series=blank),
                replace(made["heat"], rows=()),
                replace(made["summary"], items=()),
                replace(made["cover"], subtitle=""),
            ]
        )
    )


def test_a_label_that_no_slide_could_hold_is_refused_by_name():
    bars = (Bar("Endless wording " * 400, 1, "1%"),)
    with pytest.raises(LimitError, match=r"Endless wording.*too long"):
        deck([replace(exhibits(3)["ranking"], bars=bars)])


def test_a_very_long_headline_pushes_the_chart_down():
    ranking = replace(exhibits(15)["ranking"], headline="A long-winded finding. " * 40)
    check_layout(deck([ranking]))


def test_nothing_is_written_to_disk(monkeypatch):
    real_open = builtins.open

    def read_only(file, mode="r", *args, **options):
        assert not set(mode) & set("wax+"), file
        return real_open(file, mode, *args, **options)

    monkeypatch.setattr(builtins, "open", read_only)
    monkeypatch.setattr(tempfile, "mkstemp", lambda *_, **__: pytest.fail("temporary file"))
    assert deck(exhibits(3).values()).startswith(b"PK")
    assert workbook(exhibits(3).values()).startswith(b"PK")


@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")),
    reason="needs LibreOffice and pdftotext",
)
def test_when_rendered_no_word_covers_another_or_leaves_the_slide(tmp_path):
    shown = [
        *exhibits(10, "long").values(),
        exhibits(35)["map"],
        exhibits(3)["map"],
        exhibits(15)["ranking"],
    ]
    (tmp_path / "deck.pptx").write_bytes(deck(shown))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for command in (
        ["soffice", profile, "--headless", "--convert-to", "pdf", "deck.pptx"],
        ["pdftotext", "-bbox", "deck.pdf"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=180)
    pages = (tmp_path / "deck.html").read_text(encoding="utf-8").split("<page ")[1:]
    word = re.compile(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)')
    for number, page in enumerate(pages, 1):
        words = [(*map(float, found[:4]), found[4]) for found in word.findall(page)]
        assert all(0 < w[0] < w[2] < 960 and 0 < w[1] < w[3] < 540 for w in words)
        for a, b in combinations(words, 2):
            shared = min(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
            # A word's box is taller than its letters.
            assert shared < 0.15 * (a[3] - a[1]), f"slide {number}: {a[4]} covers {b[4]}"
    assert "Cabin" in pages[-2]
    last = [found[4] for found in word.findall(pages[-1])]
    assert set(" ".join(f"{b.label} {b.text}" for b in shown[-1].bars).split()) <= set(last)
