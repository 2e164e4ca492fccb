"""Recovers a CSV file that a spreadsheet opened with the wrong delimiter and saved again.

Excel set to semicolons puts the row `1,"a, b",3` into one cell, and saves it as
`"1,""a, b"",3";;`, padded to the width of the row that held the most semicolons.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import permutations

_SAMPLE_BYTES = 65_536
_USUAL = 0.8
_FEWEST_COLUMNS = 3


def as_first_saved(data: bytes) -> tuple[bytes, str] | None:
    """The text as it was, and its delimiter. None for a file that was not saved that way."""
    lines = data[:_SAMPLE_BYTES].splitlines()
    lines = [line for line in lines[: -1 if len(data) > _SAMPLE_BYTES else None][:200] if line]
    for outer, inner in permutations(",;\t", 2):
        with suppress(csv.Error):
            if _is_wrapped(lines, outer, inner):
                return _unwrapped(data, outer), inner
    return None


def _is_wrapped(lines: list[bytes], outer: str, inner: str) -> bool:
    if sum(line.endswith((outer.encode(), b'"')) for line in lines) <= len(lines) / 2:
        return False
    unwrapped = _unwrapped(b"\n".join(lines), outer).split(b"\n")
    if sum(a != b for a, b in zip(lines, unwrapped, strict=False)) <= len(lines) / 2:
        return False
    wrapped = [row for line in lines for row in _rows([line], outer)]
    if not _usual_width(wrapped) or sum(not any(row[1:]) for row in wrapped) <= len(lines) / 2:
        return False
    rows = _rows(unwrapped, inner)
    return _usual_width(rows) >= _FEWEST_COLUMNS and len(rows[0]) > 1


def _rows(lines: Iterable[bytes], delimiter: str) -> list[list[str]]:
    return list(csv.reader((line.decode(errors="ignore") for line in lines), delimiter=delimiter))


def _usual_width(rows: list[list[str]]) -> int:
    """The number of fields that nearly every row has, or 0."""
    widths = Counter(map(len, rows))
    return next((width for width, n in widths.items() if n >= _USUAL * len(rows)), 0)


def _unwrapped(data: bytes, outer: str) -> bytes:
    mark = outer.encode()
    quoted = re.compile(rb'(?<![^%b])"((?:[^"]|"")*+)"(?![^%b])' % (mark, mark))

    def cell(found: re.Match[bytes]) -> bytes:
        """The spreadsheet's own quotation marks go round a whole row, or round doubled ones."""
        added = b'""' in found[1] or len(found[0]) == len(found.string)
        return found[1].replace(b'""', b'"') if added else found[0]

    lines = (line.rstrip(mark) for line in data.splitlines())
    return b"\n".join(quoted.sub(cell, line) if b'"' in line else line for line in lines)
