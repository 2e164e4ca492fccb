"""The files that the Export screen makes, and the client's template for them."""

from pathlib import Path

import streamlit as st

from shapley_core.report import exports
from shapley_core.report.names import safe_name
from shapley_core.report.story.storyboard import TITLE, Storyboard
from shapley_core.report.template import MAX_BYTES, Template
from shapley_core.ui.screens.data.files import uploaded
from shapley_core.ui.session import state
from shapley_core.ui.session.work import ClientTemplate
from shapley_core.ui.widgets import delivery
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.text import plain


def template() -> Template | None:
    """A refused template changes nothing."""
    label = "The client’s template (.pptx or .potx)"
    if file := uploaded(label, "template-file", max_bytes=MAX_BYTES):
        with shown_here():
            state.set_template(ClientTemplate(file.name, Template.read(file.content)))
            st.rerun()
    if chosen := state.template():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Slides use {plain(chosen.name)}.", width="stretch")
            st.button("Remove", key="no-template", on_click=state.set_template, args=(None,))
    return chosen.design if chosen else None


def buttons(board: Storyboard, design: Template | None) -> None:
    stem = safe_name(board.deck(TITLE).title or f"{Path(state.need_survey().name).stem} drivers")
    delivery.button(
        "Download the deck",
        "Making the deck",
        lambda: exports.deck_file(board, design),
        f"{stem}.pptx",
        type="primary",
        icon=":material/download:",
    )
    if any(story.comparison for story in board.stories):
        delivery.button(
            "Download one deck per segment",
            "Making the decks",
            lambda: exports.segment_decks(board, design),
            f"{stem} by segment.zip",
        )
    delivery.button(
        "Download the workbook",
        "Making the workbook",
        lambda: exports.workbook_file(board),
        f"{stem}.xlsx",
    )
    delivery.button(
        "Save the analysis" if len(state.study().analyses) == 1 else "Save the analyses",
        "Saving",
        lambda: exports.saved_file([story.result for story in board.stories], state.study()),
        f"{stem}.json",
        help="Your choices, with no answers in them. Load it on the Data screen next wave.",
    )
