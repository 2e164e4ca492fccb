"""The measure above a chart, followed by its legend."""

from collections.abc import Sequence

from shapley_core.report.layout.text import clean
from shapley_core.report.slides.design import SlideLayout
from shapley_core.report.slides.shapes import Area, Colour, TextBox


def caption(
    measure: str,
    layout: SlideLayout,
    area: Area,
    legend: Sequence[tuple[str, Colour]] = (),
    swatch: str = "■",
) -> TextBox:
    """At the top of `area`, and as tall as it needs to be."""
    style = layout.style(11, layout.colours.soft_ink)
    runs = [(clean(measure), style)]
    for name, colour in legend:
        runs += [(f"    {swatch}\u00a0", style._replace(colour=colour)), (clean(name), style)]
    measured = measure + "".join(f" MM {name}" for name, _ in legend)
    bottom = area.top + style.font.height(measured, area.width) + 2
    return TextBox("Measure", area._replace(bottom=bottom), runs)
