"""A table as CSV text that Excel opens safely."""

import csv
import io
import math
import re
from decimal import Decimal

from shapley_core.report.exhibit import Cell, Table
from shapley_core.report.layout.text import clean
from shapley_core.report.story.numbers import BLANK


def table_csv(table: Table) -> str:
    target = io.StringIO()
    writer = csv.writer(target)
    writer.writerow(map(_csv_text, table.columns))
    writer.writerows(map(_csv_cell, row) for row in table.rows)
    return target.getvalue()


def _csv_cell(cell: Cell) -> str:
    """Six significant digits and no exponent. A figure that is not there is left empty."""
    if cell.value is not None and math.isfinite(cell.value):
        return format(Decimal(f"{cell.value:.{max(6, len(str(int(cell.value))))}g}"), "f")
    return "" if cell.text == BLANK else _csv_text(cell.text)


def _csv_text(text: str) -> str:
    """Put an apostrophe before whatever Excel would take for a formula.

    Where the list separator is a semicolon, Excel starts a new cell after each one.
    """
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", clean(text))
