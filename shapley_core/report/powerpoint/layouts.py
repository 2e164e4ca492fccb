"""What a template's layouts say about where things go and how they look."""

import copy
from collections.abc import Iterator
from typing import Any

from shapley_core.errors import FileError
from shapley_core.report.layout.text import Font
from shapley_core.report.powerpoint.markup import (
    EMU,
    A,
    Element,
    P,
    element_of,
    find,
    first,
    frame,
    markup_of,
)
from shapley_core.report.powerpoint.theme import SlideTheme
from shapley_core.report.slides.colours import choose_colours
from shapley_core.report.slides.design import (
    SLIDE_NUMBER,
    Artwork,
    Footer,
    SlideLayout,
    Slot,
    TemplateDesign,
)
from shapley_core.report.slides.shapes import CLEARANCE, Align, Anchor, Area
from shapley_core.survey import language

FOOTERS = ("dt", "ftr", "sldNum")
_TITLES = ("title", "ctrTitle")
_ALIGNS: dict[str, Align] = {"ctr": "ctr", "r": "r"}
_ANCHORS: dict[str, Anchor] = {"ctr": "ctr", "b": "b"}
# How wide common typefaces run against Arial, with a little to spare. Others count as wide.
_STRETCH = {"arial": 1.02, "helvetica": 1.02, "calibri": 0.95, "aptos": 1.0, "verdana": 1.18}
_STRETCH |= {"segoe ui": 1.05, "georgia": 1.1, "tahoma": 1.04, "times new roman": 0.97}
_UNKNOWN_STRETCH = 1.16


def kind_of(placeholder: Any) -> str:
    return str(first([placeholder.element], "*/p:nvPr/p:ph/@type", "obj"))


def read_design(presentation: Any) -> TemplateDesign:
    """Choose the layouts by what they hold, since their names differ by language and designer.

    If no layout has a title, the first is given one.
    """
    page = Area(0, 0, presentation.slide_width / EMU, presentation.slide_height / EMU)
    sources = [
        _LayoutSource((m, n), layout, page)
        for m, master in enumerate(presentation.slide_masters)
        for n, layout in enumerate(master.slide_layouts)
    ]
    sources = [s for s in sources if s.title is not None and not s.vertical] or [
        sources[0].titled()
    ]
    for model in sorted(sources, key=_LayoutSource.fitness, reverse=True):
        chosen = next((source for source in sources if source.is_plain_form_of(model)), model)
        content = chosen.describe(model.body())
        if content.body.width >= 300 and content.body.height >= 170:
            cover = max(
                sources, key=lambda s: (s.cover_fitness(), s.is_clear(s.body()), s is chosen)
            )
            sections = (s for s in sources if s.type == "secHead" and s.master == chosen.master)
            opening, section = cover.describe(cover.body()), next(sections, None)
            divider = section.describe(section.body()) if section else opening
            return TemplateDesign(opening, divider, content)
    raise FileError(
        "The template's layouts leave too little room for a chart. Choose a template that has "
        "a Title and Content or Title Only layout."
    )


def _area(transform: Element) -> Area:
    left, top, width, height = (
        int(first([transform], path)) / EMU
        for path in ("a:off/@x", "a:off/@y", "a:ext/@cx", "a:ext/@cy")
    )
    if round(int(transform.get("rot", 0)) / 5_400_000) % 2:
        left, top = left + (width - height) / 2, top + (height - width) / 2
        width, height = height, width
    return Area(left, top, left + max(width, 0.5), top + max(height, 0.5))


def _artwork(tree: Element) -> Iterator[tuple[Element, Area]]:
    """Logos, bands and other fixed shapes, taken out of their groups."""
    for shape in find(tree, "*[not(*/p:nvPr/p:ph)][not(*/p:cNvPr[@hidden='1'])]"):
        transform = first([shape], "(*/a:xfrm | p:xfrm)[a:off][a:ext]")
        if transform is None:
            continue
        outer = _area(transform)
        if not find(transform, "a:chExt[@cx > 0][@cy > 0]"):
            yield shape, outer
            continue
        x, y, wide, tall = (int(value) / EMU for value in find(transform, "(a:chOff | a:chExt)/@*"))
        for member, inner in _artwork(shape):
            xs = [outer.left + (edge - x) * outer.width / wide for edge in inner[::2]]
            ys = [outer.top + (edge - y) * outer.height / tall for edge in inner[1::2]]
            yield member, Area(xs[0], ys[0], xs[1], ys[1])


