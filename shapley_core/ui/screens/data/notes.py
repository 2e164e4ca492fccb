"""What was done to the file and its answers, summed up."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import counted
from shapley_core.survey import Column, Survey
from shapley_core.ui.session import state

MOST_SHOWN = 4
MOST_FOLDED = 100
LONG_NAME = 24


def some_names(names: Sequence[str]) -> str:
    """A few columns by name, and how many more there are."""
    if len(names) <= 2:
        return " and ".join(names)
    return f"{names[0]} and {len(names) - 1:,} more"


def some_columns(names: Sequence[str]) -> str:
    """As `some_names`, but only their number where the names are whole questions."""
    wordy = len(names) > 1 and len(names[0]) > LONG_NAME
    return counted(len(names), "column") if wordy else some_names(names)


def gathered(columns: Iterable[Column]) -> list[Note]:
    """The columns' notes, those of one kind and the same facts as one. The widest come first."""
    same: dict[object, list[Note]] = {}
    for note in (note for column in columns for note in column.log):
        same.setdefault((note.kind, repr(note.facts)), []).append(note)
    return [
        replace(
            notes[0],
            columns=tuple(dict.fromkeys(name for note in notes for name in note.columns)),
            count=sum(note.count for note in notes),
        )
        for notes in sorted(same.values(), key=len, reverse=True)
    ]


def of_columns(columns: Sequence[Column], but: Collection[NoteKind] = ()) -> list[str]:
    """A line for each thing that was done to a question or a battery, but for these kinds."""
    lines = []
    for note in (note for note in gathered(columns) if note.kind not in but):
        said, items = str(note), len(note.columns)
        some = f" ({counted(items, 'item')})" if items < len(columns) and not note.count else ""
        lines.append(said[:1].upper() + said[1:] + some)
    return lines


def summary(columns: Iterable[Column]) -> list[str]:
    """As `of_columns`, for a whole survey: each line names its columns."""
    return [f"{some_columns(note.columns)}: {note}" for note in gathered(columns)]


def show(survey: Survey) -> None:
    """The notes on the file. Those on its answers, which each question shows too, are folded."""
    on_file = [*state.need_source().notes, *survey.notes]
    # What the user changed is listed as theirs.
    untouched = (survey[name] for name in survey.names if name not in state.spec().recodes)
    on_answers = state.memo("data-notes", survey, lambda: summary(untouched))
    st.markdown("**What was done**")
    if not on_file and not on_answers:
        st.caption("Nothing needed changing.")
        return
    lines = [*on_file, *on_answers]
    shown = min(len(on_file) or 1, MOST_SHOWN)
    _bullets(lines[:shown])
    if rest := lines[shown:]:
        with st.expander(f"{len(rest):,} more", type="compact"):
            _bullets(rest[:MOST_FOLDED])
            if len(rest) > MOST_FOLDED:
                st.caption("The rest are shown with their questions.")


def _bullets(lines: Sequence[str]) -> None:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    st.html(f'<ul class="notes">{items}</ul>')
