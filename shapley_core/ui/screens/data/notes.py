"""What was done to the file and its answers, summed up."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from shapley_core.common.words import counted
from shapley_core.survey import Column, Survey
from shapley_core.ui.screens.data import scoring
from shapley_core.ui.screens.data.distribution import remarks
from shapley_core.ui.screens.data.files import files
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

MOST_SHOWN = 5
MOST_FOLDED = 100
LONG_NAME = 24
_COUNTED = re.compile(r"(\d[\d,]*) answers? (.*)", re.DOTALL)


def some_names(names: Sequence[str]) -> str:
    """A few columns by name, and how many more there are."""
    if len(names) <= 2:
        return " and ".join(names)
    return f"{names[0]} and {len(names) - 1:,} more"


def some_columns(names: Sequence[str]) -> str:
    """As `some_names`, but only their number where the names are whole questions."""
    wordy = len(names) > 1 and len(names[0]) > LONG_NAME
    return counted(len(names), "column") if wordy else some_names(names)


def summary(columns: Iterable[Column]) -> list[str]:
    """The columns' notes, with those that say the same of several columns made one.

    The notes that cover the most columns come first.
    """
    same: dict[tuple[str, bool], list[tuple[str, int]]] = {}
    for column in columns:
        for said in remarks(column):
            found = _COUNTED.fullmatch(said)
            answers, said = (int(found[1].replace(",", "")), found[2]) if found else (0, said)
            same.setdefault((said, bool(found)), []).append((column.name, answers))
    lines = []
    for (said, counts), of in sorted(same.items(), key=lambda item: -len(item[1])):
        total = f"{counted(sum(answers for _, answers in of), 'answer')} " if counts else ""
        lines.append(f"{some_columns(list(dict.fromkeys(name for name, _ in of)))}: {total}{said}")
    return lines


def show(survey: Survey) -> None:
    """The notes on the file and on its columns. Past the first few they are folded away."""
    lines = state.memo("data-notes", survey, lambda: summary(survey[n] for n in survey.names))
    lines = [*files().carried_over, *survey.notes, *lines]
    st.markdown("**What was done**")
    if not lines:
        st.caption("Nothing needed changing: the answers are used as the file has them.")
        return
    shown = MOST_SHOWN if len(lines) > MOST_SHOWN + 1 else len(lines)
    _bullets(lines[:shown])
    if rest := lines[shown:]:
        with st.expander(f"{len(rest):,} more", type="compact"):
            _bullets(rest[:MOST_FOLDED])
            if len(rest) > MOST_FOLDED:
                st.caption("The Columns tab has the rest.")


def _bullets(lines: Sequence[str]) -> None:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    st.html(f'<ul class="notes">{items}</ul>')


def ask_for_order(survey: Survey) -> None:
    """Point to a battery that looks like a scale but whose order is not known."""
    unordered = [
        names
        for names in survey.batteries.values()
        if all(survey[name].kind == "category" for name in names)
    ]
    if not unordered:
        return
    first = survey[unordered[0][0]]
    with st.container(border=True):
        st.markdown("**Answers with no known order**")
        st.caption(
            f"The {len(unordered[0])} items of “{plain(first.battery or '')}” count as "
            "categories. If they are a scale, put the answers in order once for all of them."
        )
        st.button("Put in order", on_click=scoring.go_to, args=(first.name,))