class _LayoutSource:
    """One of the template's layouts, with what it inherits from its master."""

    def __init__(self, position: tuple[int, int], layout: Any, page: Area) -> None:
        self.position, self.layout, self.page = position, layout, page
        self.master = layout.slide_master
        placed = [shape for shape in layout.placeholders if self._frame(shape) is not None]
        self.title = next((shape for shape in placed if kind_of(shape) in _TITLES), None)
        self.footers = [shape for shape in placed if kind_of(shape) in FOOTERS]
        self.holders = [shape for shape in placed if kind_of(shape) not in FOOTERS + _TITLES]
        self.type = layout.element.get("type")
        self.vertical = bool(find(layout.element, ".//p:ph[@orient='vert']"))

    def titled(self) -> "_LayoutSource":
        """The same layout with a title placeholder added across its top."""
        wide, tall = self.page.width, self.page.height
        names = P.nvSpPr(P.cNvPr(id="9999", name="Title"), P.cNvSpPr(), P.nvPr(P.ph(type="title")))
        place = P.spPr(frame(Area(0.05 * wide, 0.05 * tall, 0.95 * wide, 0.19 * tall)))
        title = P.sp(names, place, P.txBody(A.bodyPr(), A.lstStyle(), A.p()))
        find(self.layout.element, "p:cSld/p:spTree/p:grpSpPr")[0].addnext(element_of(title))
        return _LayoutSource(self.position, self.layout, self.page)

    def is_plain_form_of(self, model: "_LayoutSource") -> bool:
        """Whether it looks like `model` but has only a title, so that nothing need be removed."""
        return (
            self.position[0] == model.position[0]
            and not self.holders
            and self.area(self.title).covers(model.area(model.title))
            and self.paper(model.body()) == model.paper(model.body())
            and self.is_clear(model.body()) >= model.is_clear(model.body())
        )

    def _lineage(self, shape: Any) -> list[Element]:
        kind = kind_of(shape)
        parent = "title" if kind in _TITLES else kind if kind in FOOTERS else "body"
        inherited = find(self.master.element, ".//p:sp[*/p:nvPr/p:ph/@type=$kind]", kind=parent)
        return [shape.element, *inherited]

    def _frame(self, shape: Any) -> Element:
        return first(self._lineage(shape), "p:spPr/a:xfrm")

    def area(self, shape: Any) -> Area:
        return _area(self._frame(shape)).within(self.page)

    def _main_holder(self) -> Any:
        """The placeholder meant for a slide's content, if there is one large enough."""
        large = (
            shape
            for shape in self.holders
            if kind_of(shape) in ("obj", "body", "chart", "tbl")
            and self.area(shape).size > 0.36 * self.page.size
        )
        return next(large, None)

    def fitness(self) -> tuple[bool, ...]:
        """How well it shows where this template wants a headline and one chart."""
        heads = self.area(self.title).top < 0.2 * self.page.height and not self.cover_fitness()
        roomy = self._main_holder() is not None
        alone = len(self.holders) == roomy
        usual = self.position[0] == 0, self.type == "obj"
        return heads, alone or roomy, self.is_clear(self.body()), alone, roomy, *usual

    def is_clear(self, body: Area) -> bool:
        """Whether the headline and the body can both be kept off all artwork but a backdrop."""
        artwork = [area for _, area, _ in self._fixed()]
        rooms = [area.clear_of(artwork) for area in (self.area(self.title), body)]
        return not any(
            room.within(art).size and not art.covers(room) for room in rooms for art in artwork
        )

    def cover_fitness(self) -> int:
        kinds = [kind_of(shape) for shape in (self.title, *self.holders)]
        named = any(word in self.layout.name.lower() for word in ("title slide", "cover"))
        signs = (self.type == "title") + ("ctrTitle" in kinds) + named
        return 3 * signs - ("pic" in kinds) if signs else 0

    def body(self) -> Area:
        if (holder := self._main_holder()) is not None:
            return self.area(holder)
        title, page = self.area(self.title), self.page
        margin = min(max(title.left, 0.04 * page.width), 0.2 * page.width)
        right = max(title.right, page.right - margin)
        return Area(margin, title.bottom + CLEARANCE, right, 0.93 * page.height)

    def _fixed(self) -> list[tuple[Element, Area, Any]]:
        shown = self.layout.element.get("showMasterSp") not in ("0", "false")
        return [
            (shape, area, owner.part)
            for owner in ([self.master, self.layout] if shown else [self.layout])
            for shape, area in _artwork(first([owner.element], "p:cSld/p:spTree"))
        ]

    def paper(self, body: Area) -> str:
        """The colour behind the body."""
        theme = SlideTheme(self.layout)
        colour = theme.named("bg1")
        for owner in (self.master, self.layout):
            for background in find(owner.element, "p:cSld/p:bg"):
                colour = theme.painted(
                    theme.named("bg1"), background, owner.part, body.window_on(self.page)
                )
        for shape, area, part in self._fixed():
            if area.covers(body):
                colour = theme.painted(colour, shape, part, body.window_on(area))
        return colour

    def _text_levels(self, shape: Any) -> list[Element]:
        lineage = self._lineage(shape) if shape is not None else []
        style = "titleStyle" if shape is self.title else "bodyStyle"
        style = "otherStyle" if shape in self.footers else style
        own = [level for element in lineage for level in find(element, ".//a:lvl1pPr")]
        return own + find(self.master.element, f"p:txStyles/p:{style}/a:lvl1pPr")

    def _typeface(self, shape: Any, theme: SlideTheme) -> tuple[str, float]:
        name = str(first(self._text_levels(shape), "a:defRPr/a:latin/@typeface", "+mn-lt"))
        family = theme.typeface(name).lower().removesuffix(" light").removesuffix(" display")
        return name, _STRETCH.get(family, _UNKNOWN_STRETCH)

    def _slot(self, shape: Any, theme: SlideTheme, obstacles: list[Area]) -> Slot:
        levels, lineage = self._text_levels(shape), self._lineage(shape)
        size = int(first(levels, "a:defRPr/@sz", 4400)) / 100
        tracking = max(int(first(levels, "a:defRPr/@spc", 0)), 0) / 100
        typeface, stretch = self._typeface(shape, theme)
        holder, ink = first(lineage, ".//p:ph"), first(levels, "a:defRPr/a:solidFill/*")
        bold = first(levels, "a:defRPr/@b") in ("1", "true")
        font = Font(size, stretch + 2 * tracking / max(size, 1))
        insets = (
            int(first(lineage, f".//a:bodyPr/@{side}Ins", default)) / EMU
            for side, default in zip("ltrb", (91440, 45720) * 2, strict=True)
        )
        return Slot(
            identity={
                name: value for name, value in holder.attrib.items() if name != "hasCustomPrompt"
            },
            inherited=_area(self._frame(shape)),
            area=self.area(shape).clear_of(obstacles),
            font=font.bold if bold else font,
            insets=Area(*insets),
            capitals=first(levels, "a:defRPr/@cap") in ("all", "small"),
            spacing=max(int(first(levels, "a:lnSpc/a:spcPct/@val", 0)) / 100_000, 1),
            family=theme.typeface(typeface),
            bold=bold,
            ink=theme.named("tx1") if ink is None else theme.resolve(ink),
            align=_ALIGNS.get(first(levels, "@algn"), "l"),
            anchor=_ANCHORS.get(first(lineage, ".//a:bodyPr/@anchor"), "t"),
        )

    def _footers(self, theme: SlideTheme) -> Iterator[Footer]:
        """The slide number, and a footer that the template's owner has filled in."""
        for shape in self.footers:
            paragraphs = [copy.deepcopy(found) for found in find(shape.element, "p:txBody/a:p")]
            for paragraph in paragraphs:
                for link in find(paragraph, ".//*[@r:id]"):
                    link.getparent().remove(link)
                for number in find(paragraph, "a:fld[@type='slidenum']/a:t"):
                    number.text = SLIDE_NUMBER
            text = "".join(run for found in paragraphs for run in find(found, ".//a:t/text()"))
            asks = kind_of(shape) == "ftr" and language.says("footer_prompt", text)
            if text.strip() and kind_of(shape) != "dt" and not asks:
                markup = "".join(map(markup_of, paragraphs))
                yield Footer(shape.name, self._slot(shape, theme, []), text, markup)

    def _artwork(self, theme: SlideTheme) -> tuple[Artwork, ...]:
        backgrounds = [
            (background, self.page, owner.part)
            for owner in (self.master, self.layout)
            for background in find(owner.element, "p:cSld/p:bg")
        ]
        shapes = [*backgrounds[-1:], *self._fixed()]
        drawn = (theme.artwork(shape, part, area) for shape, area, part in shapes)
        return Artwork(self.page, theme.named("bg1")), *filter(None, drawn)

    def describe(self, body: Area) -> SlideLayout:
        theme = SlideTheme(self.layout)
        obstacles = [area for _, area, _ in self._fixed()] + list(map(self.area, self.footers))
        title = self._slot(self.title, theme, obstacles)
        texts = [shape for shape in self.holders if kind_of(shape) in ("subTitle", "body")]
        subtitle = min(texts, key=lambda shape: kind_of(shape) != "subTitle", default=None)
        typeface, stretch = self._typeface(self._main_holder(), theme)
        body = body.clear_of([title.area, *obstacles])
        if abs(body.left - title.area.left) < 1:
            # Line up with the headline's text, not with its box.
            body = body._replace(left=body.left + title.insets.left)
        swapped = first([self.layout.element], "p:clrMapOvr/a:overrideClrMapping")
        return SlideLayout(
            part=str(self.layout.part.partname),
            page=self.page,
            title=title,
            subtitle=None if subtitle is None else self._slot(subtitle, theme, obstacles),
            footers=tuple(self._footers(theme)),
            body=body,
            colours=choose_colours(theme.scheme(), self.paper(body)),
            colour_map={} if swapped is None else dict(swapped.attrib),
            typeface=typeface,
            family=theme.typeface(typeface),
            stretch=stretch,
            artwork=self._artwork(theme),
        )
