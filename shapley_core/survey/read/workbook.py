"""Reads Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from shapley_core.common import limits
from shapley_core.common.notes import NoteKind
from shapley_core.common.words import folded, quoted
from shapley_core.errors import ChoiceError, FileError
from shapley_core.survey.cells import Cells, written
from shapley_core.survey.read.headers import HEAD_ROWS, FirstRows
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawColumn, RawTable

SHEET = NoteKind("sheet", "Read the sheet “{sheet}”.")

_CELL = rb"<(?:\w+:)?c"
_PLACED = re.compile(_CELL + rb"""\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*+(?<!/)>""")
_UNPLACED = re.compile(_CELL + rb"(?=[\s>/])(?![^>]*?\br=)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^>]*?\br=["'](\d+))?""")
_CLAIMED_TEXTS = re.compile(rb"""uniqueCount=["'](\d+)""")
_SHARED = re.compile(rb"<(?:\w+:)?si\b[^>]*/>|<(?:\w+:)?si>.*?</(?:\w+:)?si>", re.DOTALL)
_USES_SHARED = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_BATCH_CELLS = 500_000
_LONGEST_CELL = 2**20


def read_workbook(data: bytes, options: ReadOptions, what: str) -> RawTable:
    """The table on the chosen sheet, or else on the one that holds the most answers."""
    if data.startswith(b"PK"):
        _check_package(data, f"The workbook {what}")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            listed = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in listed)
            wanted = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible] or names
            if options.sheet is not None:
                wanted = [name for name in names if folded(name) == folded(options.sheet)]
                if not wanted:
                    raise ChoiceError(
                        f"{what} has no sheet “{options.sheet}”. It has {quoted(names, 10)}."
                    )
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
            sheet = max(sheets, key=_answers_in, default=None)
    except PasswordError:
        raise FileError(f"{what} has a password. Save a copy without one.") from None
    except CalamineError:
        raise limits.damaged(f"The workbook {what}") from None
    if sheet is None:
        raise FileError(f"{what} is empty.")
    limits.check_shape(sheet.height, sheet.width, what, limits.MAX_SHEET_CELLS)
    head = _head(sheet, (options.header_row or 0) + HEAD_ROWS)
    layout = head.layout(options.header_row, what)
    cells = _columns(islice(sheet.iter_rows(), layout.first_row, None), sheet.width)
    notes = (SHEET(sheet=sheet.name),) if len(names) > 1 else ()
    columns = list(map(RawColumn.of, layout.names, layout.labels, cells))
    return RawTable(columns, len(cells[0]), notes + layout.log, names)


def _head(sheet: CalamineSheet, n_rows: int) -> FirstRows:
    rows = islice(sheet.iter_rows(), sheet.start[0] + n_rows) if sheet.start else ()
    return FirstRows([[written(cell) for cell in row] for row in rows])


def _answers_in(sheet: CalamineSheet) -> float:
    return sheet.height * sheet.width * (0.01 + _head(sheet, 50).answer_share())


def _columns(rows: Iterator[list[Any]], width: int) -> list[Cells]:
    """Coded a batch at a time, so that the cells are never all Python objects at once."""
    places: list[dict[Any, int]] = [{"": -1} for _ in range(width)]
    codes = [[np.empty(0, np.int32)] for _ in range(width)]
    while batch := list(islice(rows, _BATCH_CELLS // width)):
        for known, parts, cells in zip(places, codes, zip(*batch, strict=True), strict=True):
            for value in dict.fromkeys(cells):
                known.setdefault(value, len(known) - 1)
            parts.append(np.fromiter(map(known.__getitem__, cells), np.int32, len(cells)))
    return [
        Cells.coded(np.concatenate(parts), pd.Index(list(known)[1:], dtype=object))
        for known, parts in zip(places, codes, strict=True)
    ]


def _check_package(data: bytes, what: str) -> None:
    """Measure the sheets first: the reader makes room for every cell up to the farthest one."""
    limits.check_zip(data, what, limits.MAX_UNPACKED_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not any(n.lower().endswith("workbook.xml") for n in archive.namelist()):
                raise FileError(f"{what} is not an .xlsx file. Save the responses as .xlsx or CSV.")
            cells = 0
            for part in archive.infolist():
                cells += _check_part(_blocks(archive, part), part.file_size, what)
                limits.check_cells(cells, what)
            _check_shared_texts(archive, cells, what)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise limits.damaged(what) from None


def _blocks(
    archive: zipfile.ZipFile, part: zipfile.ZipInfo, before: bytes = b"<"
) -> Iterator[bytes]:
    """A part's XML in pieces, each cut just before a tag that starts like this."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(4 * limits.MB):
            whole = rest + block
            cut = max(whole.rfind(before), len(whole) - _LONGEST_CELL, 0)
            rest = whole[cut:]
            yield whole[:cut]
    yield rest


def _check_shared_texts(archive: zipfile.ZipFile, cells: int, what: str) -> None:
    """The reader copies a shared text into every cell that uses it, so count those copies."""
    tables = [part for part in archive.infolist() if "sharedstrings" in part.filename.lower()]
    blocks = (xml for part in tables for xml in _blocks(archive, part, b"<si"))
    lengths = np.array([0, *(len(text) for xml in blocks for text in _SHARED.findall(xml))])
    if int(lengths.max()) * cells <= limits.MAX_UNPACKED_BYTES:
        return
    copied = 0
    for part in archive.infolist():
        for xml in _blocks(archive, part, b"<c "):
            used = np.array(_USES_SHARED.findall(xml), dtype="S9").astype(np.int64)
            copied += int(lengths.take(used + 1, mode="clip").sum())
            limits.check_unpacked(copied, what, limits.MAX_UNPACKED_BYTES)


def _check_part(blocks: Iterator[bytes], size: int, what: str) -> int:
    """Refuse a sheet that reaches too far. Returns the number of cells that it spans."""
    height = width = row = run = 0
    for xml in blocks:
        if any(int(claim) > size for claim in _CLAIMED_TEXTS.findall(xml, 0, 4096)):
            raise limits.damaged(what)
        if placed := _PLACED.findall(xml):
            letters, numbers = map(set, zip(*placed, strict=True))
            height = max(height, *map(int, numbers))
            width = max(width, *map(_column_number, letters))
        if _UNPLACED.search(xml):  # a cell without an address follows the one before it
            pieces = _ROW.split(xml)
            run += len(_UNPLACED.findall(pieces[0]))
            for number, cells in zip(pieces[1::2], pieces[2::2], strict=True):
                width = max(width, run)
                row, run = int(number or row + 1), len(_UNPLACED.findall(cells))
                height = max(height, row if run else 0)
            width = max(width, run)
        limits.check_shape(height, width, what, limits.MAX_SHEET_CELLS)
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters.upper()[:8][::-1]))
