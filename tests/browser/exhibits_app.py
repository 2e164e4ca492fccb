"""An app of awkward exhibits, for the tests of how exhibits are shown."""

import streamlit as st

from shapley_core.report.exhibit import Bar, Bars, Cell, Statements, Table
from shapley_core.ui.widgets import style
from shapley_core.ui.widgets.exhibits import show

MARKUP = '![x](/fetched.png) <img src="/fetched.png"> <b>bold</b> **stars** $x$ & =1+1'
WORDS = {"headline": f"Headline {MARKUP}", "footnote": f"Footnote {MARKUP}", "how_to_read": MARKUP}
BARS = Bars(
    key="ranking",
    name="Ranking",
    measure="Share (%)",
    bars=(Bar("Price", 70, "70%"), Bar(MARKUP, 30, "30%", "negative")),
    **WORDS,
)
TABLE = Table(
    key="segments",
    name=MARKUP,
    columns=("Driver", MARKUP, *(f"Department {number}" for number in range(24))),
    rows=tuple(
        (Cell(label), *(Cell(f"{i}%", i, heat=i / 24, strong=i == 3) for i in range(25)))
        for label in ("Price", MARKUP)
    ),
    **WORDS,
)
STATEMENTS = Statements(key="method", name="Method", items=(("Base", MARKUP),), **WORDS)


def screen():
    place = st.empty()
    for key in ("first", "second"):
        with place:
            show(BARS, key)
    show(TABLE)
    show(STATEMENTS)


if __name__ == "__main__":
    st.set_page_config(layout="wide")
    style.apply()
    pages = [st.Page(screen), st.Page(lambda: None, title="Other", url_path="other")]
    st.navigation(pages, position="top").run()
