import io
import zipfile
from dataclasses import replace

import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.errors import FileError, LimitError, ShapleyError
from shapley_core.paths import ASSETS
from shapley_core.report import template as module
from shapley_core.report.deck import deck
from shapley_core.report.template import Template
from shapley_core.report.workbook import workbook
from tests.report import templates
from tests.report.deck_checks import charts, check_layout, find, slides
from tests.report.samples import exhibits
from tools import make_template

MADE = exhibits(3)
OURS = (ASSETS / "template.pptx").read_bytes()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_default_template_is_what_its_script_builds(tmp_path, monkeypatch):
    monkeypatch.setattr(make_template, "ASSETS", tmp_path)
    make_template.main()
    assert parts((tmp_path / "template.pptx").read_bytes()) == parts(OURS)


def test_the_default_deck_is_wide_and_in_the_products_colours():
    data = deck([MADE["ranking"]])
    presentation = pptx.Presentation(io.BytesIO(data))
    assert presentation.slide_width * 9 == presentation.slide_height * 16
    (chart,) = charts(presentation.slides[0])
    theme = parts(data)["ppt/theme/theme1.xml"].decode()
    for path, colour in (("c:spPr", "1F6F8B"), ("c:dPt", "C8553D")):
        (name,) = find(chart.element, f".//c:ser/{path}//a:schemeClr/@val")
        assert f'<a:{name}><a:srgbClr val="{colour}"/>' in theme


def test_a_layout_whose_artwork_runs_through_the_headline_is_passed_over():
    presentation = pptx.Presentation()
    busy = presentation.slide_layouts.get_by_name("Title Only")
    templates.add_block(busy.element, (300, 0, 120, 540), templates.Colour("accent1"))
    (slide,) = slides(deck([MADE["ranking"]], Template.read(templates.saved(presentation))))
    assert slide.slide_layout.name == "Title and Content"


def test_slides_take_the_clients_layouts_footer_and_red(tmp_path):
    path = tmp_path / "client.pptx"
    path.write_bytes(templates.dark())
    cover, ranking = slides(deck([MADE["cover"], MADE["ranking"]], Template.read(path)))
    assert (cover.slide_layout.name, ranking.slide_layout.name) == ("Title Slide", "Title Only")
    assert [shape.text for shape in ranking.placeholders][1:] == [
        "Acme Insight | Confidential",
        "2",
    ]
    (chart,) = charts(ranking)
    assert find(chart.element, ".//c:dPt//a:schemeClr/@val") == ["accent3"]
    assert set(find(chart.element, ".//a:latin/@typeface")) == {"+mn-lt"}


def test_nothing_of_the_sample_slides_is_left():
    source = templates.banded()
    assert sum(templates.SECRET.encode() in part for part in parts(source).values()) > 6
    data = deck([MADE["summary"]], Template.read(source))
    left = parts(data)
    assert len(slides(data)) == 1
    assert not [name for name, part in left.items() if templates.SECRET.encode() in part]
    assert not [name for name in left if "embeddings" in name or "thumbnail" in name]
    assert b"hlinksldjump" not in b"".join(left.values())
    assert b"template.main" not in left["[Content_Types].xml"]


def test_text_turns_light_on_a_dark_picture():
    (slide,) = slides(deck([MADE["ranking"]], Template.read(templates.darkened_by_picture())))
    for xml in (slide.element, charts(slide)[0].element):
        assert set(find(xml, "(.//a:rPr | .//a:defRPr)//a:schemeClr/@val")) == {"bg1"}


def test_layouts_are_found_by_what_they_hold():
    presentation = pptx.Presentation()
    for number, layout in enumerate(presentation.slide_layouts):
        layout.name = f"Vorlage {number}"
        layout.element.attrib.pop("type")
    order = presentation.slide_master.element.sldLayoutIdLst
    order[:] = order[::-1]
    data = deck(MADE.values(), Template.read(templates.saved(presentation)))
    check_layout(data)
    assert [slide.slide_layout.name for slide in slides(data)[:2]] == ["Vorlage 0", "Vorlage 5"]


def test_one_template_serves_many_decks_including_a_deck_of_our_own():
    template = Template.read(deck(MADE.values()))
    assert [len(slides(deck([MADE["ranking"]], template))) for _ in range(2)] == [1, 1]


