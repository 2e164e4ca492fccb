"""Leaves out the rows that are not responses."""

import re

import numpy as np

from shapley_core.errors import FileError
from shapley_core.survey.cells import Cells, Mask, written
from shapley_core.survey.numerals import read_numbers
from shapley_core.survey.scales import leaning
from shapley_core.survey.table import Table
from shapley_core.survey.words import bare, counted, folded

_FOOT_ROWS = 30
_TOTAL = re.compile(
    r"(?:grand |sub ?)?(?:totals?|totale|totaal|sum|summe|somme|suma|soma|somma|som)|gesamt\w*"
    r"|insgesamt|合計|合计|итого"
)
_STATISTIC = re.compile(
    r"mean|average|avg|median|count|base|n|min|max|sd|std ?dev\w*|standard deviation|mittelwert"
    r"|durchschnitt|anzahl|moyenne|media|promedio|gemiddelde"
)
_NOT_REAL = re.compile("preview|test|spam")
_NOT_REAL_FLAGS = 1 | 2 | 8
"""Qualtrics adds up its status from flags: 1 preview, 2 test, 4 imported, 8 spam, 16 offline."""


def without_furniture(table: Table) -> Table:
    """Without empty rows, repeats of the header, and totals or footnotes under the table."""
    columns = [column.load() for column in table.columns]
    filled = np.zeros(table.n_rows, np.int32)
    echoes = np.zeros(table.n_rows, np.int32)
    for column, cells in zip(table.columns, columns, strict=True):
        filled += cells.filled
        if cells.is_text and (is_name := cells.values == column.name).any():
            echoes += cells.spread(is_name, False)
    headers = (echoes == filled) & (echoes >= max(2, 0.9 * len(columns)))
    keep = (filled > 0) & ~headers
    footers = 0
    for row in np.flatnonzero(keep)[:-_FOOT_ROWS:-1]:
        if keep.sum() < 3 or not _is_footer(columns, int(row), keep):
            break
        keep[row] = False
        footers += 1
    if keep.all():
        return table
    left_out = [f"{counted(footers, 'row')} of totals or notes under the table"] * bool(footers)
    left_out += [counted(int(headers.sum()), "repeated header row")] * bool(headers.any())
    note = f"Left out {' and '.join(left_out)}." if left_out else None
    return table.keep(np.flatnonzero(keep), note)


def _is_footer(columns: list[Cells], row: int, keep: Mask) -> bool:
    """Whether the last row that is kept sums up or annotates those above it."""
    at = np.array([row])
    entries = [(cells, text) for cells in columns if (text := cells.texts(at)[0])]
    above = keep & (np.arange(len(keep)) < row)
    first, text = entries[0]
    if _is_alone(first, row) and np.isnan(read_numbers([text])[0][0]):
        among_numbers = _numbers(first, above) is not None
        set_apart = among_numbers or not keep[row - 1]
        is_aside = first is columns[0] and not leaning(text)
        is_note = len(entries) <= 2 < len(columns) - 1 and (set_apart or is_aside)
        is_label = set_apart or len(first.values) > max(10, keep.sum() / 2)
        if (
            is_note
            or _TOTAL.fullmatch(bare(text))
            or (is_label and _STATISTIC.fullmatch(bare(text)))
        ):
            return True
    summaries = []
    for cells, text in entries[:12]:
        value = read_numbers([text], cells.comma_file)[0][0]
        if np.isfinite(value) and (numbers := _numbers(cells, above)) is not None:
            whole = np.all(numbers == np.round(numbers))
            is_mean = whole and value % 1 != 0 and abs(value - numbers.mean()) <= 0.05
            is_sum = value > numbers.max() and np.isclose(value, numbers.sum(), rtol=1e-3)
            summaries.append(is_mean or is_sum)
    return sum(summaries) >= max(2, len(summaries) / 2)


def _is_alone(cells: Cells, row: int) -> bool:
    return cells.is_text and cells.codes is not None and cells.counts[cells.codes[row]] == 1


def _numbers(cells: Cells, rows: Mask) -> np.ndarray | None:
    """The numbers in these rows, if that is what they mostly hold."""
    if cells.values.dtype.kind == "M":
        return None
    if cells.is_text and np.isnan(read_numbers(cells.values[:20], cells.comma_file)[0]).all():
        return None
    values = read_numbers(cells.values, cells.comma_file)[0] if cells.is_text else cells.values
    numbers = cells.spread(values, np.nan)[rows & cells.filled]
    finite = numbers[np.isfinite(numbers)]
    return finite if len(finite) > len(numbers) / 2 else None


def without_tests(table: Table, what: str) -> Table:
    """A Qualtrics export without its preview, test and spam responses."""
    named = {
        folded(text).replace(" ", ""): column
        for column in reversed(table.columns)
        for text in (column.label, column.name)
    }
    if not {"responseid", "status"} <= named.keys() or not {"finished", "ipaddress"} & named.keys():
        return table
    unreal = np.zeros(table.n_rows, bool)
    for cells in (named[key].load() for key in ("status", "distributionchannel") if key in named):
        marks = [written(cells.labels.get(value, value)) for value in cells.values.tolist()]
        flags = [
            int(mark) & _NOT_REAL_FLAGS if mark.isdecimal() else _NOT_REAL.search(mark.lower())
            for mark in (mark.removesuffix(".0") for mark in marks)
        ]
        unreal |= cells.spread(np.array([bool(flag) for flag in flags], bool), False)
    if not unreal.any():
        return table
    if unreal.all():
        raise FileError(
            f"Every response in {what} is a preview, a test or spam. To analyse them anyway, "
            "delete the Status and DistributionChannel columns."
        )
    note = f"Left out {counted(int(unreal.sum()), 'preview, test or spam response')}."
    return table.keep(np.flatnonzero(~unreal), note)
