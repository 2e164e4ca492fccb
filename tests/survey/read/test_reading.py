"""Files as people save them give the table that they hold, or a refusal that names the cause."""

import contextlib
import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.common import limits
from shapley_core.errors import ChoiceError, DataError, FileError, LimitError
from shapley_core.survey import find_grid, read_survey
from tests.survey.support import AGREE, FILES, NAN, assert_scores, column_of, from_text

HEADER = ["id", "overall", "staff", "price", "region"]
BODY = [[100 + i, i % 11, AGREE[i % 5], 1 + i % 4, ("North", "South")[i % 2]] for i in range(30)]
TOTALS = [sum(row[1] for row in BODY), "", sum(row[3] for row in BODY), ""]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(file := io.BytesIO())
    return file


def assert_is_the_table(survey):
    assert survey.names == tuple(HEADER)
    assert survey.preview(99).to_numpy().tolist() == [list(map(str, row)) for row in BODY]


SAVED = {
    "title": [["Shop survey; spring, 2026"], [], HEADER, *BODY],
    "export details": [["Exported", "2026-03-01"], ["Source", "Panel"], HEADER, *BODY],
    "wide details": [["Client", "Acme", "Wave", "Spring"], [], HEADER, *BODY],
    "group names": [["About", "Ratings", "", "", ""], HEADER, *BODY],
    "empty rows": [HEADER, [], *BODY[:5], [""] * 5, [" "], *BODY[5:], [], []],
    "offset": [[], *(["", *row] for row in [HEADER, *BODY])],
    "trailing separator": [HEADER, *([*row, ""] for row in BODY)],
    "repeated header": [HEADER, *BODY[:9], HEADER, *BODY[9:]],
    "total": [HEADER, *BODY, ["Total", *TOTALS]],
    "unlabelled total": [HEADER, *BODY, ["", *TOTALS]],
    "means and notes": [HEADER, *BODY, ["Mean", 4.6, "", 2.4, ""], [], ["Source: our panel"]],
    "import row": [HEADER, HEADER, [], ['{"ImportId":"x"}'] * 5, *BODY],
    "code fence": [["```csv"], HEADER, *BODY, ["```"]],
    "wordings": [HEADER, ["Number", "How was it?", "The staff", "The price", "Where?"], *BODY],
}


@pytest.mark.parametrize("rows", SAVED.values(), ids=SAVED)
def test_the_table_is_found(rows):
    assert_is_the_table(read_survey(as_workbook(Data=rows)))
    for delimiter, end in ((",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")):
        assert_is_the_table(from_text(as_csv(rows, delimiter=delimiter, lineterminator=end)))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8-sig", "Qualité"),
        ("utf-16", "Qualité"),
        ("cp1252", "Qualité générale"),
        ("cp1251", "Общая удовлетворённость"),
        ("gbk", "总体满意度和服务态度"),
        ("cp949", "전반적인 만족도"),
        ("cp874", "ความพึงพอใจของลูกค้าโดยรวม"),
    ],
)
def test_encodings(encoding, name):
    assert from_text(f"id,{name}\n1,2\n", encoding).names == ("id", name)


def test_the_only_accent_may_come_late():
    survey = from_text("a,b\n" + "1,Lyon\n" * 200_000 + "2,Besançon\n", "cp1252")
    assert survey["b"].groups()[1] == ("Besançon", "Lyon")


def test_a_large_file_past_a_limit_is_refused_before_it_is_decoded():
    with pytest.raises(LimitError, match="2,000,000 rows"):
        from_text("a,b\n" + "é,2\n" * 2_100_000, encoding="no such encoding")


def test_overrides():
    book = as_workbook(Notes=[["a", "b"], [1, 2]], Data=[[], ["Title"], HEADER, *BODY])
    assert read_survey(book).sheets == ("Notes", "Data")
    assert_is_the_table(read_survey(book))
    assert_is_the_table(read_survey(book, header_row=3))
    assert read_survey(book, sheet="Notes").names == ("a", "b")
    assert from_text("a,b\nc,d\n1,2\n", header_row=2).names == ("c", "d")
    assert from_text("é,b\n1,2\n", "utf-16-le", encoding="utf-16le").names == ("é", "b")
    with pytest.raises(ChoiceError, match="“Notes”, “Data”"):
        read_survey(book, sheet="Other")
    with pytest.raises(ChoiceError, match="not a known encoding"):
        from_text("a\n1\n", encoding="klingon")


