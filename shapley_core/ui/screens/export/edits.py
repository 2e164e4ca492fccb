"""The user's changes to the deck, each of which goes into the analysis that the slide is from."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from shapley_core.analysis.spec import Deck, Spec
from shapley_core.common.questions import OpenQuestion
from shapley_core.errors import ShapleyError
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import TITLE, Item, Storyboard
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.text import plain


@dataclass(frozen=True)
class DeckEditor:
    board: Storyboard
    places: Sequence[int]
    """Each story's place in the study, which may also hold unfinished analyses."""

    def _set(self, item: Item, field: str, value: object) -> None:
        """None takes the item's entry out."""
        place = self.places[item.analysis]
        study = state.study()
        entries = {**getattr(study.analyses[place].deck, field), item.key: value}
        kept = {key: entry for key, entry in entries.items() if entry is not None}
        state.set_study(study.with_deck(place, **{field: kept}))

    def choose(self, item: Item, wanted: bool) -> None:
        self._set(item, "exhibits", wanted)
        self._set(item, "positions", None)

    def reword(self, item: Item, text: str) -> None:
        own = self.board.claim(item).reworded(text)
        if item == TITLE:
            state.set_study(state.study().with_deck(self.places[0], title=own and own.text))
        else:
            self._set(item, "headlines", own)

    def move(self, items: Sequence[Item], item: Item, position: int) -> None:
        order = [other for other in items if other != item]
        order.insert(position, item)
        for place, one in enumerate(order):
            self._set(one, "positions", place)


def deck_editor() -> DeckEditor:
    """For every finished analysis of the study. One that is refused says why, and is left out."""
    study, stories = state.study(), {}
    for place, spec in enumerate(study.analyses):
        if not analysis.is_complete(spec):
            continue
        try:
            stories[place] = _story(spec, keep=len(study.analyses) + 1)
        except ShapleyError as error:
            if place == study.active:
                raise
            why = error.told() if isinstance(error, OpenQuestion) else error
            st.warning(plain(f"“{study.names[place]}” is not in the deck. {why}"))
    decks = [study.analyses[place].deck for place in stories]
    return DeckEditor(Storyboard(list(stories.values()), decks), list(stories))


def _story(spec: Spec, keep: int) -> Story:
    """Editing the deck changes no exhibit, so those already made are kept."""
    result = analysis.result_of(spec.with_(deck=Deck()))
    story = state.memo("story", result.spec, lambda: Story(result), keep=keep)
    with shown_here("export-comparison"):
        story.comparison  # noqa: B018
        return story
    return Story(result, compares=False)
