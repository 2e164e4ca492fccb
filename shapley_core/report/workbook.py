"""Exhibits as an Excel workbook or a CSV file."""

import io
from collections.abc import Iterable

from shapley_core.report.excel.csv_file import table_csv
from shapley_core.report.excel.sheets import open_book
from shapley_core.report.excel.table_sheet import SheetWriter
from shapley_core.report.exhibit import Cover, Divider, Exhibit
from shapley_core.report.layout.tables import as_table
from shapley_core.report.layout.text import clean


def workbook(exhibits: Iterable[Exhibit]) -> bytes:
    """A formatted .xlsx with a sheet for each chart or table. A cover gives the file's title."""
    target = io.BytesIO()
    with open_book(target) as book:
        writer = SheetWriter(book)
        for exhibit in exhibits:
            if isinstance(exhibit, Cover):
                book.set_properties({"title": clean(exhibit.headline)})
            elif not isinstance(exhibit, Divider):
                writer.add(as_table(exhibit))
    return target.getvalue()


def csv_bytes(exhibit: Exhibit) -> bytes:
    """The exhibit's data as plain numbers, with the byte-order mark by which Excel knows UTF-8."""
    return table_csv(as_table(exhibit)).encode("utf-8-sig")
