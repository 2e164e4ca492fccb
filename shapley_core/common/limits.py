"""How much input is accepted. Each limit lies above real use and is checked before the work."""

import io
import zipfile

from shapley_core.errors import FileError, LimitError

MB = 1024 * 1024
MAX_BYTES = 600 * MB
MAX_UNPACKED_BYTES = 1024 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 30_000_000
"""Lower than MAX_CELLS, as a sheet is held whole, at 32 bytes a cell, while it is read."""
MAX_ZIP_PARTS = 20_000

_ADVICE = "Save only the respondents and questions that you need, and try again."


def check_bytes(size: int, what: str) -> None:
    """Refuse a file that is too big to read."""
    if size > MAX_BYTES:
        raise LimitError(f"{what} is larger than the limit of {MAX_BYTES // MB:,} MB. {_ADVICE}")


def check_shape(rows: int, columns: int, what: str, max_cells: int | None = None) -> None:
    """Refuse a table with too many rows, columns or cells."""
    _check(rows, MAX_ROWS, "rows", what)
    _check(columns, MAX_COLUMNS, "columns", what)
    check_cells(rows * columns, what, max_cells)


def check_cells(cells: int, what: str, max_cells: int | None = None) -> None:
    """Refuse too many cells."""
    _check(cells, max_cells or MAX_CELLS, "cells", what)


def _check(size: int, limit: int, unit: str, what: str) -> None:
    if size > limit:
        raise LimitError(f"{what} has more than the limit of {limit:,} {unit}. {_ADVICE}")


def check_zip(data: bytes, what: str, limit: int) -> None:
    """Refuse an Office file that is damaged, or unpacks to more than `limit` bytes.

    `what` starts the message, as in "The template". Python's zipfile never yields more of a part
    than its stated size, so the stated sizes bound what it unpacks.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise damaged(what) from None
    if len(parts) > MAX_ZIP_PARTS:
        raise LimitError(f"{what} holds more than the limit of {MAX_ZIP_PARTS:,} parts.")
    check_unpacked(sum(part.file_size for part in parts), what, limit)


def check_unpacked(size: int, what: str, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{what} unpacks to more than the limit of {limit // MB:,} MB.")


def damaged(what: str) -> FileError:
    """The refusal of a file that its reader gave up on."""
    return FileError(f"{what} is damaged or incomplete. Save or download it again.")
