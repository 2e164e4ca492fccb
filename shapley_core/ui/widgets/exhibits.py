"""An exhibit on the screen: its headline, its chart or table, its footnote and its downloads."""

from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from shapley_core.report.exhibit import Cell, Exhibit, Statements, Table
from shapley_core.report.figures import figure
from shapley_core.report.layout.palette import FOCUS_TINT, LIGHT, heat_opacity
from shapley_core.report.layout.tables import as_table, focus_of, is_numeric
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

_IMAGES_JS = Path(__file__).with_name("exhibits_images.js").read_text(encoding="utf-8")
_LONG_TEXT = 30
_FOCUS = (
    f' style="background: color-mix(in srgb, {LIGHT.tones["focus"]} {FOCUS_TINT:.0%},'
    ' var(--exhibit-paper))"'
)


def show(exhibit: Exhibit, key: str = "") -> None:
    """Show an exhibit. One that is shown twice in a run needs a different `key` each time."""
    name = f"{exhibit.key}-{key}" if key else exhibit.key
    with st.container(key=f"exhibit-{name}", gap="xsmall"):
        st.subheader(plain(exhibit.headline), anchor=False, help=plain(exhibit.how_to_read) or None)
        if exhibit.caution:
            st.markdown(plain(exhibit.caution))
        light_figure = None
        if isinstance(exhibit, Table | Statements):
            st.html(table_html(exhibit))
        else:
            light_figure = _chart(exhibit, name)
        st.caption(plain(exhibit.footnote))
        with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="top"):
            _deck_toggle(exhibit, name)
            if light_figure is not None:
                _image_buttons(exhibit, light_figure, name)
            if not isinstance(exhibit, Statements):
                _csv_button(exhibit, name)


def table_html(exhibit: Table | Statements) -> str:
    """The exhibit as an HTML table, with every string escaped. Statements have no heading row."""
    table = as_table(exhibit)
    classes = [_column_classes([row[i] for row in table.rows]) for i in range(len(table.columns))]
    focus_row, focus_column = focus_of(table)
    headings = "".join(
        f'<th scope="col" class="{kind}"{_FOCUS * (i == focus_column)}>{escape(text)}</th>'
        for i, (text, kind) in enumerate(zip(table.columns, classes, strict=True))
    )
    head = f"<thead><tr>{headings}</tr></thead>" if isinstance(exhibit, Table) else ""
    rows = (
        "".join(
            _cell(cell, classes[i], names_row=i == 0, focus=n == focus_row or i == focus_column)
            for i, cell in enumerate(row)
        )
        for n, row in enumerate(table.rows)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="exhibit-table" tabindex="0" role="region" aria-label="{escape(table.name)}">'
        f"<table>{head}<tbody>{body}</tbody></table></div>"
    )


def _column_classes(cells: list[Cell]) -> str:
    long = any(len(cell.text) > _LONG_TEXT for cell in cells)
    return " ".join(["number"] * is_numeric(cells) + ["long"] * long)


def _cell(cell: Cell, classes: str, *, names_row: bool, focus: bool) -> str:
    text = f"<strong>{escape(cell.text)}</strong>" if cell.strong else escape(cell.text)
    text = f'<span style="opacity: 0.65">{text}</span>' if cell.faint else text
    tint = _FOCUS * (focus and cell.heat is None)
    if names_row:
        return f'<th scope="row" class="{classes}"{tint}>{text}</th>'
    if not cell.heat:
        return f'<td class="{classes}"{tint}>{text}</td>'
    shade = f"color-mix(in srgb, var(--exhibit-accent) {heat_opacity(cell.heat):.0%}, transparent)"
    return f'<td class="{classes}" style="background: {shade}">{text}</td>'


def _is_dark() -> bool:
    return st.context.theme.type == "dark"


def _chart(exhibit: Exhibit, name: str) -> str:
    """Draw the chart in the visitor's theme, and return its light form as JSON, for the images."""
    dark = _is_dark()

    def draw() -> tuple[Any, str]:
        drawn = figure(exhibit, dark=dark)
        return drawn, (figure(exhibit) if dark else drawn).to_json(validate=False)

    drawn, light = state.memo(f"figure-{name}", (exhibit, dark), draw)
    config = {"displayModeBar": False}
    st.plotly_chart(drawn, theme=None, config=config, key=f"chart-{name}", alt=exhibit.headline)
    return light


def _deck_toggle(exhibit: Exhibit, name: str) -> None:
    # Imported here, so that the worked example does not wait for the engine.
    from shapley_core.ui.widgets import deck_toggle

    deck_toggle.toggle(exhibit, name)


def _image_buttons(exhibit: Exhibit, light_figure: str, name: str) -> None:
    buttons = st.components.v2.component("chart_images", js=_IMAGES_JS, isolate_styles=False)
    data = {
        "figure": light_figure,
        "name": exhibit.name,
        "file": exhibit.key,
        "headline": exhibit.headline,
        "caution": exhibit.caution,
        "footnote": exhibit.footnote,
        "ink": LIGHT.ink,
        "softInk": LIGHT.soft_ink,
        "dark": _is_dark(),
    }
    buttons(data=data, key=f"images-{name}", width="content", on_theme_change=lambda: None)


def _csv_button(exhibit: Exhibit, name: str) -> None:
    def csv() -> bytes:
        from shapley_core.report.workbook import csv_bytes

        return csv_bytes(exhibit)

    st.download_button(
        "CSV",
        csv,
        file_name=f"{exhibit.key}.csv",
        mime="text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
    )
