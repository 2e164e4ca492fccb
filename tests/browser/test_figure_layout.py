from itertools import combinations

import pytest
from plotly.offline import get_plotlyjs

from shapley_core.report.figures import figure
from tests.report.samples import CHARTS, LABELS, exhibits

# A text's box is that of its letters. Its font's own box may be twice as tall, as in Noto Arabic.
DRAW = """async ([figure, width, family]) => {
    document.body.innerHTML = `<div id="chart" style="width: ${width}px"></div>`;
    const {data, layout} = JSON.parse(figure);
    layout.font.family = family ?? layout.font.family;
    await Plotly.newPlot("chart", data, layout);
    const page = document.querySelector("#chart .main-svg").getBoundingClientRect();
    const ruler = document.createElement("canvas").getContext("2d");
    const texts = [...document.querySelectorAll("#chart text")];
    return texts.filter(text => text.textContent).map(text => {
        let {left, top, right, bottom} = text.getBoundingClientRect();
        const own = [...text.querySelectorAll(".line")].map(line => line.textContent);
        const lines = own.length ? own : [text.textContent];
        const place = text.getScreenCTM();
        if (!place.b) {
            const style = getComputedStyle(text);
            ruler.font = `${style.fontSize} ${style.fontFamily}`;
            const baseline = at => text.getStartPositionOfChar(at).y + place.f;
            top = baseline(0) - ruler.measureText(lines[0]).actualBoundingBoxAscent;
            bottom = baseline(text.getNumberOfChars() - 1)
                + ruler.measureText(lines.at(-1)).actualBoundingBoxDescent;
        }
        return {
            text: lines.join(" "),
            box: [left, top, right, bottom],
            inside: left >= page.left && right <= page.right
                && top >= page.top && bottom <= page.bottom,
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
    ("count", "style", "width", "family"),
    [
        (45, "short", 1100, None),
        (35, "long", 650, None),
        (7, "foreign", 650, None),
        # The widest of the typefaces that stand in for Arial.
        (45, "short", 650, "DejaVu Sans, Verdana"),
        (7, "foreign", 650, "DejaVu Sans, Verdana"),
    ],
)
def test_no_text_is_cut_off_or_covered(page, count, style, width, family):
    made = exhibits(count, style)
    for key in CHARTS:
        texts = page.evaluate(DRAW, [figure(made[key]).to_json(), width, family])
        assert len(texts) > 7
        assert [text["text"] for text in texts if not text["inside"]] == [], key
        for a, b in combinations(texts, 2):
            first, second = a["box"], b["box"]
            shared = min(
                min(first[i + 2], second[i + 2]) - max(first[i], second[i]) for i in (0, 1)
            )
            assert shared < 2, f"{key}: {a['text']} covers {b['text']}"


def test_no_bars_value_is_cut_off_on_a_narrow_screen(page):
    made = exhibits(5, "long")
    for key in ("ranking", "themes", "waterfall", "gap"):
        texts = page.evaluate(DRAW, [figure(made[key]).to_json(), 420])
        assert [text["text"] for text in texts if not text["inside"]] == [], key


def test_labels_and_hovers_read_as_they_were_typed(page):
    texts = page.evaluate(DRAW, [figure(exhibits(6, "hostile")["ranking"]).to_json(), 800])
    assert [text["text"] for text in texts if text["text"] in LABELS["hostile"]] == LABELS[
        "hostile"
    ][:6]
    for index in (1, 2, 3):
        page.evaluate("n => Plotly.Fx.hover('chart', [{curveNumber: 0, pointNumber: n}])", index)
        page.locator(".hovertext").filter(has_text=LABELS["hostile"][index][:14]).wait_for()
        assert page.locator("#chart svg a").count() == 0
