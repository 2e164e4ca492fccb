"""Show the progress of long work, and let a newer choice stop it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shapley_core.common import progress

_PATIENCE = 0.4
"""Seconds of work before the first update."""


@contextmanager
def working(task: str) -> Iterator[None]:
    """Show the progress of long work. Each update lets Streamlit stop it for a newer choice.

    The bar is there from the start, for work that reports nothing. app.css hides it at first.
    """
    place, due = st.progress(0, task), time.monotonic() + _PATIENCE

    def show(fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            place.progress(min(fraction, 0.99), task)

    try:
        with progress.watching(show):
            yield
    finally:
        place.empty()