def test_a_template_with_only_a_blank_layout_still_gives_headlines():
    presentation = pptx.Presentation()
    for layout in list(presentation.slide_layouts):
        if layout.name != "Blank":
            presentation.slide_layouts.remove(layout)
    presentation.slide_layouts[0].placeholders[1].text_frame.text = "Add a footer"
    data = deck(MADE.values(), Template.read(templates.saved(presentation)))
    check_layout(data)
    cover = MADE["cover"]
    assert [shape.text for shape in slides(data)[0].shapes] == [cover.headline, cover.subtitle, "1"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a .pptx or .potx"),
        (bytes.fromhex("D0CF11E0A1B11AE1") + bytes(600), "password"),
        (workbook([MADE["heat"]]), "not a .pptx or .potx"),
        (OURS[: len(OURS) // 2], "damaged"),
        (templates.rewritten(OURS, lambda n, c: c[:900] if "slideMaster1" in n else c), "damaged"),
        (templates.rewritten(OURS, lambda n, c: None if "theme1" in n else c), "damaged"),
        (
            templates.rewritten(OURS, lambda _, c: c.replace(b'cy="6858000"', b'cy="2000000"')),
            "too little room",
        ),
    ],
    ids=["empty", "encrypted", "workbook", "cut short", "bad master", "no theme", "low"],
)
def test_an_unusable_template_is_refused_with_the_cause(data, message):
    with pytest.raises(FileError, match=message):
        Template.read(data)


def test_a_strict_template_gives_the_same_slides_as_its_usual_form():
    usual = templates.dark()
    strict = templates.strict(usual)
    assert b"purl.oclc.org/ooxml/presentationml" in parts(strict)["ppt/presentation.xml"]
    assert b'val="75%"' in parts(strict)["ppt/slideMasters/slideMaster1.xml"]
    first, second = (parts(deck(MADE.values(), Template.read(data))) for data in (usual, strict))
    timeless = [name for name in first if not name.endswith(("core.xml", ".xlsx"))]
    assert [name for name in timeless if first[name] != second[name]] == []


def test_a_divider_takes_the_clients_section_layout():
    (slide,) = slides(deck([MADE["appendix"]], Template.read(templates.dark())))
    assert (slide.slide_layout.name, slide.shapes.title.text) == ("Section Header", "Appendix")


def test_no_word_of_a_heading_is_broken_in_georgia():
    # Georgia Bold's advance widths, in thousandths of an em.
    widths = dict(zip("Rabeilty", (797, 596, 646, 571, 354, 344, 397, 562), strict=True))
    table = replace(exhibits(3, segments=14)["heat"], columns=("Driver", *["Reliability"] * 14))
    for slide in slides(deck([table], Template.read(templates.one_colour("Georgia")))):
        (grid,) = (shape.table for shape in slide.shapes if shape.has_table)
        size = grid.cell(0, 1).text_frame.paragraphs[0].runs[0].font.size.pt
        needed = size * sum(map(widths.get, "Reliability")) / 1000 + 12
        assert all(column.width.pt > needed for column in list(grid.columns)[1:])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match=r"client\.potx cannot be opened"):
        Template.read(tmp_path / "client.potx")


@pytest.mark.parametrize(
    ("limit", "size", "message"),
    [
        ("MAX_BYTES", len(OURS) - 1, "larger than"),
        ("MAX_BYTES", len(OURS), "unpacks to more"),
        ("MAX_XML_BYTES", len(OURS), "of slides"),
    ],
)
def test_an_oversized_template_is_refused(monkeypatch, limit, size, message):
    monkeypatch.setattr(module, limit, size)
    with pytest.raises(LimitError, match=message):
        Template.read(OURS)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from(sorted(parts(OURS))), st.integers(0, 9999), st.integers(1, 12))
def test_a_template_with_a_hole_in_it_gives_a_deck_or_a_refusal(name, start, length):
    def cut(part, content):
        at = start % len(content)
        return content[:at] + content[at + length :] if part == name else content

    try:
        data = deck([MADE["cover"], MADE["ranking"]], Template.read(templates.rewritten(OURS, cut)))
    except ShapleyError as refusal:
        assert "template" in str(refusal)
    else:
        assert len(slides(data)) == 2
