"""Exhibits as a PowerPoint deck in which every chart and table is native and editable."""

from collections.abc import Iterable
from functools import lru_cache

from shapley_core.report.exhibit import Cover, Exhibit
from shapley_core.report.layout.text import clean
from shapley_core.report.powerpoint.package import DeckPackage
from shapley_core.report.powerpoint.slide_xml import WrittenSlide
from shapley_core.report.slides.compose import slides_of
from shapley_core.report.template import Template

_REMEMBERED = 128


def deck(exhibits: Iterable[Exhibit], template: Template | None = None) -> bytes:
    """A .pptx with a slide for each exhibit, or more where one slide cannot hold it."""
    return DeckWriter(template).deck(exhibits)


class DeckWriter:
    """Writes many decks on one template. An exhibit that they share is laid out only once."""

    def __init__(self, template: Template | None = None) -> None:
        template = template or Template.default()
        design = template.design

        @lru_cache(maxsize=_REMEMBERED)
        def written(exhibit: Exhibit) -> list[WrittenSlide]:
            return [WrittenSlide.of(slide) for slide in slides_of(exhibit, design)]

        self._package, self._written = DeckPackage(template.data), written

    def deck(self, exhibits: Iterable[Exhibit]) -> bytes:
        title, slides = "", []
        for exhibit in exhibits:
            if isinstance(exhibit, Cover):
                title = clean(exhibit.headline)[:255]
            slides += self._written(exhibit)
        return self._package.write(slides, title)
