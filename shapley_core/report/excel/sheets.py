"""What the workbook and each chart's own sheet have in common."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xlsxwriter

from shapley_core.report.layout.text import clean


@contextmanager
def open_book(target: io.BytesIO) -> Iterator[Any]:
    """A workbook that never touches the disk."""
    with xlsxwriter.Workbook(target, {"in_memory": True}) as book:
        yield book


def write_cell(
    sheet: Any, row: int, column: int, content: str | float | None, style: Any = None
) -> None:
    """Write a number as a number, and text as text even if it looks like a formula or a link."""
    if isinstance(content, str) and (text := clean(content)):
        # XlsxWriter takes such a string for its own rich-text markup, and does not escape it.
        marked_up = text.startswith("<r>") and text.endswith("</r>")
        sheet.write_string(row, column, text + " " * marked_up, style)
    elif isinstance(content, str) or content is None or not math.isfinite(content):
        sheet.write_blank(row, column, None, style)
    else:
        sheet.write_number(row, column, content, style)
