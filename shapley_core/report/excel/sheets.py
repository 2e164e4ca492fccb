"""What the workbook and each chart's own sheet have in common."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xlsxwriter

from shapley_core.report.layout.text import clean

_NUMBER = re.compile(r"[-−+]?\d+(?:,\d{3})*(?:\.(\d+))?")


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


def number_format(text: str, value: float) -> str | None:
    """The Office number format that shows `value` as exactly `text`, if there is one.

    >>> number_format("31% ▲", 31.2)
    '0"% ▲"'
    >>> number_format("32%", 31.4) is None
    True
    """
    text = clean(text)
    found = _NUMBER.search(text)
    if not found or '"' in text or len(text) > 60:
        return None
    figure, before, after = found[0].lstrip("-−+"), text[: found.start()], text[found.end() :]
    sign, decimals = found[0].removesuffix(figure), len(found[1] or "")
    shown = float(figure.replace(",", "")) * (-1 if sign in ("-", "−") else 1)
    digits = ("#,##0" if "," in figure else "0") + ("." + "0" * decimals if decimals else "")
    if figure != f"{abs(shown):{',' * (',' in figure)}.{decimals}f}":
        return None

    def rounds_to(number: float) -> bool:
        return abs(number - shown) < 0.4999 * 10.0**-decimals

    if not rounds_to(value):
        if not (after.startswith("%") and rounds_to(100 * value)):
            return None
        digits, after = digits + "%", after[1:]

    def section(sign: str) -> str:
        return f'"{before}{sign}"{digits}"{after}"'.replace('""', "")

    # A second section serves negative numbers, so that an edited value keeps the right sign.
    if not sign:
        return section("") if value >= 0 else None
    return (
        f"{section('+' * (sign == '+'))};{section('−' if sign == '+' else sign)}" if shown else None
    )
