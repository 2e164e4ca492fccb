"""Zip files, documents that are not tables, resaved text, and the dates of SPSS and Stata."""

import csv
import io
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.common import limits
from shapley_core.errors import FileError, LimitError
from shapley_core.survey import read_survey
from shapley_core.survey.read.workbook_size import check_size
from tests.survey.read.test_reading import (
    BODY,
    HEADER,
    as_csv,
    as_workbook,
    assert_is_the_table,
    rewritten,
)
from tests.survey.support import FILES, from_spss, from_text

TABLE = as_csv([HEADER, *BODY])


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file


@pytest.mark.parametrize(
    "members",
    [
        {"Survey_March 2.csv": TABLE},
        {"export/": "", "export/a.CSV": TABLE, "__MACOSX/export/._a.CSV": "x", "readme.txt": "x"},
        {"a.xlsx": as_workbook(Data=[HEADER, *BODY]).getvalue()},
        {"a.txt": TABLE},
    ],
)
def test_a_zip_file_with_one_export_opens(members):
    survey = read_survey(zipped(members))
    assert_is_the_table(survey)
    assert survey.notes[0].endswith("from the zip file.")


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"a.csv": TABLE, "b.csv": TABLE}, "several files: “a.csv”, “b.csv”"),
        ({"a.png": "", "b.png": ""}, "no CSV, Excel"),
        ({}, "no CSV, Excel"),
        ({"a.zip": zipped({"a.csv": TABLE}).getvalue()}, "inside a zip file"),
        ({"[Content_Types].xml": "", "ppt/presentation.xml": ""}, "a PowerPoint deck, not a"),
        ({"[Content_Types].xml": "", "word/document.xml": ""}, "a text document, not a"),
        ({"mimetype": "", "content.xml": ""}, "Save the responses as .xlsx"),
    ],
)
def test_other_zip_files_are_refused_as_what_they_are(members, cause):
    with pytest.raises(FileError, match=cause):
        read_survey(zipped(members))


def test_a_zipped_export_is_held_to_the_file_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(LimitError, match=r"a\.csv in"):
        read_survey(zipped({"a.csv": TABLE * 20}))


@pytest.mark.parametrize("comma", [",", ""])
def test_prose_is_refused_as_prose(comma):
    page = (
        "Notes from the meeting\n\nWe met on Monday, and agreed, at last, to run the survey.\n"
        "The client wants the results before the end of the quarter.\n"
        "Fieldwork starts next week, if the panel is ready.\n"
    )
    with pytest.raises(FileError, match="running text, not a table"):
        from_text(page.replace(",", comma))


def test_a_table_of_open_answers_is_no_prose():
    rows = [[f"I liked the staff on day {i}", f"Nothing much, bar {i} things"] for i in range(9)]
    assert from_text(as_csv([["What did you like?", "What did you not?"], *rows])).n_rows == 9


@pytest.mark.parametrize(("first", "then"), [(",", ";"), (";", ","), (",", "\t")])
@pytest.mark.parametrize("remark", ["fine", "slow; dear; rude, too", 'a "fair" price'])
def test_a_file_that_a_spreadsheet_opened_wrongly_and_saved(first, then, remark):
    rows = [[*HEADER, "why"], *([*row, remark if row[0] % 7 == 0 else "no"] for row in BODY)]
    cells = [line.split(then) for line in as_csv(rows, delimiter=first).splitlines()]
    width = max(3, *map(len, cells))
    survey = from_text(as_csv([[*row, *[""] * width][:width] for row in cells], delimiter=then))
    assert survey.names == tuple(rows[0])
    assert survey.preview(99).to_numpy().tolist() == [list(map(str, row)) for row in rows[1:]]


def test_rows_that_are_quoted_whole():
    lines = [[line] for line in TABLE.splitlines()]
    assert_is_the_table(from_text(as_csv(lines)))
    assert_is_the_table(from_text(as_csv([HEADER, *BODY], quoting=csv.QUOTE_ALL)))


def test_a_tab_in_a_very_long_header_is_not_the_delimiter():
    wording = "How often do you use it, at home or at work? " * 4
    names = [f"Item {i} of the list. " * 9 if i % 2 else f"{wording}[{i}]" for i in range(200)]
    names[3] = "Which town\tdo you live in?"
    rows = [[1 + (i + j) % 5 for j in range(200)] for i in range(12)]
    survey = from_text(as_csv([names, *rows]))
    assert survey.preview().to_numpy().tolist() == [list(map(str, row)) for row in rows]


