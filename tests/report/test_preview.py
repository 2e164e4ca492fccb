import pytest
from lxml import etree
from pytest import approx

from shapley_core.report.deck import deck
from shapley_core.report.preview import previews
from shapley_core.report.template import Template
from tests.report import templates
from tests.report.deck_checks import chart_values, find, slides
from tests.report.samples import exhibits

SVG = "{http://www.w3.org/2000/svg}"


def letters(texts):
    return "".join("".join(texts).split()).casefold()


@pytest.mark.parametrize(
    ("client", "count", "style"), [(None, 6, "hostile"), (templates.dark, 18, "long")]
)
def test_each_slide_has_a_preview_with_all_its_words_and_nothing_active(client, count, style):
    template = client and Template.read(client())
    for exhibit in exhibits(count, style).values():
        data, pictures = deck([exhibit], template), previews(exhibit, template)
        labels = {chart.slide: chart.texts for chart in chart_values(data)}
        for number, (slide, svg) in enumerate(zip(slides(data), pictures, strict=True), 1):
            root = etree.fromstring(svg)
            shown = letters(root.itertext())
            words = find(slide.element, ".//a:r/a:t/text()") + labels.get(number, [])
            assert [text for text in words if letters(text) not in shown] == []
            tags = {element.tag.removeprefix(SVG) for element in root.iter()}
            assert tags <= {
                "svg",
                "g",
                "rect",
                "circle",
                "path",
                "polyline",
                "text",
                "tspan",
                "image",
            }
            assert all(link.startswith("data:image/png;") for link in root.xpath("//@href"))


def test_bars_are_where_the_slides_chart_has_them():
    ranking = exhibits(5)["ranking"]
    (slide,) = slides(deck([ranking]))
    frame = next(shape for shape in slide.shapes if shape.has_chart)

    def setting(path):
        return float(find(frame.chart.element, f".//{path}/@val")[0])

    left = (frame.left + setting("c:plotArea/c:layout//c:x") * frame.width) / 12700
    unit = setting("c:w") * frame.width / 12700 / (setting("c:max") - setting("c:min"))
    boxes = etree.fromstring(previews(ranking)[0]).findall(f"{SVG}rect")[-5:]
    assert [(float(box.get("x")), float(box.get("width"))) for box in boxes] == [
        approx((left - setting("c:min") * unit, bar.value * unit), abs=0.1) for bar in ranking.bars
    ]
    assert [box.get("fill") for box in boxes[1:3]] == ["#1F6F8B", "#C8553D"]


def test_a_preview_has_the_clients_page_background_logo_and_footer():
    (svg,) = previews(exhibits(3)["ranking"], Template.read(templates.dark()))
    root = etree.fromstring(svg)
    assert root.get("viewBox") == "0 0 720 540"
    assert root[0].get("fill") == "#14142B"
    assert root.find(f"{SVG}image").get("x") == "620.0"
    assert "Acme Insight | Confidential" in svg
