"""Where a template wants things to go, and how they look there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from shapley_core.report.layout.text import Font
from shapley_core.report.slides.chart import ChartShape
from shapley_core.report.slides.colours import Colours
from shapley_core.report.slides.shapes import (
    SMALLEST,
    Align,
    Anchor,
    Area,
    Colour,
    TableShape,
    TextBox,
    TextStyle,
)

Shape = TextBox | TableShape | ChartShape
SLIDE_NUMBER = "‹#›"
"""Stands for the slide's number in a footer."""


@dataclass(frozen=True)
class Slot:
    """A placeholder for text."""

    identity: Mapping[str, str]
    """The attributes that tie a slide's placeholder to its layout's."""
    inherited: Area
    area: Area
    """The inherited area, cut back from any artwork."""
    font: Font
    insets: Area
    capitals: bool
    spacing: float
    family: str
    bold: bool
    ink: str
    align: Align
    anchor: Anchor

    @property
    def room(self) -> float:
        return self.area.width - self.insets.left - self.insets.right

    def lines(self, text: str, size: float) -> list[str]:
        return replace(self.font, size=size).wrap(
            text.upper() if self.capitals else text, self.room
        )

    def fit(self, text: str, largest: float) -> "SlotText":
        """At the largest size at which the text fits. Its area grows as a last resort."""

        def height(size: float) -> float:
            lines = len(self.lines(text, size)) * Font(size).line * self.spacing
            return lines + self.insets.top + self.insets.bottom

        size = max(min(self.font.size, largest), SMALLEST)
        while size >= 13 and height(size) > self.area.height:
            size -= 1 if size <= 20 else 2
        bottom = max(self.area.bottom, self.area.top + height(size))
        return SlotText(self, text, size, self.area._replace(bottom=bottom))


@dataclass(frozen=True)
class SlotText:
    """Text in a placeholder."""

    slot: Slot
    text: str
    size: float
    area: Area


@dataclass(frozen=True)
class Footer:
    name: str
    slot: Slot
    text: str
    markup: str
    """Its paragraphs as the template has them."""


@dataclass(frozen=True)
class Artwork:
    """A background, band or logo, as far as the preview shows it."""

    area: Area
    colour: str | None = None
    opacity: float = 1.0
    picture: str | None = None
    """A small copy, as a data URI."""
    oval: bool = False


@dataclass(frozen=True)
class SlideLayout:
    part: str
    """Its name in the template's package."""
    page: Area
    title: Slot
    subtitle: Slot | None
    footers: tuple[Footer, ...]
    body: Area
    colours: Colours
    colour_map: Mapping[str, str]
    """Where the layout swaps the master's colours, as a dark layout of a light master does."""
    typeface: str
    """As slides refer to it: "+mn-lt"."""
    family: str
    """As the theme resolves that: "Georgia"."""
    stretch: float
    artwork: tuple[Artwork, ...]

    def style(self, size: float, colour: Colour | None = None, *, bold: bool = False) -> TextStyle:
        font = Font(size, self.stretch)
        ink = colour or self.colours.ink
        return TextStyle(font.bold if bold else font, self.typeface, ink, bold)


@dataclass(frozen=True)
class TemplateDesign:
    cover: SlideLayout
    divider: SlideLayout
    content: SlideLayout


@dataclass(frozen=True)
class Slide:
    layout: SlideLayout
    headings: tuple[SlotText, ...]
    shapes: tuple[Shape, ...]
    notes: str
