"""How a widget on the Data screen changes the Spec: checked first, so a refusal changes nothing."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapley_core.analysis.study.settle import settled
from shapley_core.errors import ShapleyError
from shapley_core.survey import Answer, Preparation, Survey
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data.kept_choices import check
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

MOST_OPTIONS = 300
"""Distinct answers that a list to choose from can usefully hold."""


@dataclass
class Refusal:
    """Why the last change was not made, until that has been shown."""

    reason: str = ""


def change(**changes: Any) -> bool:
    """Make a change if the survey can take it. Otherwise keep the reason for `show_refusal`."""
    survey = state.need_survey()
    try:
        asked = state.spec().with_(**changes)
        check(settled(state.spec(), asked, survey)[0], survey)
    except ShapleyError as error:
        state.draft(Refusal).reason = str(error)
        return False
    state.set_spec(asked)
    return True


def show_refusal(place: DeltaGenerator | None = None) -> None:
    """Say why the last change was not made. It always takes one place, so nothing shifts."""
    place = place or st.empty()
    if reason := state.draft(Refusal).reason:
        place.error(plain(reason), icon=":material/block:")
    state.drop_draft(Refusal)


def as_stacked() -> Survey:
    """The survey without recodes, labels and filters."""
    return state.need_survey().prepare(Preparation(stack=state.spec().stack))


def unfiltered() -> Survey:
    """The prepared survey with every respondent, so that no answer is overlooked."""
    return state.need_survey().prepare(state.spec().with_(filters={}))


def column_box(label: str, names: list[str], key: str, **options: Any) -> Any:
    """A searchable list of columns, each shown by its own wording and then its name."""
    # Without the user's labels: Streamlit forgets the selection when its title changes.
    survey = as_stacked()

    def title(name: str) -> str:
        wording = survey.headings[name].short_label if name in survey.headings else name
        return name if wording in name else f"{wording} · {name}"

    return st.selectbox(label, names, format_func=title, key=key, **options)


def answer_title(answer: Answer) -> str:
    """An answer's label, with its code where the file has both."""
    value = written(answer.value)
    return answer.label if value in answer.label or not value else f"{answer.label} ({value})"
