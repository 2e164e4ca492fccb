"""Reads SPSS and Stata files, with their labels and declared missing codes."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from shapley_core.common import progress
from shapley_core.common.limits import MAX_CELLS, MAX_ROWS, check_shape
from shapley_core.common.notes import NoteKind
from shapley_core.common.words import tidy
from shapley_core.errors import FileError
from shapley_core.survey.cells import Cells, Floats, Value, small, written
from shapley_core.survey.read.markup import without_html
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawColumn, RawTable
from shapley_core.survey.read.stat_dates import as_dates, date_format

FAR_DATES = NoteKind("far dates", "{name}: {count} centuries away treated as missing.", "date")

_BATCH_CELLS = 10_000_000
"""The reader holds each cell as a Python object, so big files are read some columns at a time."""


def read_spss(data: bytes, options: ReadOptions, what: str) -> RawTable:
    """The table in a .sav or .zsav file."""
    return _read(pyreadstat.read_sav, data, options, what)


def read_stata(data: bytes, options: ReadOptions, what: str) -> RawTable:
    """The table in a .dta file."""
    return _read(pyreadstat.read_dta, data, options, what)


def _read(reader: Callable[..., Any], data: bytes, options: ReadOptions, what: str) -> RawTable:
    def read(declared: bool = True, **how: Any) -> Any:
        try:
            return reader(
                io.BytesIO(data),
                user_missing=declared,
                encoding=options.encoding,
                disable_datetime_conversion=True,
                **how,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
            raise FileError(
                f"{what} is damaged or incomplete, or its text is in another encoding. "
                "Save it again, or choose its encoding."
            ) from None

    meta = read(metadataonly=True)[1]
    names, n_rows = meta.column_names, meta.number_rows
    if not names:
        raise FileError(f"{what} is empty.")
    if not n_rows or n_rows < 0:  # the header need not say
        most = min(MAX_ROWS, MAX_CELLS // len(names))
        n_rows = len(read(usecols=names[:1], row_limit=most + 1)[0])
    check_shape(n_rows, len(names), what)
    columns, notes, step = [], [], max(1, _BATCH_CELLS // max(n_rows, 1))
    for start in range(0, len(names), step):
        progress.report(start / len(names))
        batch = {"usecols": names[start : start + step], "row_limit": n_rows}
        frame, meta = read(**batch)
        if reader is pyreadstat.read_dta:
            # Asked for Stata's .a to .z, pyreadstat 1.3 fills plain blanks with arbitrary numbers.
            tagged, frame = frame, read(declared=False, **batch)[0]
            for name, tags in meta.missing_user_values.items():
                frame[name] = frame[name].astype(object).mask(tagged[name].isin(tags), tagged[name])
        n_rows = len(frame)
        for name in frame.columns:
            label = tidy(meta.column_names_to_labels.get(name) or "")
            if form := date_format(meta.original_variable_types.get(name) or ""):
                cells, far_off = as_dates(_without_declared(frame[name], name, meta), form)
                notes += [FAR_DATES(name, count=far_off, name=name)] if far_off else []
            else:
                cells = _labelled(Cells.of(frame[name]), name, meta)
            columns.append(RawColumn.of(name, label, cells))
    return RawTable(columns, n_rows, tuple(notes))


def _without_declared(answers: "pd.Series[Any]", name: str, meta: Any) -> Floats:
    """A column's numbers, with NaN for those that the file declares missing."""
    numbers = pd.to_numeric(answers, errors="coerce").to_numpy(np.float64)
    for ends in meta.missing_ranges.get(name, ()):
        numbers = np.where((numbers >= ends["lo"]) & (numbers <= ends["hi"]), np.nan, numbers)
    return numbers


def _labelled(cells: Cells, name: str, meta: Any) -> Cells:
    """The cells with their labels, and with the labelled codes that nobody chose."""

    def key(code: Any) -> Value:
        return written(code).strip() if cells.is_text else float(code)

    labels = {
        key(code): without_html(tidy(label))
        for code, label in meta.variable_value_labels.get(name, {}).items()
        if (cells.is_text or not isinstance(code, str)) and label.strip() and key(code) != ""
    }
    ranges = meta.missing_ranges.get(name, ())
    if labels or ranges:
        cells = _with_values(cells, list(labels))
    declared = {key(tag) for tag in meta.missing_user_values.get(name, ()) if cells.is_text}
    for ends in ranges:
        if isinstance(ends["lo"], str) == cells.is_text:
            inside = (cells.values >= ends["lo"]) & (cells.values <= ends["hi"])
            declared.update(cells.values[inside].tolist())
    return replace(
        cells,
        labels=labels,
        declared_missing=frozenset(declared),
        ordered=not cells.is_text and meta.variable_measure.get(name) == "ordinal",
    )


def _with_values(cells: Cells, wanted: list[Value]) -> Cells:
    if cells.codes is None:
        return cells
    present = set(cells.values.tolist())
    unchosen = np.array([value for value in wanted if value not in present], cells.values.dtype)
    values = np.concatenate([cells.values, unchosen])
    return replace(cells, values=values, codes=small(cells.codes, len(values)))
