from itertools import combinations

import pytest
from plotly.offline import get_plotlyjs

from shapley_core.report.figures import figure
from tests.report.samples import CHARTS, LABELS, exhibits

DRAW = """async ([figure, width]) => {
    document.body.innerHTML = `<div id="chart" style="width: ${width}px"></div>`;
    await Plotly.newPlot("chart", JSON.parse(figure));
    const page = document.querySelector("#chart .main-svg").getBoundingClientRect();
    const texts = [...document.querySelectorAll("#chart text")];
    return texts.filter(text => text.textContent).map(text => {
        const box = text.getBoundingClientRect();
        const lines = [...text.querySelectorAll(".line")].map(line => line.textContent);
        return {
            text: lines.join(" ") || text.textContent,
            box: [box.left, box.top, box.right, box.bottom],
            inside: box.left >= page.left && box.right <= page.right
                && box.top >= page.top && box.bottom <= page.bottom,
        };
    });
}"""


@pytest.fixture(scope="module")
def page(browser):
    """A blank page with Plotly in it: these tests need no server."""
    with browser.new_page() as page:
        page.add_script_tag(content=get_plotlyjs())
        yield page


@pytest.mark.parametrize(
    ("count", "style", "width"),
    [(45, "short", 650), (45, "short", 1100), (35, "long", 650), (7, "foreign", 650)],
)
def test_no_text_is_cut_off_or_covered(page, count, style, width):
    made = exhibits(count, style)
    for key in CHARTS:
        texts = page.evaluate(DRAW, [figure(made[key]).to_json(), width])
        assert len(texts) > 7
        assert [text["text"] for text in texts if not text["inside"]] == [], key
        for a, b in combinations(texts, 2):
            first, second = a["box"], b["box"]
            shared = min(
                min(first[i + 2], second[i + 2]) - max(first[i], second[i]) for i in (0, 1)
            )
            assert shared < 2, f"{key}: {a['text']} covers {b['text']}"


def test_labels_and_hovers_read_as_they_were_typed(page):
    texts = page.evaluate(DRAW, [figure(exhibits(6, "hostile")["ranking"]).to_json(), 800])
    assert [text["text"] for text in texts if text["text"] in LABELS["hostile"]] == LABELS[
        "hostile"
    ][:6]
    for index in (1, 2, 3):
        page.evaluate("n => Plotly.Fx.hover('chart', [{curveNumber: 0, pointNumber: n}])", index)
        page.locator(".hovertext").filter(has_text=LABELS["hostile"][index][:14]).wait_for()
        assert page.locator("#chart svg a").count() == 0
