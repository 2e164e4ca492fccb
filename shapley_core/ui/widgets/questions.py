"""Open questions, each with its answers and a proposal that takes one click."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

import streamlit as st

from shapley_core.common.questions import Option, Question
from shapley_core.common.words import counted
from shapley_core.errors import ShapleyError
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

MOST_UNFOLDED = 3
MOST_FOLDED = 20
_MOST_ANSWERS = 14
_MOST_BUTTONS = 4
_LONGEST = 160
_STYLE = f"<style>{(files(__package__) / 'questions.css').read_text('utf-8')}</style>"


def show(
    questions: Sequence[Question],
    *,
    key: str = "result",
    lead: str = "before the result",
    unfolded: int = MOST_UNFOLDED,
) -> None:
    """Ask. A click changes the Spec, so the question is gone on the next run.

    `key` tells two sets on one screen apart, and `lead` ends the heading "2 questions …".
    """
    st.html(_STYLE)
    with st.container(key=f"open-questions-{key}", gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{counted(len(questions), 'quick question')} {lead}**", width="stretch")
            if len(questions) > 1:
                st.button(
                    "Accept the proposals",
                    key=f"accept-all-{key}",
                    on_click=_answer,
                    args=[question.proposal for question in questions],
                )
        for number, question in enumerate(questions[:unfolded]):
            _card(question, f"{key}-{number}")
        if rest := questions[unfolded:]:
            with st.expander(f"{len(rest):,} more", type="compact"):
                for number, question in enumerate(rest[:MOST_FOLDED], start=unfolded):
                    _card(question, f"{key}-{number}")
                if len(rest) > MOST_FOLDED:
                    st.caption("The rest follow as these are answered.")


def _answer(*options: Option) -> None:
    spec = state.spec()
    try:
        for option in options:
            spec = spec.merged(option.changes)
        state.set_spec(spec)
    except ShapleyError as error:
        st.toast(plain(str(error)), icon=":material/block:")


def _card(question: Question, key: str) -> None:
    # With the question in the key, a second click cannot answer the one that takes its place.
    key = f"{key}-{hash((question.kind, question.columns, question.text))}"
    with st.container(key=f"open-question-{key}", gap="small"):
        st.html(
            f'<div class="open-question"><p class="about">{escape(_about(question.columns))}</p>'
            f'<p class="asked">{escape(question.text)}</p>{_answers(question.answers)}'
            f"<p>{escape(question.reason)}</p></div>"
        )
        options = list(enumerate(question.options))
        with st.container(horizontal=True):
            shown = len(options) if len(options) <= _MOST_BUTTONS else 1
            _buttons(options[:shown], key)
            if options[shown:]:
                with st.popover("Something else"):
                    _buttons(options[shown:], key)


def _buttons(options: Sequence[tuple[int, Option]], key: str) -> None:
    for number, option in options:
        st.button(
            plain(option.label),
            key=f"answer-{key}-{number}",
            type="secondary" if number else "primary",
            on_click=_answer,
            args=(option,),
        )


def _about(columns: Sequence[str]) -> str:
    """The wording of the column or battery: "Satisfaction with (6 items)"."""
    survey = state.survey()
    headings = [survey.headings.get(name) if survey else None for name in columns]
    batteries = {heading and heading.battery for heading in headings}
    if len(columns) > 1 and len(batteries) == 1 and (battery := batteries.pop()):
        return f"{_cut(battery)} ({len(columns):,} items)"
    if not columns:
        return ""
    first = _cut(headings[0].label if headings[0] else columns[0])
    return f"{first} and {len(columns) - 1:,} more" if columns[1:] else first


def _answers(answers: Sequence[tuple[str, int]]) -> str:
    items = [
        f"<li>{escape(_cut(answer))} <b>{count:,}</b></li>"
        for answer, count in answers[:_MOST_ANSWERS]
    ]
    if (more := len(answers) - _MOST_ANSWERS) > 0:
        items.append(f"<li>and {more:,} more</li>")
    return f'<ul aria-label="Answers and their counts">{"".join(items)}</ul>' if items else ""


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
