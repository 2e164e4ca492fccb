"""Where a refusal becomes a message on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shapley_core.common.questions import OpenQuestion
from shapley_core.errors import ShapleyError
from shapley_core.ui.widgets import questions
from shapley_core.ui.widgets.text import plain


@contextmanager
def shown_here(key: str = "result") -> Iterator[None]:
    """A refusal ends this part of the screen, and the controls around it stay.

    An open question is asked in its place. Two parts that may both ask need different keys.
    """
    try:
        yield
    except OpenQuestion as asked:
        questions.show(asked.questions, key=key)
    except ShapleyError as error:
        st.error(plain(str(error)))
