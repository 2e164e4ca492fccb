"""A button that makes a file and hands it to the browser.

Streamlit's own download button makes its file outside the script. It could show neither progress
nor a refusal, and would miss a headline that was typed just before the click.
"""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import streamlit as st

from shapley_core.ui.session import analysis
from shapley_core.ui.widgets.refusals import shown_here

_PRESS = """
export default ({ data }) => {
  const pressed = (window.pressedDownloads ??= new Set());
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-${data} button:enabled`);
    if (!button) return;
    clearInterval(timer);
    if (!pressed.has(data)) button.click();
    pressed.add(data);
  }, 30);
  return () => clearInterval(timer);
};
"""


def button(label: str, task: str, make: Callable[[], bytes], name: str, **look: Any) -> None:
    """The link that it leaves serves a browser that blocks a download started by a page."""
    if not st.button(label, width="stretch", **look):
        return
    with shown_here(), st.container(gap=None, horizontal_alignment="center"):
        with analysis.working(task):
            content = make()
        key = f"ready-{uuid4().hex}"
        st.download_button(
            "Not in your downloads? Get it here",
            content,
            name,
            key=key,
            on_click="ignore",
            type="tertiary",
        )
        st.components.v2.component("press", js=_PRESS)(data=key, height=0)