def test_repeated_and_blank_names_stay_distinct():
    survey = from_text("a,a,,a (2),b\n1,2,3,4,5\n2,3,4,5,1\n")
    assert survey.names == ("a", "a (3)", "Column 3", "a (2)", "b")
    assert [survey[name].scores()[0] for name in survey.names] == [1, 2, 3, 4, 5]


def test_items_repeated_under_two_questions():
    rows = [["id", "Apple", "", "Dell", ""], ["", "Fun", "Cheap", "Fun", "Cheap"]]
    survey = from_text(as_csv(rows + [[i, i % 2, 1, 0, i % 3] for i in range(9)]))
    assert survey.names == ("id", "Apple - Fun", "Apple - Cheap", "Dell - Fun", "Dell - Cheap")


def test_no_response_is_taken_for_a_header_or_a_footer():
    rows = [["N/A", "Don't know", "Strongly agree"], *[[3, 4, "Agree"]] * 9, ["", "", "Neutral"]]
    assert from_text(as_csv([["a", "b", "c"], *rows])).n_rows == 11
    assert from_text(as_csv(BODY)).n_rows == len(BODY)
    rows = [["Good", 1, 2, 3], ["Poor", 2, 1, 1], ["Good", 1, 2, 2], ["Average", 2, 2, 2]]
    assert from_text(as_csv([list("abcd"), *rows])).n_rows == 4


@pytest.mark.parametrize("last", ["", "NA", "no idea"])
@pytest.mark.parametrize("mark", ".,")
def test_a_long_column_of_decimals(mark, last):
    numbers = [i / 8 for i in range(400)]
    rows = [[str(number).replace(".", mark), 1] for number in numbers]
    survey = from_text(as_csv([["a", "b"], *rows, [last, 2], [3, 1]], delimiter="\t"))
    assert_scores(survey["a"], [*numbers, NAN, 3])


