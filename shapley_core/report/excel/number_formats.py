"""Office number formats that show a value as the slide or the screen spells it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from shapley_core.report.exhibit import Cell
from shapley_core.report.layout.text import clean

_NUMBER = re.compile(r"([-−+]?)(\d+(?:,\d{3})*(?:\.(\d+))?)")
_FALLBACK = "0.0000"


@dataclass(frozen=True)
class _Spelling:
    """A text around one number: "−1.5% ▼" has the sign "−", one decimal, and "% ▼" after it."""

    before: str
    sign: str
    shown: float
    grouped: bool
    decimals: int
    after: str

    def _code(self, decimals: int, fraction: bool) -> str:
        """With `fraction`, 0.31 shows as 31%. A second section serves negative numbers."""
        digits = ("#,##0" if self.grouped else "0") + ("." + "0" * decimals) * bool(decimals)
        number = f'{digits}{"%" * fraction}"{self.after[fraction:]}"'
        signs = {"": [""], "+": ["+", "−"]}.get(self.sign, ["", self.sign])
        return ";".join(f'"{self.before}{sign}"{number}'.replace('""', "") for sign in signs)

    @cached_property
    def _codes(self) -> dict[tuple[int, bool], str]:
        return {
            (more, fraction): self._code(self.decimals + more, fraction)
            for more in (0, 1)
            for fraction in (False, True)[: 1 + self.after.startswith("%")]
        }

    def exact(self, value: float) -> str | None:
        if not (self.shown if self.sign else value >= 0):
            return None
        close = 0.4999 * 10.0**-self.decimals
        if abs(value - self.shown) < close:
            return self._codes[0, False]
        return self._codes.get((0, True)) if abs(100 * value - self.shown) < close else None

    def finer(self, value: float) -> str:
        """With one more decimal. A limit such as "<0.001" is not the value, and is not extended."""
        if self.before.rstrip().endswith(("<", ">")):
            return self.exact(value) or _FALLBACK
        fraction = self.after[:1] == "%" and abs(100 * value - self.shown) < abs(value - self.shown)
        return self._codes[1, fraction]


def _spelling(text: str) -> _Spelling | None:
    text = clean(text)
    found = _NUMBER.search(text)
    if not found or '"' in text or len(text) > 60:
        return None
    sign, figure, decimals = found[1], found[2], len(found[3] or "")
    size = float(figure.replace(",", ""))
    if figure != f"{size:{',' * (',' in figure)}.{decimals}f}":
        return None
    shown = -size if sign in ("-", "−") else size
    before, after = text[: found.start()], text[found.end() :]
    return _Spelling(before, sign, shown, "," in figure, decimals, after)


def number_format(text: str, value: float) -> str | None:
    """The format that shows `value` as exactly `text`, if there is one.

    >>> number_format("31% ▲", 31.2)
    '0"% ▲"'
    >>> number_format("32%", 31.4) is None
    True
    """
    spelling = _spelling(text)
    return spelling.exact(value) if spelling else None


class ColumnFormats:
    """Reads each text once, however many of a workbook's cells hold it."""

    def __init__(self) -> None:
        self._spelling = cache(_spelling)

    def of(self, cells: Sequence[Cell]) -> list[str]:
        """A format for each cell: as on the slide, or all with one more decimal.

        Shares are rounded so as to add up to 100, which no format can do. The extra decimal keeps
        the sheet from showing 31% where the slide says 32%.
        """
        read = self._spelling
        exact: list[str] = []
        for cell in cells:
            if cell.value is None:
                exact.append("General")
            elif (spelling := read(cell.text)) and (code := spelling.exact(cell.value)):
                exact.append(code)
            else:
                return [self._finer(cell) for cell in cells]
        return exact

    def _finer(self, cell: Cell) -> str:
        if cell.value is None:
            return "General"
        spelling = self._spelling(cell.text)
        return spelling.finer(cell.value) if spelling else _FALLBACK
