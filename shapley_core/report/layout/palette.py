"""The product's own colours: on the screen, in the workbook and in the default slide template."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import mul

from shapley_core.report.exhibit import Tone

FOCUS_TINT = 0.22
"""How much of the focus's colour lies behind its name in a table."""
WHISKER_TINT = 0.5
"""How much of a line's colour its whiskers have."""
_TO_CONES = ((0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.6300))
_TO_OKLAB = ((0.2105, 0.7936, -0.0041), (1.9780, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087))


@dataclass(frozen=True)
class Palette:
    paper: str
    ink: str
    soft_ink: str
    rule: str
    tones: dict[Tone, str]
    series: tuple[str, ...]


LIGHT = Palette(
    paper="#FFFFFF",
    ink="#1C2730",
    soft_ink="#5B6B74",
    rule="#D9E0E4",
    tones={
        "main": "#1F6F8B",
        "negative": "#C8553D",
        "muted": "#B7BFC5",
        "total": "#113D4C",
        "focus": "#D9952B",
    },
    series=("#1F6F8B", "#4E9A6B", "#7B5EA7", "#58A9C9", "#C8553D", "#113D4C", "#702E20", "#9ACCAD"),
)
DARK = Palette(
    paper="#11181D",
    ink="#E8EEF1",
    soft_ink="#A3B1B9",
    rule="#333D45",
    tones={
        "main": "#3F9FC0",
        "negative": "#E5795F",
        "muted": "#56636B",
        "total": "#B5D6E3",
        "focus": "#E8B04F",
    },
    series=("#3F9FC0", "#6DBE8C", "#A88BD6", "#9AD5EB", "#E5795F", "#FFFFFF", "#A8543F", "#3E7D57"),
)


def channels(colour: str) -> tuple[float, ...]:
    """Red, green and blue from 0 to 1."""
    return tuple(byte / 255 for byte in bytes.fromhex(colour.lstrip("#")))


def to_hex(colour: Iterable[float]) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex().upper()


def blend(under: str, over: str, opacity: float) -> str:
    mixed = (a + (b - a) * opacity for a, b in zip(channels(under), channels(over), strict=True))
    return to_hex(mixed)


def contrast(first: str, second: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""

    def luminance(colour: str) -> float:
        red, green, blue = _linear(colour)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def difference(first: str, second: str) -> float:
    """How unlike two colours look, in Oklab: 0.02 is just visible, and black to white is 1."""
    return math.dist(_oklab(first), _oklab(second))


@lru_cache(maxsize=256)
def _oklab(colour: str) -> list[float]:
    cones = [sum(map(mul, row, _linear(colour))) ** (1 / 3) for row in _TO_CONES]
    return [sum(map(mul, row, cones)) for row in _TO_OKLAB]


def _linear(colour: str) -> list[float]:
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels(colour)]


def heat_opacity(heat: float) -> float:
    """How much of the main colour shades a cell: never so much that its text is hard to read."""
    return 0.6 * min(max(heat, 0.0), 1.0)
