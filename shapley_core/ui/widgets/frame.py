"""What every screen has around it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shapley_core.ui.session import state
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.text import plain


@contextmanager
def around_screen() -> Iterator[None]:
    work = state.work()
    try:
        with shown_here():
            yield
        while work.notices:
            st.toast(plain(work.notices.pop(0)))
    finally:
        work.end_step()
