"""Reads CSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import webencodings
from chardetng_py import detect

from shapley_core.common import apart, progress
from shapley_core.common.limits import MAX_CELLS, MAX_ROWS, MB, check_shape
from shapley_core.common.notes import Note, NoteKind
from shapley_core.errors import ChoiceError, FileError
from shapley_core.survey.cells import Cells
from shapley_core.survey.read.headers import HEAD_ROWS, FirstRows
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawTable
from shapley_core.survey.read.resaved import as_first_saved
from shapley_core.survey.scoring.numerals import read_numbers

SHORT_ROWS = NoteKind("short rows", "{count} ended early; the rest was read as blank.", "row")
ENCODING = NoteKind(
    "encoding",
    "The text was read as {encoding}, as in “{sample}”. If that looks wrong, choose the encoding.",
)
RESAVED = NoteKind(
    "resaved", "A spreadsheet had saved each row as one cell. They were split again."
)

_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SEP_LINE = re.compile(rb'"?sep=([^\r\n])"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|\d+,\d{1,2})")
_QUOTED = re.compile(r'(?<![^,;\t|\r\n])"(?:[^"]|"")*+(?:"|\Z)')
_DELIMITERS = (",", ";", "\t", "|")
_BLOCK = 8 * MB
_SAMPLE, _LONGEST_HEADER = MB // 64, MB // 4
_BLANKS = ("", "NA", "NaN", "nan")
_PLAIN = re.compile(r"-?[0-9]{1,14}(?:\.[0-9]+)?")


def as_utf8(data: bytes, encoding: str | None = None) -> tuple[bytes, str]:
    """The text in UTF-8, decoded in blocks to spare memory, and the encoding that it was in."""
    # The detector gives Python's name for Thai, where the decoder wants the web's.
    label = encoding or apart.call(detect, data, allow_utf8=True).replace("cp874", "windows-874")
    blocks = (data[start : start + MB] for start in range(0, len(data), MB))
    pieces, used = webencodings.iter_decode(blocks, label)
    text = io.BytesIO()
    text.writelines(map(str.encode, pieces))
    return text.getvalue(), used.name


def _check_size(data: bytes, what: str) -> None:
    """Refuse a large table that is past the limits without first waiting for it to be decoded.

    UTF-16 is skipped: the bytes of its letters can look like line ends, so it is counted later.
    """
    if len(data) > _BLOCK and b"\0" not in data[:4096]:
        with suppress(csv.Error):
            ends, rows = _head(data, _delimiter(data), HEAD_ROWS)
            width = max(map(len, rows), default=0)
            check_shape(_count_rows(data, ends[-1], width), width, what)


def decoded(data: bytes, options: ReadOptions, what: str) -> tuple[bytes, list[Note]]:
    """A text file in UTF-8, with a note if its encoding had to be guessed."""
    _check_size(data, what)
    try:
        data, encoding = as_utf8(data, options.encoding)
    except LookupError:
        raise ChoiceError(
            f"“{options.encoding}” is not a known encoding. Try utf-8, utf-16 or windows-1252."
        ) from None
    is_sure = options.encoding or encoding.startswith("utf")
    return data, [] if is_sure else _decoded_as(encoding, data)


def read_delimited(data: bytes, options: ReadOptions, what: str, notes: list[Note]) -> RawTable:
    """The table in UTF-8 text. Its log starts with `notes`."""
    if data.count(b"\0", 0, 4096) > min(len(data), 4096) / 50:
        raise FileError(
            f"{what} is not a table that can be read: it is not text, or is UTF-16 without its "
            "mark. Save it as CSV UTF-8 or Excel, or choose its encoding."
        )
    if first_saved := as_first_saved(data):
        notes = [*notes, RESAVED()]
    data, delimiter = first_saved or (data, _delimiter(data))
    try:
        ends, rows = _head(data, delimiter, (options.header_row or 0) + HEAD_ROWS)
        check_shape(0, max(map(len, rows), default=0), what)
        first_rows = FirstRows(rows)
        if options.header_row is None and first_rows.is_prose():
            raise FileError(
                f"{what} is running text, not a table. Use a CSV, Excel, SPSS or Stata file "
                "with a row for each respondent."
            )
        header = first_rows.header(options.header_row, what)
        width, start = len(header.names), ends[header.first_row]
        check_shape(_count_rows(data, start, width), width, what)
        sample = rows[header.first_row :]
        comma_file = delimiter == ";" or (
            delimiter != "," and any(map(_DECIMAL_COMMA.fullmatch, chain(*sample[:20])))
        )
        types = [
            _type([row[i] for row in sample if i < len(row)], comma_file) for i in range(width)
        ]
        body, quoted, short = pa.py_buffer(data)[start:], data.find(b'"', start) >= 0, 0
        try:
            table = _parse(body, delimiter, types, quoted)
        except pa.ArrowInvalid:
            table, short = _parse_uneven(body, delimiter, types, header.first_row, what)
    except (csv.Error, pa.ArrowInvalid):
        raise FileError(
            f"{what} has an answer or a row that is too long to be real. "
            "A quotation mark that is never closed can cause that."
        ) from None
    columns: list[Cells] = []
    n_rows, arrays = table.num_rows, table.columns[::-1]
    del table
    while arrays:
        progress.report(len(columns) / width)
        columns.append(_cells(arrays.pop(), comma_file))
        _check_quotes(columns[-1], delimiter, width, what)
    pa.default_memory_pool().release_unused()
    log = (*notes, *header.log, *([SHORT_ROWS(count=short)] if short else []))
    return RawTable(header.over(columns), n_rows, log)


def _decoded_as(encoding: str, data: bytes) -> list[Note]:
    """Names the encoding beside a word that it affects, as "£33" can come out as "Ł33"."""
    if not (found := _BEYOND_ASCII.search(data)):
        return []
    around = data[max(found.start() - 20, 0) : found.start() + 40].decode(errors="ignore")
    sample = next(word for word in re.split(r'[\r\n\t,;|"]', around) if not word.isascii())
    return [ENCODING(encoding=encoding, sample=sample.strip())]


def _delimiter(data: bytes) -> str:
    if declared := _SEP_LINE.match(data):
        return declared[1].decode("latin-1")
    # The sample runs on past the header, which can be longer than all the answers under it.
    header = _LINE.match(data, 0, _LONGEST_HEADER)
    text = data[: (header.end() if header else 0) + _SAMPLE].decode(errors="ignore")
    # Emptied, so that a long quoted wording full of tabs cannot outvote the commas around it.
    sample = _QUOTED.sub('"x"', text)
    present = [delimiter for delimiter in _DELIMITERS if delimiter in sample]
    if len(present) < 2:
        return (*present, ",")[0]
    import clevercsv  # slow to import, and most files have only one candidate

    # Only whole lines, and no backslash (it would be tried as an escape) or NUL (it is refused).
    lines = re.sub(r"[\\\0]", "", sample).splitlines()
    dialect = clevercsv.Detector().detect("\n".join(lines[:-1] or lines), delimiters=present)
    return (dialect and dialect.delimiter) or max(present, key=sample.count)


def _head(data: bytes, delimiter: str, n_rows: int) -> tuple[list[int], list[list[str]]]:
    """The first rows, and the offset at which each starts and the last one ends."""
    position = 0

    def lines() -> Iterator[str]:
        nonlocal position
        for line in _LINE.finditer(data, 0, 2 * _BLOCK):
            position = line.end()
            yield line[0].decode(errors="ignore")

    rows: list[list[str]] = []
    ends, cells = [0], 0
    for row in islice(csv.reader(lines(), delimiter=delimiter, skipinitialspace=True), n_rows):
        rows.append([] if not rows and _SEP_LINE.match(data) else row)
        ends.append(position)
        if (cells := cells + len(row)) > 1_000_000:
            break
    return ends, rows


def _count_rows(data: bytes, start: int, width: int) -> int:
    """The number of lines, or of rows proper where the lines alone would pass a limit."""
    newline = b"\n" if data.find(b"\n", start, start + _BLOCK) >= 0 else b"\r"
    lines = data.count(newline, start)
    if (lines <= MAX_ROWS and lines * width <= MAX_CELLS) or b'"' not in data:
        return lines
    rows, quoted = 0, False
    for offset in range(start, len(data), _BLOCK):
        block = np.frombuffer(data[offset : offset + _BLOCK], np.uint8)
        inside = np.logical_xor.accumulate(block == ord('"')) ^ quoted
        rows += int(np.count_nonzero((block == ord(newline)) & ~inside))
        quoted = bool(inside[-1])
    return rows


def _type(sample: list[str], comma_file: bool) -> Any:
    """How to hold a column, going by its first cells. Most have few answers, and are coded."""
    if len(set(sample)) <= 150:
        return pa.dictionary(pa.int32(), pa.string())
    plain = not comma_file and all(cell in _BLANKS or _PLAIN.fullmatch(cell) for cell in sample)
    return pa.float64() if plain else pa.string()


def _parse(body: Any, delimiter: str, types: list[Any], quoted: bool, on_uneven: Any = None) -> Any:
    """An Arrow table. Rows of another width are refused, or passed to `on_uneven`."""
    named = {str(i): kind for i, kind in enumerate(types)}
    if not len(body):
        return pa.schema(named).empty_table()
    return pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(
            use_threads=on_uneven is None,
            block_size=_BLOCK if on_uneven or len(types) > 1000 else _BLOCK // 4,
            column_names=list(named),
        ),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=on_uneven,
        ),
        pyarrow.csv.ConvertOptions(column_types=named, null_values=_BLANKS, check_utf8=False),
    )


def _parse_uneven(
    body: Any, delimiter: str, types: list[Any], offset: int, what: str
) -> tuple[Any, int]:
    """The slower way, for uneven rows or text among numbers. Also counts the rows cut short."""
    types, width = [pa.string() if kind == pa.float64() else kind for kind in types], len(types)
    uneven: dict[int, str] = {}

    def on_uneven(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    table = _parse(body, delimiter, types, True, on_uneven)
    if not uneven:
        return table, 0
    # Arrow takes only rows of the full width, so the others are evened out and put back.
    evened, short = io.StringIO(), 0
    writer = csv.writer(evened, delimiter=delimiter)
    for number, text in uneven.items():
        if text.count('"') % 2 and re.search("[\r\n]", text):
            raise _open_quote(what, offset + number + 1)
        fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        if any(map(str.strip, fields[width:])):
            raise FileError(
                f"Row {offset + number + 1:,} of {what} has {len(fields):,} fields, but the header "
                f"has {width:,}. An answer may hold a “{delimiter}” without quotation marks "
                "around it. Correct that row, or choose the header row."
            )
        short += 2 < len(fields) < width
        writer.writerow([*fields, *[""] * width][:width])
    is_uneven = np.zeros(table.num_rows + len(uneven), bool)
    is_uneven[list(uneven)] = True
    order = np.argsort(np.argsort(is_uneven, kind="stable"))
    rest = _parse(evened.getvalue().encode(), delimiter, types, True)
    return pa.concat_tables([table, rest]).take(order), short


def _cells(column: Any, comma_file: bool) -> Cells:
    if column.type == pa.float64():
        return Cells(np.array(column.to_numpy()), None)
    array = column.combine_chunks()
    if not pa.types.is_dictionary(array.type):
        texts = pc.if_else(pc.is_in(array, pa.array(_BLANKS)), None, array)
        if np.isfinite(read_numbers(texts[:20].drop_null(), comma_file)[0]).all():
            numbers, remark = read_numbers(texts, comma_file)
            whole = np.isnan(numbers).sum() == texts.null_count
            if whole and not remark and not np.any(np.abs(numbers) >= 2**53):
                return Cells(numbers, None)
        array = array.dictionary_encode()
    cells = Cells.of_text(array.dictionary.to_pylist(), array.indices.to_numpy())
    return replace(cells, comma_file=comma_file)


def _check_quotes(cells: Cells, delimiter: str, width: int, what: str) -> None:
    """Refuse an answer that has swallowed whole rows, as one after a stray quotation mark does."""
    for text in cells.values.tolist() if cells.is_text and width > 2 else ():
        if "\n" in text or "\r" in text:
            lines = [line.split(delimiter) for line in text.splitlines()[1:]]
            if any(len(f) >= width and sum(map(_is_field, f)) > width / 2 for f in lines):
                raise _open_quote(what)


def _is_field(field: str) -> bool:
    """True of the pieces of "3,4,North", and not of those of "slow, dear, rude"."""
    return not field.startswith(" ")


def _open_quote(what: str, row: int | None = None) -> FileError:
    where = f"Row {row:,} of {what}" if row else what
    return FileError(
        f"{where} has a quotation mark that is never closed, so its rows run together. "
        "Remove the mark, or export the file again."
    )