def test_tabs_in_a_long_wording_are_not_the_delimiter():
    names = [f"Q{i}" for i in range(900)]
    wordings = [
        f"Please read this:\n1\tone\n2\ttwo {i}" if i < 5 else f"Question {i} " * 3
        for i in range(900)
    ]
    rows = [[1 + (i + j) % 5 for j in range(900)] for i in range(12)]
    assert from_text(as_csv([names, wordings, *rows])).names == tuple(names)


def test_a_guessed_encoding_is_named_beside_what_it_affects():
    text = "id,avis\n1,Très agréable\n2,Médiocre\n"
    (note,) = from_text(text, "cp1252").notes
    assert "windows-1252, as in “Très agréable”" in note
    assert not from_text(text).notes
    assert not from_text(text, "cp1252", encoding="windows-1252").notes


def test_only_a_file_on_disk_has_a_path():
    path = FILES / "clean.csv"
    with path.open("rb") as file:
        assert read_survey(file).paths == read_survey(path).paths == (path.resolve(),)
    assert from_text(TABLE).paths == ()


def days(column):
    return column.dates().astype("datetime64[D]").astype(str).tolist()


def spss_seconds(day):
    return (day - date(1582, 10, 14)).days * 86_400.0


@pytest.mark.parametrize(
    ("shown_as", "period"),
    [("QYR8", "quarter"), ("MOYR8", "month"), ("WKYR10", "week"), ("ADATE10", None)],
)
def test_spss_dates(tmp_path, shown_as, period):
    real = [spss_seconds(date(2025, 1, 1)), spss_seconds(date(2025, 4, 1))]
    survey = from_spss(
        tmp_path,
        {"when": [*real, 0, np.nan, spss_seconds(date(9999, 12, 31)), 1e300]},
        variable_format={"when": shown_as},
        missing_ranges={"when": [0]},
    )
    assert days(survey["when"]) == ["2025-01-01", "2025-04-01", *["NaT"] * 4]
    assert survey["when"].cells.period == period
    assert survey.notes == ("when: 2 dates centuries away treated as missing.",)


@pytest.mark.parametrize(
    ("shown_as", "number", "day"),
    [
        ("%tq", 261, "2025-04-01"),
        ("%tm", 782, "2025-03-01"),
        ("%tw", 3382, "2025-01-15"),
        ("%th", 131, "2025-07-01"),
        ("%tdCCYY-NN-DD", 23_742, "2025-01-01"),
        ("%td", -1, "1959-12-31"),
        ("%tc", 23_742 * 86_400_000 + 5000, "2025-01-01"),
    ],
)
def test_stata_dates(tmp_path, shown_as, number, day):
    frame = pd.DataFrame({"when": [number, np.nan, 9e14]})
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_format={"when": shown_as})
    assert days(read_survey(tmp_path / "a.dta")["when"]) == [day, "NaT", "NaT"]


def long_workbook(text="word"):
    """Written as Excel does, and long enough that the middle is only matched by pattern."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row in range(999):
            sheet.write_row(row, 0, [row % 5, row % 3, text] if row else ["a", "b", "c"])
    return file


LONG_WORKBOOK = long_workbook()


@given(st.sampled_from(["C", "D", "Z", "AA", "XFD"]), st.integers(1, 3000), st.sampled_from("\"'"))
@settings(derandomize=True, max_examples=30, deadline=None)
def test_a_far_cell_in_the_middle_of_a_sheet_is_measured(letters, row, quote):
    address = f"<c r={quote}{letters}{row}{quote}".encode()
    data = rewritten(LONG_WORKBOOK, b'<c r="A500"', address).getvalue()
    cells = max(row, 999) * {"C": 3, "D": 4, "Z": 26, "AA": 27, "XFD": 16_384}[letters]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_SHEET_CELLS", cells)
        check_size(data, "It")
        patch.setattr(limits, "MAX_SHEET_CELLS", cells - 1)
        with pytest.raises(LimitError, match="cells"):
            check_size(data, "It")


@pytest.mark.parametrize("spelling", [b't="s"', b"t='s'"])
def test_a_long_text_that_many_cells_share_counts_each_time(monkeypatch, spelling):
    book = rewritten(long_workbook("x" * 1000), b't="s"', spelling)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_100_000)
    assert read_survey(book).n_rows == 998
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 990_000)
    with pytest.raises(LimitError, match="unpacks"):
        read_survey(book)
