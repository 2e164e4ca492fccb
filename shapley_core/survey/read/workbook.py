"""Reads Excel workbooks."""

import io
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, islice
from operator import getitem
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

from shapley_core.common import limits, progress
from shapley_core.common.notes import NoteKind
from shapley_core.common.words import folded, quoted
from shapley_core.errors import ChoiceError, FileError
from shapley_core.survey.cells import Cells, written
from shapley_core.survey.read.headers import HEAD_ROWS, FirstRows
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawTable
from shapley_core.survey.read.workbook_size import check_size

SHEET = NoteKind("sheet", "Read the sheet “{sheet}”.")


def read_workbook(data: bytes, options: ReadOptions, what: str) -> RawTable:
    """The table on the chosen sheet, or else on the one that holds the most answers."""
    if data.startswith(b"PK"):
        check_size(data, f"The workbook {what}")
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
            sheet = max(sheets, key=_answers_in) if wanted[1:] else next(sheets, None)
    except PasswordError:
        raise FileError(f"{what} has a password. Save a copy without one.") from None
    except CalamineError:
        raise limits.damaged(f"The workbook {what}") from None
    if sheet is None:
        raise FileError(f"{what} is empty.")
    limits.check_shape(sheet.height, sheet.width, what, limits.MAX_SHEET_CELLS)
    head = _head(sheet, (options.header_row or 0) + HEAD_ROWS)
    header = head.header(options.header_row, what)
    cells = _columns(_rows(sheet, header.first_row), sheet.width)
    notes = (SHEET(sheet=sheet.name),) if len(names) > 1 else ()
    return RawTable(header.over(cells), len(cells[0]), notes + header.log, names)


def _head(sheet: CalamineSheet, n_rows: int) -> FirstRows:
    rows = islice(sheet.iter_rows(), sheet.start[0] + n_rows) if sheet.start else ()
    as_text = lru_cache(maxsize=None, typed=True)(written)
    return FirstRows([list(map(as_text, row)) for row in rows])


def _answers_in(sheet: CalamineSheet) -> float:
    return sheet.height * sheet.width * (0.01 + _head(sheet, 50).answer_share())


def _rows(sheet: CalamineSheet, first: int) -> Iterator[list[Any]]:
    for number, row in enumerate(islice(sheet.iter_rows(), first, None)):
        if not number % 1000:
            progress.report(number / sheet.height)
        yield row


def _columns(rows: Iterator[list[Any]], width: int) -> list[Cells]:
    """Coded row by row, so that the cells are never all Python objects at once."""
    places = [defaultdict(count().__next__, {"": -1}) for _ in range(width)]
    cells = chain.from_iterable(map(getitem, places, row) for row in rows)
    codes = np.fromiter(cells, np.int32).reshape(-1, width)
    return [
        Cells.coded(column, pd.Index(list(known)[1:], dtype=object))
        for known, column in zip(places, codes.T, strict=True)
    ]
