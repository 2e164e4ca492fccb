"""Client templates, unlike ours and each other."""

import io
import re
import zipfile

import pptx
from lxml import etree
from PIL import Image, ImageDraw
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.util import Pt

from shapley_core.report.layout.xml_text import Xml
from shapley_core.report.powerpoint.markup import A, P, element_of, find
from shapley_core.report.slides.shapes import Colour
from tools.make_template import add_block, frame, put

SECRET = "Last year’s confidential findings"


def saved(presentation):
    target = io.BytesIO()
    presentation.save(target)
    return target.getvalue()


def rewritten(data, change):
    """The same zip with each part passed through change(name, content); None drops the part."""
    target = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target.getvalue()


def retheme(presentation, typeface, **colours):
    part = presentation.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = parse_xml(part.blob)
    for slot, colour in colours.items():
        put(find(theme, f".//a:clrScheme/a:{slot}")[0], A.srgbClr(val=colour))
    for font in find(theme, ".//a:fontScheme/*/a:latin"):
        font.set("typeface", typeface)
    part.blob = etree.tostring(theme)


def picture(master, colour, size):
    image, target = Image.new("RGB", size, colour), io.BytesIO()
    ImageDraw.Draw(image).text((12, 14), "ACME", fill="black", font_size=32)
    image.save(target, "PNG")
    return A.blip(**{"r:embed": master.part.get_or_add_image_part(target)[1]})


def add_logo(master, place):
    names = P.nvPicPr(P.cNvPr(id="90", name="Logo"), P.cNvPicPr(), P.nvPr())
    image = P.blipFill(picture(master, "#F2B134", (120, 66)), A.stretch(A.fillRect()))
    look = P.spPr(frame(*place), A.prstGeom(A.avLst(), prst="rect"))
    master.shapes.element.append(element_of(P.pic(names, image, look)))


def dark():
    """4:3, with a logo that juts into the title, a band that juts into the body, and a footer."""
    presentation = pptx.Presentation()
    master = presentation.slide_master
    retheme(
        presentation, "Calibri", dk1="14142B", lt1="F5F3EE", accent1="F2B134", accent2="4FC1E9",
        accent3="ED5565", accent4="A0D468", accent5="AC92EC", accent6="48CFAD",
    )  # fmt: skip
    find(master.element, "p:clrMap")[0].attrib.update(
        {"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"}
    )
    add_logo(master, (620, 20, 80, 44))
    add_block(master.element, (0, 474, 720, 8), Colour("accent1"))
    for layout in presentation.slide_layouts:
        for shape in layout.placeholders:
            if find(shape.element, ".//p:ph[@type='ftr']"):
                shape.text_frame.text = "Acme Insight | Confidential"
    return saved(presentation)


def banded():
    """A light 16:9 .potx with a side band, no Title Only layout, and sample slides in a section."""
    presentation = pptx.Presentation()
    master = presentation.slide_master
    presentation.slide_width = Pt(960)
    for owner in (master, *presentation.slide_layouts):
        for offset in find(owner.element, ".//p:spPr/a:xfrm/a:off"):
            offset.set("x", str(int(offset.get("x")) * 4 // 3))
            offset.getnext().set("cx", str(int(offset.getnext().get("cx")) * 4 // 3))
    retheme(
        presentation, "Verdana", lt1="FBF8F1", dk1="2B2118", accent1="6B2D5C", accent2="2A9D8F",
        accent3="E9C46A", accent4="E76F51", accent5="457B9D", accent6="8D99AE",
    )  # fmt: skip
    find(master.element, ".//p:titleStyle/a:lvl1pPr")[0].set("algn", "l")
    find(master.element, ".//p:titleStyle//a:defRPr")[0].set("cap", "all")
    add_block(master.element, (0, 0, 90, 540), Colour("accent1"))
    add_logo(master, (10, 480, 70, 38))
    presentation.slide_layouts.remove(presentation.slide_layouts.get_by_name("Title Only"))
    data = CategoryChartData()
    data.categories = [SECRET]
    data.add_series(SECRET, [1])
    for layout in list(presentation.slide_layouts)[:2]:
        slide = presentation.slides.add_slide(layout)
        slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = SECRET
        slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, Pt(99), Pt(99), data)
    # A home button on the master keeps a link to a sample slide.
    master.shapes[-1].click_action.target_slide = presentation.slides[0]
    presentation.core_properties.subject = SECRET
    sections = (
        '<sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main">'
        f'<section name="{SECRET}" id="{{11111111-1111-1111-1111-111111111111}}">'
        '<sldIdLst><sldId id="256"/><sldId id="257"/></sldIdLst></section></sectionLst>'
    )
    extension = P.ext(Xml(sections), uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}")
    presentation.element.append(element_of(P.extLst(extension)))
    return rewritten(
        saved(presentation),
        lambda _, content: content.replace(b"ml.presentation.main+xml", b"ml.template.main+xml"),
    )


def darkened_by_picture():
    """Its theme still says black on white; only its background picture is dark."""
    presentation = pptx.Presentation()
    master = presentation.slide_master
    image = A.blipFill(picture(master, "#101820", (400, 300)), A.stretch(A.fillRect()))
    put(find(master.element, ".//p:bg")[0], P.bgPr(image, A.effectLst()))
    put(find(master.element, ".//p:titleStyle//a:solidFill")[0], A.schemeClr(val="bg1"))
    return saved(presentation)


def one_colour(typeface="Georgia"):
    """Six blues that can hardly be told apart."""
    presentation = pptx.Presentation()
    blues = ("003366", "0A3D70", "14477A", "1E5184", "285B8E", "326598")
    retheme(presentation, typeface, **{f"accent{n}": blue for n, blue in enumerate(blues, 1)})
    return saved(presentation)


def strict(data):
    """The same file as PowerPoint saves it in Strict Open XML."""

    def respell(name, content):
        if not name.endswith((".xml", ".rels")):
            return content
        content = re.sub(
            rb"schemas.openxmlformats.org/(drawingml|presentationml|officeDocument)/2006/",
            rb"purl.oclc.org/ooxml/\1/",
            content,
        )
        content = re.sub(rb"(ooxml/[\w/]+/extended)-properties", rb"\1Properties", content)
        content = re.sub(
            rb'(<a:(?:lumMod|lumOff|satMod|tint|shade|alpha|spcPct) val|<a:gs pos)="(\d+)"',
            lambda found: b'%s="%g%%"' % (found[1], int(found[2]) / 1000),
            content,
        )
        return content.replace(b"<p:presentation ", b'<p:presentation conformance="strict" ')

    return rewritten(data, respell)
