"""How a widget on the Data screen changes the Spec: checked first, so a refusal changes nothing."""

from typing import Any

import streamlit as st

from shapley_core.common.words import quoted
from shapley_core.errors import ShapleyError
from shapley_core.survey import Answer, Preparation, Survey
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data.kept_choices import check, lost, pruned
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

MOST_OPTIONS = 300
"""Distinct answers that a list to choose from can usefully hold."""


def change(**changes: Any) -> bool:
    """Make a change if the survey can take it. Otherwise keep the reason for `show_refusal`."""
    survey = state.need_survey()
    try:
        asked = state.spec().with_(**changes)
        spec = pruned(asked, survey)
        check(spec, survey)
    except ShapleyError as error:
        st.session_state["data-refusal"] = str(error)
        return False
    state.set_spec(spec)
    if gone := lost(asked, spec):
        st.toast(plain(f"Your choices for {quoted(gone, 3)} went with those columns."))
    return True


def show_refusal() -> None:
    """Say why the last change was not made. It always takes one place, so nothing shifts."""
    place = st.empty()
    if refusal := st.session_state.pop("data-refusal", None):
        place.error(plain(refusal), icon=":material/block:")


def unfiltered() -> Survey:
    """The prepared survey with every respondent, so that no answer is overlooked."""
    return state.need_survey().prepare(state.spec().with_(filters={}))


def column_box(label: str, names: list[str], key: str, **options: Any) -> Any:
    """A searchable list of columns, each shown by its own wording and then its name."""
    # Without the user's labels: Streamlit forgets the selection when its title changes.
    survey = state.need_survey().prepare(Preparation(stack=state.spec().stack))

    def title(name: str) -> str:
        wording = survey.headings[name].short_label if name in survey.headings else name
        return name if wording in name else f"{wording} · {name}"

    return st.selectbox(label, names, format_func=title, key=key, **options)


def answer_title(answer: Answer) -> str:
    """An answer's label, with its code where the file has both."""
    value = written(answer.value)
    return answer.label if value in answer.label or not value else f"{answer.label} ({value})"
