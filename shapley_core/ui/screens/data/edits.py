"""How a widget on the Data screen changes the Spec: checked first, so a refusal changes nothing."""

import re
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


def answer_title(answer: Answer) -> str:
    """An answer's label, with its code where the file has both."""
    value = written(answer.value)
    shows_it = not value or re.search(rf"(?<!\d){re.escape(value)}(?!\d)", answer.label)
    return answer.label if shows_it else f"{answer.label} ({value})"
