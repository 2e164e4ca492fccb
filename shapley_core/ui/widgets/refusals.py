"""Where a refusal becomes a message on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shapley_core.errors import ShapleyError
from shapley_core.ui.widgets.text import plain


@contextmanager
def shown_here() -> Iterator[None]:
    """A refusal ends this part of the screen, and the controls around it stay."""
    try:
        yield
    except ShapleyError as error:
        st.error(plain(str(error)))
