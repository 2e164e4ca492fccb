"""Put an exhibit in the deck, or take it out, from the screen where it appears."""

import streamlit as st

from shapley_core.report.exhibit import Exhibit
from shapley_core.report.story.catalogue import Story
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.spec_inputs import bound


def toggle(exhibit: Exhibit, key: str = "") -> None:
    """Draws nothing for an exhibit that is not of the visitor's analysis."""
    result = analysis.current()
    if result is None:
        return
    if analysis.has_intervals(result):
        result = analysis.with_intervals(result)
    if offer := Story(result).offer(exhibit.key):

        def choose(wanted: bool) -> None:
            study = state.study()
            exhibits = study.spec.deck.exhibits | {offer.key: wanted}
            state.set_study(study.with_deck(study.active, exhibits=exhibits))

        name = f"in-deck-{key or exhibit.key}"
        st.toggle("In the deck", **bound(name, offer.is_in(result.spec.deck), choose))
