"""Measures an .xlsx file before it is read.

The reader makes room for every cell up to the farthest one, and copies a shared text into every
cell that uses it, so a small file can ask for any amount of memory.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shapley_core.common import limits

_CELL = rb"<(?:\w+:)?c"
_PLACED = re.compile(_CELL + rb"""\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*+(?<!/)>""")
_UNPLACED = re.compile(_CELL + rb"(?=[\s>/])(?![^>]*?\br=)")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^>]*?\br=["'](\d+))?""")
_CLAIMED_TEXTS = re.compile(rb"""uniqueCount=["'](\d+)""")
_SHARED = re.compile(rb"<(?:\w+:)?si\b[^>]*/>|<(?:\w+:)?si>.*?</(?:\w+:)?si>", re.DOTALL)
_USES_SHARED = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_LONGEST_CELL = 2**20
_EDGE = 16_384
"""Bytes at each end of a block whose cells are looked at one by one."""


def check_size(data: bytes, what: str) -> None:
    """Refuse a workbook that is past the limits once unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            lengths, cells, copied = _shared_lengths(archive), 0, 0
            for part in archive.infolist():
                reach = _Reach()
                for xml in _blocks(archive, part):
                    claims = _CLAIMED_TEXTS.findall(xml, 0, 4096)
                    if any(int(claim) > part.file_size for claim in claims):
                        raise limits.damaged(what)
                    texts, uses = reach.take_in(xml)
                    limits.check_shape(reach.height, reach.width, what, limits.MAX_SHEET_CELLS)
                    copied += int(lengths.take(texts + 1, mode="clip") @ uses)
                    limits.check_unpacked(copied, what, limits.MAX_UNPACKED_BYTES)
                cells += reach.height * reach.width
                limits.check_cells(cells, what)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise limits.damaged(what) from None


def _blocks(
    archive: zipfile.ZipFile, part: zipfile.ZipInfo, before: bytes = b"<c "
) -> Iterator[bytes]:
    """A part's XML in pieces, each cut just before a tag, and if possible one that starts so."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(4 * limits.MB):
            whole = rest + block
            start = max(len(whole) - _LONGEST_CELL, 0)
            cuts = (whole.rfind(before, start), whole.rfind(b"<", start), start)
            cut = next(cut for cut in cuts if cut >= 0)
            rest = whole[cut:]
            yield whole[:cut]
    yield rest


def _shared_lengths(archive: zipfile.ZipFile) -> NDArray[np.int64]:
    """The length of each shared text, after a leading 0."""
    tables = [part for part in archive.infolist() if "sharedstrings" in part.filename.lower()]
    blocks = (xml for part in tables for xml in _blocks(archive, part, b"<si"))
    return np.array([0, *(len(text) for xml in blocks for text in _SHARED.findall(xml))])


@dataclass
class _Reach:
    """How far the cells of a sheet reach, as far as it has been seen."""

    height: int = 0
    width: int = 0
    row: int = 0
    run: int = 0
    """Cells so far in `row` that have no address, and so each follow the one before."""

    def take_in(self, xml: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Extend the reach over a block. Returns the shared texts that it uses, and how often.

        The cells at a block's ends usually reach farthest. One pass of a compiled pattern then
        shows that the others lie within them, twenty times sooner than looking at each.
        """
        self._placed(xml[:_EDGE])
        self._placed(xml[-_EDGE:])
        whole = pa.array([xml], pa.large_binary())
        if self.width and pc.match_substring_regex(whole, self._usual_cells_within())[0].as_py():
            starts = pc.binary_slice(pc.split_pattern(whole, ' t="s"><v>').values[1:], 0, 10)
            texts, uses = pc.value_counts(starts).flatten()
            numbers = [int(start.partition(b"<")[0]) for start in texts.to_pylist()]
            return np.array(numbers, np.int64), uses.to_numpy()
        self._placed(xml)
        self._unplaced(xml)
        used = np.array(_USES_SHARED.findall(xml), dtype="S9").astype(np.int64)
        return used, np.ones_like(used)

    def _usual_cells_within(self) -> str:
        """Matches XML whose every cell is written as Excel does, and is empty or within reach."""
        address = _up_to(_column_letters(self.width), "A", "Z") + _up_to(str(self.height), "0", "9")
        style = r'(?: s="\d+")?'
        kind = r'(?:(?: t="(?:n|b|e|d|str|inlineStr)")?>| t="s"><v>\d{1,9}</v>)'
        filled = rf'<c r="{address}"{style}{kind}'
        empty = rf'<c r="[A-Z]+\d+"{style}(?: t="\w+")? ?/>'
        other_tag = r"<[/?!]|<(?:\w+:)?(?:[^c\W]\w*|c\w+)[\s>/]"
        return f"^(?:[^<]|{filled}|{empty}|{other_tag})*$"

    def _placed(self, xml: bytes) -> None:
        if placed := _PLACED.findall(xml):
            letters, numbers = map(set, zip(*placed, strict=True))
            self.height = max(self.height, *map(int, numbers))
            self.width = max(self.width, *map(_column_number, letters))

    def _unplaced(self, xml: bytes) -> None:
        if not _UNPLACED.search(xml):
            return
        pieces = _ROW.split(xml)
        self.run += len(_UNPLACED.findall(pieces[0]))
        for number, cells in zip(pieces[1::2], pieces[2::2], strict=True):
            self.width = max(self.width, self.run)
            self.row, self.run = int(number or self.row + 1), len(_UNPLACED.findall(cells))
            self.height = max(self.height, self.row if self.run else 0)
        self.width = max(self.width, self.run)


def _up_to(last: str, low: str, high: str) -> str:
    """A pattern for what counts no higher than `last`: for "25", 0-9, 00-19 and 20-25."""
    any_one = f"[{low}-{high}]"
    ways = [last, *([f"{any_one}{{1,{len(last) - 1}}}"] if last[1:] else [])]
    for place, sign in enumerate(last):
        if sign > low:
            lower = f"[{low}-{chr(ord(sign) - 1)}]"
            ways.append(f"{last[:place]}{lower}{any_one * (len(last) - place - 1)}")
    return f"(?:{'|'.join(ways)})"


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters.upper()[:8][::-1]))


def _column_letters(number: int) -> str:
    higher, last = divmod(number - 1, 26)
    return (_column_letters(higher) if higher else "") + chr(65 + last)
