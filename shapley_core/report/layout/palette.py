"""The product's own colours: on the screen, in the workbook and in the default slide template."""

from collections.abc import Iterable
from dataclasses import dataclass

from shapley_core.report.exhibit import Tone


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
        "muted": "#B7C3CA",
        "total": "#16394A",
        "focus": "#D9952B",
    },
    series=("#1F6F8B", "#D9952B", "#4E9A6B", "#7B5EA7", "#C8553D", "#58A9C9", "#16394A", "#8A969D"),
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
    series=("#3F9FC0", "#E8B04F", "#6DBE8C", "#A88BD6", "#E5795F", "#9AD5EB", "#E8EEF1", "#8A969D"),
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
        red, green, blue = (
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels(colour)
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def heat_opacity(heat: float) -> float:
    """How much of the main colour shades a cell: never so much that its text is hard to read."""
    return 0.6 * min(max(heat, 0.0), 1.0)
