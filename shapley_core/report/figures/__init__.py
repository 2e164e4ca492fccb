"""Exhibits as Plotly figures, without their headline and footnote.

A figure takes the width of its page. It is laid out for the narrowest, in pixels, and in such a way
that more width only moves things apart.
"""

import plotly.graph_objects as go

from shapley_core.report.exhibit import Bars, Exhibit, Quadrants, Rivals, SeriesChart, Waterfall
from shapley_core.report.figures.bars import bar_figure
from shapley_core.report.figures.lines import line_figure
from shapley_core.report.figures.parts import FONT
from shapley_core.report.figures.quadrants import map_figure
from shapley_core.report.figures.rivals import rival_figure
from shapley_core.report.layout.palette import DARK, LIGHT


def figure(exhibit: Exhibit, *, dark: bool = False) -> go.Figure:
    """Draw a Bars, Waterfall, Quadrants, Rivals or SeriesChart exhibit."""
    palette = DARK if dark else LIGHT
    match exhibit:
        case Quadrants():
            traces, layout = map_figure(exhibit, palette)
        case Rivals():
            traces, layout = rival_figure(exhibit, palette)
        case SeriesChart(form="lines"):
            traces, layout = line_figure(exhibit, palette)
        case Bars() | Waterfall() | SeriesChart():
            traces, layout = bar_figure(exhibit, palette)
        case _:
            raise TypeError(f"{type(exhibit).__name__} is not a chart")
    font = {"family": "Arial, Helvetica, sans-serif", "size": FONT.size, "color": palette.ink}
    common = {
        "template": {"layout": {}},
        "font": font,
        "paper_bgcolor": palette.paper,
        "plot_bgcolor": palette.paper,
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": palette.paper, "font": font, "align": "left"},
    }
    return go.Figure(traces, common | layout)
