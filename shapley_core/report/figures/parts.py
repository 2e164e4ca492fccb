"""What the figures share: fonts, inert text, notes, lines and axes."""

import html
from collections.abc import Iterable
from typing import Any

from shapley_core.report.exhibit import Interval
from shapley_core.report.layout.geometry import AxisScale
from shapley_core.report.layout.palette import Palette
from shapley_core.report.layout.text import Font

Json = dict[str, Any]

NARROWEST = 640
FONT, SMALL = Font(13, 1.14), Font(12, 1.14)
"""As wide as DejaVu Sans, which stands in where there is no Arial."""
_CAPTION_ROOM = 410.0
_PLOTLY_LINE = 1.3
BARE = {"showgrid": False, "zeroline": False, "fixedrange": True}


def inert(lines: Iterable[str], *, bold: bool = False) -> str:
    """Lines that Plotly shows as they are: no tags, links, TeX or template fields."""
    text = "<br>".join(html.escape(line, quote=False) for line in lines)
    text = text.replace("$", "&#36;").replace("%{", "%&#123;")
    return f"<b>{text}</b>" if bold else text


def hover_text(*paragraphs: str) -> str:
    return inert(line for text in paragraphs if text for line in FONT.wrap(text, 320))


def interval_text(ends: Interval | None) -> str:
    return f"Interval: {ends[0]:.3g} to {ends[1]:.3g}" if ends else ""


def tall(lines: int, font: Font = FONT) -> float:
    return lines * font.size * _PLOTLY_LINE


def annotation(text: str, x: float, y: float, colour: str, font: Font, **options: Any) -> Json:
    style = {"size": font.size, "color": colour}
    note = {"text": text, "x": x, "y": y, "showarrow": False, "borderpad": 0, "borderwidth": 0}
    return note | {"font": style, "xanchor": "left", "yanchor": "middle", "align": "left"} | options


def strokes(segments: Iterable[tuple[float, ...]], colour: str, width: float = 1) -> Json:
    """One trace of separate lines, each given as x0, y0, x1, y1."""
    ends = list(segments)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [x for x0, _, x1, _ in ends for x in (x0, x1, None)],
        "y": [y for _, y0, _, y1 in ends for y in (y0, y1, None)],
        "line": {"color": colour, "width": width},
        "hoverinfo": "skip",
    }


def ticked_axis(scale: AxisScale, values: Iterable[float], palette: Palette) -> Json:
    signed = min(values, default=0) < 0
    return BARE | {
        "range": [scale.low, scale.high],
        "tickvals": [tick for tick in scale.ticks() if signed or tick >= 0],
        "tickfont": {"size": SMALL.size, "color": palette.soft_ink},
        "ticklabelstandoff": 5,
    }


def caption_above(
    measure: str, legend: list[tuple[str, str]], margin: float, palette: Palette, swatch: str = "■"
) -> tuple[list[Json], float]:
    """The measure and the series' colours, from the figure's left edge, and their height."""
    room = _CAPTION_ROOM
    lines, used = [inert([line]) for line in SMALL.wrap(measure, room)], room
    for name, colour in legend:
        first, *rest = SMALL.wrap(name, room - 30)
        entry = f'<span style="color:{colour}">{swatch}</span> {inert([first])}' + "\u00a0" * 4
        wide = SMALL.width(first) + 30
        if used + wide > room or rest:
            lines.append("")
            used = 0
        lines[-1] += entry
        lines += [inert([line]) for line in rest]
        used += room if rest else wide
    where = {
        "xref": "paper",
        "yref": "paper",
        "yanchor": "bottom",
        "yshift": 6,
        "xshift": 2 - margin,
    }
    note = annotation("<br>".join(lines), 0, 1, palette.soft_ink, SMALL, **where)
    return [note], tall(len(lines), SMALL) + 14
