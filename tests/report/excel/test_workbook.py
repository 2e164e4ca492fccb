import csv
import io
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from shapley_core.report.excel.number_formats import number_format
from shapley_core.report.exhibit import Bar, Cell, Point, Table
from shapley_core.report.layout.tables import as_table
from shapley_core.report.names import safe_name
from shapley_core.report.workbook import csv_bytes, workbook
from tests.report.deck_checks import formatted
from tests.report.samples import FOOTNOTE, exhibits

MADE = exhibits(13, "hostile")


def opened(*shown):
    return openpyxl.load_workbook(io.BytesIO(workbook(shown)))


def csv_rows(exhibit):
    return list(csv.reader(io.StringIO(csv_bytes(exhibit).decode("utf-8-sig"), newline="")))


def test_a_sheet_has_its_headline_real_numbers_and_footnote():
    ranking = exhibits(5)["ranking"]
    rows = list(opened(ranking).active.values)
    assert (rows[0][0], rows[-1][0]) == (ranking.headline, FOOTNOTE)
    assert rows[2][:4] == ("Driver", ranking.measure, "Interval, low", "Interval, high")
    for row, bar in zip(rows[3:-2], ranking.bars, strict=True):
        assert row[0] == bar.label
        assert row[1:4] == approx((bar.value, *bar.interval))
        assert (row[4] == "Negative") == (bar.tone == "negative")


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(66.7, "67% ▲"), (33.3, "33%")], ["67% ▲", "33%"]),
        ([(33.4, "34%"), (33.3, "33% (−)")], ["33.4%", "33.3% (−)"]),
        ([(0.0002, "<0.001"), (0.0412, "0.041")], ["0.0002", "0.0412"]),
    ],
)
def test_a_number_is_never_shown_rounded_otherwise_than_on_the_slide(pairs, expected):
    sheet = opened(replace(MADE["ranking"], bars=tuple(Bar("A", *pair) for pair in pairs))).active
    shown = [formatted(sheet[at].value, sheet[at].number_format) for at in ("B4", "B5")]
    assert shown == expected


def test_text_stays_text_in_the_workbook():
    marked_up = replace(MADE["ranking"], headline="<r>a & b</r>")
    cells = [c for sheet in opened(*MADE.values(), marked_up) for row in sheet for c in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert {"=1+1", "{=1+1}", "007", "<r>a & b</r> "} <= {cell.value for cell in cells}


def test_any_names_make_distinct_valid_tabs():
    names = ["A/B: [c]?", "x" * 40, "X" * 40, "History", "'", "😀" * 20]
    book = opened(MADE["cover"], *(replace(MADE["heat"], name=name) for name in names))
    tabs = ["A B c", "x" * 31, "X" * 27 + " (2)", "History (2)", "Sheet", "😀" * 15]
    assert book.sheetnames == tabs


def test_a_csv_suits_excel_on_windows():
    ranking = exhibits(7, "foreign")["ranking"]
    data = csv_bytes(ranking)
    assert data.startswith(b"\xef\xbb\xbf")
    assert data.count(b"\r\n") == data.count(b"\n") == 8
    read = [(row[0], float(row[1])) for row in csv_rows(ranking)[1:]]
    assert read == [(bar.label, approx(bar.value, rel=1e-5)) for bar in ranking.bars]


def test_a_csv_has_plain_numbers_and_leaves_a_missing_one_empty():
    cells = (Cell("x"), Cell("17%", 100 / 6), Cell("0.000", 2e-5), Cell("–"), Cell("", 1234567))
    table = Table(key="t", name="T", headline="", columns=tuple("abcde"), rows=(cells,))
    assert csv_rows(table)[1] == ["x", "16.6667", "0.00002", "", "1234567"]


def test_a_csv_disarms_formulas_but_not_negative_numbers():
    bars = tuple(Bar(label, -1.5, "−1.5") for label in ("=1+1", "\t@A1", "a;=1+1", "Wi-Fi"))
    header, *rows = csv_rows(replace(MADE["ranking"], measure="+1", bars=bars))
    assert header == ["Driver", "'+1"]
    assert rows == [[label, "-1.5"] for label in ("'=1+1", "'@A1", "a;'=1+1", "Wi-Fi")]


def test_the_table_behind_a_map_names_each_points_quadrant():
    points = tuple(Point("A", x, y) for y in (9, 1) for x in (1, 9))
    table = as_table(replace(MADE["map"], points=points, split=(5, 5)))
    assert tuple(row[3].text for row in table.rows) == MADE["map"].corners


def test_the_table_behind_a_waterfall_keeps_a_running_total():
    steps = (Bar("A", 3, "3"), Bar("B", 2, "2"), Bar("Sum", 5, "5", "total"), Bar("C", 1, "1"))
    table = as_table(replace(MADE["waterfall"], steps=steps))
    assert [row[-1].value for row in table.rows] == [3, 5, 5, 6]


def test_the_table_behind_a_trend_has_a_row_for_each_line():
    trend = MADE["trend"]
    table = as_table(trend)
    assert table.columns[1:] == trend.categories
    assert [tuple(c.value for c in row[1:]) for row in table.rows] == [
        s.values for s in trend.series
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.floats(-1e6, 1e6),
    st.sampled_from(["{:.0f}%", "{:+.2f}", "{:,.0f}", "{:.1%}", "R² {:.2f}; ▲", "{:03.0f}"]),
    st.sampled_from([0, 0, 0, 0.4, -1]),
)
def test_a_number_format_shows_exactly_the_text(value, pattern, error):
    text = pattern.format(value + error)
    if code := number_format(text, value):
        assert formatted(value, code) == text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../../etc/passwd", "etc passwd"),
        ('North: "A" <1>?', "North A 1"),
        ("東京・大阪", "東京・大阪"),
        ("CON", "CON_"),
        ("Wave 1. ", "Wave 1"),
        ("a\u202e\x00b", "a b"),
        (" ?. ", "untitled"),
    ],
)
def test_safe_name(text, name):
    assert safe_name(text) == name


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=300) | st.text("nul.CON1 ?", max_size=8))
def test_any_text_makes_a_name_that_windows_accepts(text):
    name = safe_name(text)
    assert 0 < len(name.encode()) <= 130
    assert name == name.strip(". ")
    assert not set(name) & set('<>:"/\\|?*\0\n')
    assert name.partition(".")[0].strip().upper() not in ("CON", "NUL", "PRN", "AUX", "COM1")


def test_a_sheet_has_its_caution_and_a_divider_has_no_sheet():
    made = exhibits(3)
    book = openpyxl.load_workbook(io.BytesIO(workbook([made["appendix"], made["gap"]])))
    assert [sheet["A2"].value for sheet in book] == [made["gap"].caution]


def test_the_table_behind_a_chart_has_its_intervals_and_its_rivals():
    made = exhibits(3)
    effects, penalty = as_table(made["effects"]), made["effects"].series[0]
    assert effects.columns[1:4] == tuple(penalty.name + end for end in ("", ", low", ", high"))
    assert [cell.value for cell in effects.rows[0][1:4]] == [
        penalty.values[0],
        *penalty.intervals[0],
    ]
    row = made["rivals"].rows[0]
    values = [cell.value for cell in as_table(made["rivals"]).rows[0]]
    assert values == [None, row.focus, row.benchmark, row.focus - row.benchmark, None, *row.rivals]
