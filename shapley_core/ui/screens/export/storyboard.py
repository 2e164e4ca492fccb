"""The deck slide by slide, each with its headline and the buttons that move or remove it."""

from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from shapley_core.report.preview import previews
from shapley_core.report.story.storyboard import SUMMARY, Item
from shapley_core.report.template import Template
from shapley_core.ui.screens.export.edits import DeckEditor
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_LONGEST = 400
_KEPT_PREVIEWS = 60


def show(editor: DeckEditor, template: Template | None) -> None:
    number = 1
    for item in editor.board.slides:
        with st.container(border=True, key=f"slide-{_name(item)}"):
            picture, words = st.columns([3, 2], gap="medium")
            with picture, shown_here():
                first, number = number, number + _preview(editor, item, template)
            with words, shown_here():
                pages = "–".join(dict.fromkeys(map(str, (first, number - 1))))
                _controls(editor, item, f"{pages}. {editor.board.name(item)}", editor.board.slides)
            if item == SUMMARY:
                _summary_lines(editor)


def _name(item: Item) -> str:
    return f"{item.analysis}-{item.key.replace(':', '-')}"


def _preview(editor: DeckEditor, item: Item, template: Template | None) -> int:
    """Returns how many slides the exhibit takes."""
    with analysis.working(f"Preparing “{editor.board.name(item)}”"):
        exhibit = editor.board.exhibit(item)
    draw = partial(previews, exhibit, template)
    pages = state.memo("previews", (exhibit, id(template)), draw, keep=_KEPT_PREVIEWS)
    st.html(
        "".join(
            f'<img class="slide-preview" alt="{escape(exhibit.headline)}" '
            'style="width: 100%; display: block; margin-bottom: 4px; border: 1px solid #8884" '
            f'src="data:image/svg+xml;base64,{b64encode(page.encode()).decode()}">'
            for page in pages
        )
    )
    return len(pages)


def _controls(editor: DeckEditor, item: Item, title: str, among: Sequence[Item]) -> None:
    place, name, board = among.index(item), _name(item), editor.board
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"**{plain(title)}**", width="stretch")
        for label, step in (("Up", -1), ("Down", 1)):
            st.button(
                label,
                key=f"{label}-{name}",
                type="tertiary",
                icon=f":material/arrow_{label.lower()}ward:",
                disabled=not 0 <= place + step < len(among),
                on_click=editor.move,
                args=(among, item, place + step),
            )
        st.button(
            "Remove",
            key=f"remove-{name}",
            type="tertiary",
            icon=":material/close:",
            on_click=editor.choose,
            args=(item, False),
        )
    st.text_area(
        plain(f"Wording of {title}"),
        max_chars=_LONGEST,
        height="content",
        label_visibility="collapsed",
        **bound(f"headline-{name}", board.text(item), partial(editor.reword, item)),
    )
    if board.is_outdated(item) and (own := board.own(item)):
        st.caption(plain(f"The finding has changed since you wrote “{own.text}”."))
        st.button("Keep mine", key=f"keep-{name}", on_click=editor.reword, args=(item, own.text))


def _summary_lines(editor: DeckEditor) -> None:
    board = editor.board
    with st.expander("Reword, reorder or remove the summary’s lines"):
        for line in board.lines:
            _controls(editor, line, board.lead(line), board.lines)
        for line in board.offered_lines:
            if line not in board.lines:
                label = plain(f"Bring back “{board.lead(line)}”")
                st.button(
                    label, key=f"add-{_name(line)}", on_click=editor.choose, args=(line, True)
                )


def more(editor: DeckEditor) -> None:
    board = editor.board
    unused = [item for item in board.offered if item not in board.slides]
    st.selectbox(
        "Add a slide",
        unused,
        format_func=board.name,
        placeholder=f"{len(unused)} more to choose from",
        **bound("add-slide", None, lambda item: item and editor.choose(Item(*item), True)),
    )
