"""Cleaning, measuring and wrapping text without the reader's fonts at hand.

Widths are those of Arial, rounded up, in the unit of the font size.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache

LINE = 1.22
"""The height of a line, as a multiple of the font size."""

_EMS = {
    0.24: "ijl'’‘",
    0.29: " ftI.,:;!/\\[]|",
    0.35: 'r()-{}"“”*`',
    0.51: "cksvxyzJ",
    0.57: "abdeghnopquL0123456789?$#_–",
    0.62: "FTZ+<=>~−",
    0.68: "ABEKPSVXY&",
    0.73: "CDHNRUw",
    0.79: "GOQ",
    0.85: "mM",
    1.0: "W%@—…▲▼жмфшщыюЖМФШЩЫЮ",
}
_KNOWN = {character: ems for ems, characters in _EMS.items() for character in characters}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028\u2029]+")


def clean(text: str) -> str:
    """The text on one line, without the characters that XML cannot hold."""
    return re.sub(" +", " ", _UNPRINTABLE.sub(" ", text)).strip(" ")


@cache
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1.02
    unaccented = unicodedata.normalize("NFD", character)[0]
    return _KNOWN.get(unaccented, 0.78 if character.isupper() else 0.62)


@dataclass(frozen=True)
class Font:
    size: float
    stretch: float = 1.0
    """How much wider than Arial it runs."""

    @property
    def line(self) -> float:
        return self.size * LINE

    @property
    def bold(self) -> "Font":
        return replace(self, stretch=self.stretch * 1.09)

    def width(self, *lines: str) -> float:
        """The width of the widest line."""
        ems = max((sum(map(_ems, line)) for line in lines), default=0.0)
        return ems * self.size * self.stretch

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`. A word is broken only if it is wider than a line."""
        lines, room, space = [""], width + 1e-6, self.width(" ")
        for word in clean(text).split(" "):
            if lines[-1] and space + self.width(word) <= room:
                word = " " + word
            elif lines[-1]:
                lines.append("")
                room = width + 1e-6
            for character in word:
                advance = _ems(character) * self.size * self.stretch
                if advance > max(room, 0) and lines[-1]:
                    lines.append("")
                    room = width
                lines[-1] += character
                room -= advance
        return lines

    def height(self, text: str, width: float) -> float:
        return len(self.wrap(text, width)) * self.line
