"""Widgets that show a value from the Spec, and hand a change straight back."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from shapley_core.ui.widgets.refusals import shown_here

T = TypeVar("T")


def showing(key: str, value: object) -> str:
    """Have the widget with this key show the Spec's value, also after an undo or a refusal."""
    # On another screen the same key is a new widget, which starts at its default unless it is set.
    screens = st.session_state.setdefault("screen-of-widget", {})
    moved, screens[key] = screens.get(key) != st.context.url, st.context.url
    if moved or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def bound(key: str, value: T, change: Callable[[T], object]) -> dict[str, Any]:
    """A widget's `key` and `on_change`. It shows `value`, and hands a new one to `change`."""

    def changed() -> None:
        # A callback runs before the script, so outside the catch in app.py.
        with shown_here():
            change(st.session_state[key])

    return {"key": showing(key, value), "on_change": changed}


def folded(label: str, key: str) -> Any:
    """An expander whose `.open` says whether its content is wanted."""
    return st.expander(label, key=key, on_change="rerun")
