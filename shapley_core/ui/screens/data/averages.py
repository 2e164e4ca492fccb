"""Average several items into a new column."""

from dataclasses import dataclass

import streamlit as st

from shapley_core.analysis.questions import open_questions
from shapley_core.ui.screens.data.edits import change
from shapley_core.ui.screens.drivers import roles
from shapley_core.ui.session import state
from shapley_core.ui.widgets import questions
from shapley_core.ui.widgets.picker import Choice, Zone, picker
from shapley_core.ui.widgets.picker.choice import Place, edited

ITEMS = Zone("items", "Items to average", "Drag in two or more items", many=True)


@dataclass
class Draft:
    items: tuple[str, ...] = ()


def show() -> None:
    survey, spec = state.prepared(), state.spec()
    draft = state.draft(Draft)
    if doubts := open_questions(state.need_survey(), spec, spec.averages):
        questions.show(doubts, key="averages", lead="on your averages")
    st.caption("A new column with each respondent's mean, such as an engagement index.")
    items = picker(
        survey,
        [ITEMS],
        Choice({"items": tuple(name for name in draft.items if name in survey.names)}),
        key="average",
        wanted=("scale", "number", "binary"),
        on_change=lambda choice: setattr(draft, "items", choice.columns["items"]),
    ).columns["items"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stem, *others = {survey[item].battery for item in items} or {None}
        usual = f"{stem} (average)" if stem and not others else "Average"
        name = st.text_input("Name of the new column", placeholder=usual, key="average-name")
        name = name.strip() or usual
        as_outcome = st.checkbox("Use it as the outcome", value=True)
        asked = st.button("Add the average", type="primary", disabled=len(items) < 2)
    if not asked:
        return
    if name in survey.names:
        st.error("There is already a column of that name. Choose another.")
    elif not spec.averages.keys().isdisjoint(items):
        st.error("An average cannot be an item of another. Drag in its own items instead.")
    else:
        if change(averages=spec.averages | {name: items}):
            draft.items = ()
            if as_outcome:
                _make_outcome(name, items)
        st.rerun()


def _make_outcome(name: str, items: tuple[str, ...]) -> None:
    """The items are the outcome now, so they give up any other role."""
    moves = [Place(name, "outcome", None, False), *(Place(i, None, None, False) for i in items)]
    choice = edited(roles.as_choice(state.spec()), moves, roles.ZONES, state.prepared().names)
    state.set_spec(roles.with_choice(state.spec(), choice))
