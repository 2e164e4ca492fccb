import tomllib
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from shapley_core.paths import APP
from shapley_core.report.exhibit import Cell, Statements, Table
from shapley_core.report.layout.palette import DARK, LIGHT
from shapley_core.ui.widgets.exhibits import table_html

TEXT = st.text("<>&\"'/=!-ab 日", max_size=40)
NAMES = {"key": "table", "name": "Table", "headline": "Headline"}


@settings(derandomize=True, max_examples=100)
@given(TEXT, TEXT, TEXT, TEXT, st.booleans())
def test_any_text_comes_back_out_of_a_table_unchanged(name, heading, label, value, strong):
    rows = ((Cell(label, strong=strong), Cell(value, 1, heat=0.5, strong=strong)),)
    table = Table(key="t", name=name, headline="", columns=("Driver", heading), rows=rows)
    page = ElementTree.fromstring(table_html(table))
    cells = ["".join(cell.itertext()) for cell in page.iterfind(".//tr/*")]
    assert page.get("aria-label") == name
    assert cells == ["Driver", heading, label, value]


def test_hotter_cells_are_shaded_more():
    row = (Cell("Price"), Cell("0", 0), Cell("1", 1, heat=0.5), Cell("2", 2, heat=1))
    page = ElementTree.fromstring(table_html(Table(columns=tuple("abcd"), rows=(row,), **NAMES)))
    cold, warm, hot = (cell.get("style") for cell in page.iter("td"))
    assert cold is None
    assert " 30%" in warm
    assert " 60%" in hot


def test_statements_have_no_heading_row():
    page = ElementTree.fromstring(table_html(Statements(items=(("Base", "All"),), **NAMES)))
    assert [list(row.itertext()) for row in page.iter("tr")] == [["Base", "All"]]


def test_a_second_showing_replaces_the_first():
    app = AppTest.from_string("from tests.browser.exhibits_app import screen\nscreen()")
    app.run(timeout=60)
    assert not app.exception
    assert len(app.get("plotly_chart")) == 1
    assert len(app.subheader) == 3


def test_charts_are_drawn_on_the_colour_of_the_page():
    theme = tomllib.loads((APP / ".streamlit" / "config.toml").read_text(encoding="utf-8"))["theme"]
    assert theme["light"]["backgroundColor"] == LIGHT.paper
    assert theme["dark"]["backgroundColor"] == DARK.paper


def test_the_focuss_column_is_tinted_where_it_has_no_heat():
    rows = ((Cell("Price"), Cell("1", 1), Cell("2", 2)),)
    table = Table(columns=("Driver", "Them", "Us"), rows=rows, focus="Us", **NAMES)
    cells = ElementTree.fromstring(table_html(table)).iterfind(".//tr/*")
    assert [cell.text for cell in cells if LIGHT.tones["focus"] in cell.get("style", "")] == [
        "Us",
        "2",
    ]


def test_a_caution_is_shown_beneath_the_headline():
    def screen():
        from shapley_core.ui.widgets import exhibits
        from tests.report.samples import exhibits as made

        exhibits.show(made(3)["gap"])

    app = AppTest.from_function(screen).run(timeout=60)
    assert not app.exception
    assert "The change itself is within chance" in app.markdown[0].value
