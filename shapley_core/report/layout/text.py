"""Cleaning, measuring and wrapping text without the reader's fonts at hand.

Widths are those of Arial, rounded up, in the unit of the font size.
"""

import re
import unicodedata
from dataclasses import dataclass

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
_TALL_SCRIPTS = re.compile("[\u0590-\u109f\u1780-\u17ff]")


def clean(text: str) -> str:
    """The text on one line, without the characters that XML cannot hold."""
    if text.isprintable() and "  " not in text:
        return text.strip(" ")
    return re.sub(" +", " ", _UNPRINTABLE.sub(" ", text)).strip(" ")


class _Widths(dict[str, float]):
    """Each character's width in ems, worked out when it is first met."""

    def __missing__(self, character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            ems = 0.0
        elif unicodedata.east_asian_width(character) in "WF":
            ems = 1.25 if unicodedata.category(character) == "So" else 1.02
        else:
            unaccented = unicodedata.normalize("NFD", character)[0]
            ems = _KNOWN.get(unaccented, 0.78 if character.isupper() else 0.62)
        self[character] = ems
        return ems


_ems = _Widths().__getitem__


def overhang(text: str) -> float:
    """How far its letters may reach above and below a line of Latin text, in font sizes.

    "Price" gives 0. Thai, Arabic and Devanagari stack marks on their letters, and give 0.25.
    """
    return 0.25 if _TALL_SCRIPTS.search(text) else 0.0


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
        return Font(self.size, self.stretch * 1.09)

    def width(self, *lines: str) -> float:
        """The width of the widest line."""
        ems = max((sum(map(_ems, line)) for line in lines), default=0.0)
        return ems * self.size * self.stretch

    def word_room(self, text: str) -> float:
        """The width in which no word is broken, whatever the shapes of the typeface's letters.

        Georgia Bold is 12% wider than Arial on average, but its "i", "l" and "r" are 50% wider.
        """
        spare = 0.08 * self.size
        return max((self.width(word) + spare * len(word) for word in text.split()), default=0.0)

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`. A word is broken only if it is wider than a line."""
        text, em = clean(text), self.size * self.stretch
        room, space = width + 1e-6, _ems(" ") * em
        if sum(map(_ems, text)) * em <= room:
            return [text]
        lines = [""]
        for word in text.split(" "):
            wide = sum(map(_ems, word)) * em
            if lines[-1] and space + wide <= room:
                word, wide = " " + word, space + wide
            elif lines[-1]:
                lines.append("")
                room = width + 1e-6
            if wide <= room:
                lines[-1] += word
                room -= wide
                continue
            for character in word:
                advance = _ems(character) * em
                if advance > max(room, 0) and lines[-1]:
                    lines.append("")
                    room = width
                lines[-1] += character
                room -= advance
        return lines

    def height(self, text: str, width: float) -> float:
        return len(self.wrap(text, width)) * self.line
