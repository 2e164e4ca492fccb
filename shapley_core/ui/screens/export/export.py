"""The Export screen's parts: slides, labels, template and downloads."""

from pathlib import Path
from typing import Any

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Headline
from shapley_core.errors import ShapleyError
from shapley_core.report import exports
from shapley_core.report.names import safe_name
from shapley_core.report.story.catalogue import Story
from shapley_core.report.template import MAX_BYTES, Template
from shapley_core.ui.screens.data.files import uploaded
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import delivery
from shapley_core.ui.widgets.spec_inputs import bound, folded
from shapley_core.ui.widgets.text import plain


def _deck(**changes: Any) -> None:
    state.update(deck=state.spec().deck.with_(**changes))


def slides(story: Story) -> None:
    """A tick for every exhibit, and the headline of each one that is in."""
    for key, offer in story.offers.items():
        tick, headline = st.columns([1, 3], vertical_alignment="center")

        def choose(on: bool, key: str = key) -> None:
            _deck(exhibits=state.spec().deck.exhibits | {key: on})

        tick.checkbox(offer.name, **bound(f"slide-{key}", key in story.chosen, choose))
        if key in story.chosen:
            with headline, analysis.working(f"Preparing “{offer.name}”"):
                _headline(story, key, offer.name)


def _headline(story: Story, key: str, name: str) -> None:
    automatic = story.automatic(key).headline

    def reword(text: str) -> None:
        text, headlines = text.strip(), dict(state.spec().deck.headlines)
        if key == "title":
            return _deck(title=text or None)
        headlines.pop(key, None)
        if text and text != automatic:
            headlines[key] = Headline(text=text, rewords=automatic)
        return _deck(headlines=headlines)

    st.text_input(
        f"Headline of {name}",
        max_chars=250,
        label_visibility="collapsed",
        **bound(f"headline-{key}", story.exhibit(key).headline, reword),
    )
    if story.is_outdated(key):
        own = story.spec.deck.headlines[key].text
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(f"The finding has changed since you wrote “{own}”."), width="stretch")
            st.button("Keep mine", key=f"keep-{key}", on_click=reword, args=(own,))


def labels(result: Result) -> None:
    """Short labels for the slides. They apply on every screen."""
    section = folded("Shorten labels", "labels")
    if not section.open:
        return
    roles, spec = result.roles, state.spec()
    original = state.need_survey().prepare(spec)
    with section, st.form("short-labels", border=False):
        typed = {
            name: st.text_input(
                plain(original[name].short_label),
                spec.labels.get(name, ""),
                max_chars=250,
                placeholder="As it is",
                key=f"label-{name}",
            )
            for name in (term.column.name for term in (roles.outcome, *roles.drivers))
        }
        if st.form_submit_button("Use these labels", type="primary"):
            for name, label in typed.items():
                spec = spec.labelled(name, label)
            state.set_spec(spec)
            st.rerun()


def template() -> Template | None:
    """The client's template, which outlasts a change of survey. A refused one changes nothing."""
    if file := uploaded(
        "The client’s template (.pptx or .potx)", "template-file", max_bytes=MAX_BYTES
    ):
        try:
            st.session_state["template"] = (file.name, Template.read(file.content))
        except ShapleyError as error:
            st.session_state["template-refusal"] = str(error)
        st.rerun()
    if refusal := st.session_state.pop("template-refusal", None):
        st.error(plain(refusal))
    if "template" not in st.session_state:
        return None
    name, found = st.session_state["template"]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Slides use {plain(name)}.", width="stretch")
        st.button("Remove", key="no-template", on_click=lambda: st.session_state.pop("template"))
    return found if isinstance(found, Template) else None


def downloads(story: Story, design: Template | None) -> None:
    stem = safe_name(story.spec.deck.title or f"{Path(story.result.base.source.name).stem} drivers")
    delivery.button(
        "Download the deck",
        "Making the deck",
        lambda: exports.deck_file(story, design),
        f"{stem}.pptx",
        type="primary",
        icon=":material/download:",
    )
    if story.comparison:
        delivery.button(
            "Download one deck per segment",
            "Making the decks",
            lambda: exports.segment_decks(story, design),
            f"{stem} by segment.zip",
        )
    delivery.button(
        "Download the workbook",
        "Making the workbook",
        lambda: exports.workbook_file(story),
        f"{stem}.xlsx",
    )
    delivery.button(
        "Save the analysis",
        "Saving",
        lambda: exports.saved_file(story),
        f"{stem}.json",
        help="Your choices, with no answers in them. Load it on the Data screen next wave.",
    )
