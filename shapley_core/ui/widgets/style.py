"""The styles that every screen shares."""

from importlib.resources import files

import streamlit as st

from shapley_core.report.layout.palette import DARK, LIGHT

_STYLE = f"""<style>
:root {{
    --exhibit-paper: light-dark({LIGHT.paper}, {DARK.paper});
    --exhibit-rule: light-dark({LIGHT.rule}, {DARK.rule});
    --exhibit-accent: light-dark({LIGHT.tones["main"]}, {DARK.tones["main"]});
}}
{(files(__package__) / "app.css").read_text("utf-8")}
</style>"""


def apply() -> None:
    st.html(_STYLE)