def test_short_rows_keep_their_place():
    assert_scores(from_text("a,b,c\n1,2,3\n2,3\n\n3,4,5\n4\n")["c"], [3, NAN, 5, NAN])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n1,2,3\n1,0,5,3\n2,2,2\n", "Row 3 of test.csv has 4 fields"),
        ('a,b,c\n1,"2,3\n1,2,3\n2,2,2\n', "never closed"),
        ('a,b,c\n1,2,"x\n1,2,y\n2,2,z\n', "never closed"),
        ("<html><table></table></html>", "web page"),
        ("StartDate,Status,Finished,ResponseId,Q1\n2026-01-01,1,1,R_1,4\n", "Every response"),
        ("\n \n,,\n", "is empty"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(FileError, match=cause):
        from_text(text)


def test_joined_options_may_hold_commas():
    answers = ["Fast, Cheap, but fine", "Cheap, but fine", "Kind", "Fast, Kind", "Fast", None] * 3
    survey = read_survey(pd.DataFrame({"why": answers}))
    assert survey.names[1:] == ("why [Cheap, but fine]", "why [Fast]", "why [Kind]")
    assert_scores(survey["why [Fast]"], [1, 0, 0, 1, 1, 0] * 3)


@pytest.mark.parametrize(
    "answers",
    [["London, UK", "Leeds, UK", "Paris"], ["A;B;C", "B;A;C", "C;B;A"], ["1,5", "5,1", "5", "1"]],
)
def test_other_lists_are_not_tick_boxes(answers):
    assert read_survey(pd.DataFrame({"a": answers * 5})).names == ("a",)


def test_open_answers_and_ids_are_set_aside():
    assert column_of([f"It was fine on day {i}" for i in range(50)]).kind == "text"
    ids = column_of([f"R_{i}" for i in [*range(49, -1, -1), 7]] + [None])
    assert (ids.kind, ids.groups()[0].tolist()) == ("id", [*range(49, -1, -1), 7, -1])
    assert column_of(range(50)).kind == "id"
    assert column_of([None, None]).kind == "empty"


def rewritten(book, old, new):
    with zipfile.ZipFile(book) as source, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return file


def test_a_tiny_workbook_that_reaches_far_is_refused():
    book, end = as_workbook(Data=[HEADER, *BODY]), b"</sheetData>"
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    unaddressed = b'<row r="1000000">' + b"<c><v>1</v></c>" * 9000 + b"</row>"
    for row in (far, unaddressed):
        with pytest.raises(LimitError, match="cells"):
            read_survey(rewritten(book, end, row + end))
    formatted = b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert_is_the_table(read_survey(rewritten(book, end, formatted + end)))
    assert_is_the_table(read_survey(rewritten(book, b'ref="A1:E31"', b'ref="A1:XFD1048576"')))


def test_rows_and_columns_past_the_limits_are_refused():
    with pytest.raises(LimitError, match="rows"):
        from_text("a,b\n" + '1,"2"\n' * (limits.MAX_ROWS + 1))
    with pytest.raises(LimitError, match="columns"):
        from_text("a," * limits.MAX_COLUMNS + "a\n1\n")
    with pytest.raises(LimitError, match="cells"):
        from_text("a," * 9999 + "a\n" + "1\n" * 100_000)


@pytest.mark.parametrize(
    ("limit", "file"),
    [
        ("MAX_BYTES", "clean.csv"),
        ("MAX_UNPACKED_BYTES", "microsoft_forms.xlsx"),
        ("MAX_CELLS", "spss_user_missing.sav"),
        ("MAX_ROWS", "stata.dta"),
    ],
)
def test_each_format_is_checked_against_the_limits(monkeypatch, limit, file):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(LimitError):
        read_survey(FILES / file)


def use_everything(survey):
    find_grid(survey)
    for column in map(survey.__getitem__, survey.names):
        group, labels = column.groups()
        assert len(group) == survey.n_rows
        assert set(group.tolist()) - {-1} == set(range(len(labels)))
        assert sum(answer.count for answer in column.answers()) <= survey.n_rows
        assert all(note.startswith(column.name) for note in column.notes)
        if column.kind in ("scale", "number", "binary"):
            assert len(column.scores()) == survey.n_rows
        elif column.kind == "date":
            with contextlib.suppress(DataError):  # 1/2/2026 could be January or February
                assert len(column.dates()) == survey.n_rows


CELLS = st.one_of(
    st.sampled_from([*AGREE, "", "Yes", "No", "N/A", "Total", "1 - Poor", "1,5", "a;b", "b;a;c"]),
    st.sampled_from(["2026-13-45", "1/2/2026", "Not at all", "Good (4)", "Very", "inf", "x"]),
    st.sampled_from([0, 1, 2, 3, 5, 9, 99, -99, 1e300, 0.5]),
    st.text(max_size=4),
)


@given(st.lists(st.lists(CELLS, max_size=4), max_size=8))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_any_table_is_read_or_refused(rows):
    sources = (
        io.BytesIO(as_csv(rows, escapechar="\\").encode(errors="replace")),
        pd.DataFrame([[*row, *[None] * 4][:4] for row in rows]),
    )
    for source in sources:
        with contextlib.suppress(FileError):
            use_everything(read_survey(source))


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=8), st.sampled_from(",;\t"))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_any_table_with_a_header_and_full_rows_is_read_whole(answers, delimiter):
    texts = [[str(cell).replace("\0", "") for cell in row] for row in answers]
    plain = [[3, "Agree", 4], [5, "Neutral", 2], [3, "Agree", 2]]
    rows = [[100 + i, *row] for i, row in enumerate([*plain, *texts, *plain])]
    names = ["id", "a", "b", "c"]
    text = as_csv([names, *rows], delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for survey in (from_text(text), read_survey(pd.DataFrame(rows, columns=names))):
        assert survey.preview(99)["id"].tolist() == [str(row[0]) for row in rows]
        assert set(names) <= set(survey.names)
        use_everything(survey)


@pytest.mark.parametrize("file", ["microsoft_forms.xlsx", "spss_user_missing.sav", "stata.dta"])
@pytest.mark.parametrize("length", [20, 200, 3000, 9000])
def test_a_file_that_is_cut_short_is_refused(file, length):
    with pytest.raises(FileError, match="damaged or incomplete"):
        read_survey(io.BytesIO((FILES / file).read_bytes()[:length]))
