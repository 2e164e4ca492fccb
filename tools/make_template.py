"""Build assets/template.pptx, the default slide template: python tools/make_template.py"""

import pptx
from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.util import Pt

from shapley_core.paths import ASSETS
from shapley_core.report.layout.palette import LIGHT
from shapley_core.report.layout.xml_text import Xml
from shapley_core.report.powerpoint import markup
from shapley_core.report.powerpoint.markup import A, Element, P, element_of, fill, find, stroke
from shapley_core.report.slides.shapes import Area, Colour

WIDTH, HEIGHT, MARGIN = 960, 540, 48
INNER = WIDTH - 2 * MARGIN
KEPT = ("Title Slide", "Title and Content", "Title Only")
BLUE, GREEN, PURPLE, SKY, RED = LIGHT.series[:5]
ACCENTS = (BLUE, LIGHT.tones["focus"], GREEN, PURPLE, RED, SKY)
COLOURS = {
    "dk1": LIGHT.ink,
    "lt1": LIGHT.paper,
    "dk2": "#16394A",
    "lt2": "#F2F5F7",
    **{f"accent{number}": colour for number, colour in enumerate(ACCENTS, 1)},
    "hlink": LIGHT.tones["main"],
    "folHlink": LIGHT.soft_ink,
}
PLACES = {
    "title": (MARGIN, 26, INNER, 66),
    "body": (MARGIN, 100, INNER, 406),
    "dt": (640, 512, 160, 18),
    "ftr": (MARGIN, 512, 560, 18),
    "sldNum": (WIDTH - MARGIN - 80, 512, 80, 18),
    "ctrTitle": (72, 130, 540, 170),
    "subTitle": (72, 334, 540, 110),
}


def frame(left: float, top: float, width: float, height: float) -> Xml:
    return markup.frame(Area(left, top, left + width, top + height))


def put(parent: Element, *children: Xml) -> None:
    """Replace all that `parent` holds."""
    parent[:] = [element_of(child) for child in children]


def add_block(owner: Element, place: tuple[float, float, float, float], colour: Colour) -> None:
    identity = str(max(map(int, find(owner, ".//p:cNvPr/@id"))) + 1)
    names = P.nvSpPr(P.cNvPr(id=identity, name="Ornament"), P.cNvSpPr(), P.nvPr(userDrawn="1"))
    look = P.spPr(frame(*place), A.prstGeom(A.avLst(), prst="rect"), fill(colour), stroke(None))
    find(owner, ".//p:spTree")[0].insert(2, element_of(P.sp(names, look)))


def restyle(owner: Element, kind: str, anchor: str, level: Xml | None = None) -> None:
    (shape,) = find(owner, ".//p:sp[.//p:ph/@type=$kind]", kind=kind)
    put(find(shape, "p:spPr")[0], frame(*PLACES[kind]), A.prstGeom(A.avLst(), prst="rect"))
    find(shape, ".//a:bodyPr")[0].attrib.update(
        {f"{side}Ins": "0" for side in "ltrb"} | {"anchor": anchor}
    )
    if level is not None:
        put(find(shape, ".//a:lstStyle")[0], level)


def text(size: int, colour: Colour, align: str = "l") -> Xml:
    look = A.defRPr(fill(colour), sz=str(size * 100))
    return A.lvl1pPr(A.buNone(), look, algn=align, marL="0", indent="0")


def set_theme(master: Element) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = parse_xml(part.blob)
    for named in find(theme, ". | .//a:clrScheme | .//a:fontScheme"):
        named.set("name", "Shapley Drivers")
    put(
        find(theme, ".//a:clrScheme")[0],
        *[A(slot, A.srgbClr(val=colour[1:])) for slot, colour in COLOURS.items()],
    )
    find(theme, ".//a:majorFont/a:latin")[0].set("typeface", "Arial")
    find(theme, ".//a:minorFont/a:latin")[0].set("typeface", "Arial")
    # Shapes that the user adds are flat, like ours.
    put(find(theme, ".//a:fillStyleLst")[0], *[fill(Colour("phClr")) for _ in range(3)])
    put(find(theme, ".//a:effectStyleLst")[0], *[A.effectStyle(A.effectLst()) for _ in range(3)])
    find(theme, "a:objectDefaults")[0].clear()
    part.blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def style_master(master: Element) -> None:
    soft = Colour("tx1", 0.35)
    restyle(master, "title", "ctr")
    restyle(master, "body", "t")
    for kind, align in (("dt", "r"), ("ftr", "l"), ("sldNum", "r")):
        restyle(master, kind, "ctr", text(10, soft, align))
    (title,) = find(master, ".//p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    find(title, "a:defRPr")[0].attrib.update({"sz": "2400", "b": "1"})
    find(title, ".//a:schemeClr")[0].set("val", "tx2")
    for depth, level in enumerate(find(master, ".//p:bodyStyle/*/a:defRPr")):
        level.set("sz", str(max(1800 - 200 * depth, 1200)))
    add_block(master, (0, 41, 14, 36), Colour("accent1"))


def style_cover(cover: Element) -> None:
    """A dark page, with a ranking of bars running in from its right edge."""
    cover.set("showMasterSp", "0")
    find(cover, "p:cSld")[0].insert(0, element_of(P.bg(P.bgPr(fill(Colour("tx2")), A.effectLst()))))
    for footer in find(cover, ".//p:sp[.//p:ph[@type='dt' or @type='ftr' or @type='sldNum']]"):
        footer.getparent().remove(footer)
    restyle(cover, "ctrTitle", "b", text(40, Colour("bg1")))
    restyle(cover, "subTitle", "t", text(18, Colour("accent6", 0.6)))
    add_block(cover, (72, 315, 56, 4), Colour("accent6"))
    for rank, length in enumerate((290, 216, 164, 118, 84, 52, 30)):
        colour = Colour({0: "accent6", 3: "accent5"}.get(rank, "accent1"))
        add_block(cover, (WIDTH - length, 123 + 44 * rank, length, 30), colour)


def main() -> None:
    presentation = pptx.Presentation()
    presentation.slide_width, presentation.slide_height = Pt(WIDTH), Pt(HEIGHT)
    find(presentation.element, "p:sldSz")[0].attrib.pop("type")
    for layout in list(presentation.slide_layouts):
        if layout.name not in KEPT:
            presentation.slide_layouts.remove(layout)
    for link in list(presentation.part.rels.values()):
        if link.reltype == RELATIONSHIP_TYPE.PRINTER_SETTINGS:
            presentation.part.drop_rel(link.rId)
    set_theme(presentation.slide_master)
    style_master(presentation.slide_master.element)
    style_cover(presentation.slide_layouts[0].element)
    presentation.save(str(ASSETS / "template.pptx"))


if __name__ == "__main__":
    main()
