"""The likely analysis as one button, with the next-best outcomes beside it."""

from typing import Literal

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.suggest import suggestions
from shapley_core.common.words import counted
from shapley_core.errors import ShapleyError
from shapley_core.survey import Survey
from shapley_core.ui import pages
from shapley_core.ui.session import state
from shapley_core.ui.session.waiting import working
from shapley_core.ui.widgets.text import plain

_LONGEST = 110
_LONGEST_OTHER = 56


def offered() -> list[Spec]:
    """Best first. None once the visitor has begun to choose, or where nothing is likely."""
    survey, spec = state.need_survey(), state.spec()
    if spec.outcome or spec.drivers:
        return []
    with working("Looking for the likely analysis"):
        found = state.memo("suggestions", None, lambda: _likely(survey), keep=2)
    return [one for one in found if spec.stack in (None, one.stack)]


def _likely(survey: Survey) -> list[Spec]:
    """A file that cannot be analysed as it stands must still open, so that it can be put right."""
    try:
        return suggestions(survey)
    except ShapleyError:
        return []


def _accept(suggested: Spec) -> None:
    """Add its choices to those already made, such as a filter or a recode."""
    usual = Spec(read=suggested.read)
    changes = {name: value for name, value in suggested if value != getattr(usual, name)}
    try:
        state.set_spec(state.spec().merged(changes))
    except ShapleyError as error:
        state.notify(str(error))


def show(*, or_link: bool = False) -> bool:
    """Returns whether there was a suggestion. `or_link` adds the way to choose by hand."""
    found, survey = offered(), state.need_survey()
    if not found:
        if or_link:
            begun = state.spec().outcome and state.spec().drivers
            label = "See the drivers" if begun else "Choose the outcome and drivers"
            if st.button(label, type="primary", icon=":material/arrow_forward:"):
                st.switch_page(pages.script("drivers"))
        return False
    best, *others = found
    with st.container(key="suggestion", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            _button(best, f"Find what drives “{_outcome(best, survey, _LONGEST)}”", "primary")
            st.caption(plain(_summary(best)), width="content")
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            if others:
                st.caption("Or explain", width="content")
            for other in others:
                _button(other, _outcome(other, survey, _LONGEST_OTHER), "secondary")
            if or_link and st.button(":primary[Choose for myself]", type="tertiary"):
                st.switch_page(pages.script("drivers"))
    return True


def _button(suggested: Spec, label: str, kind: Literal["primary", "secondary"]) -> None:
    if st.button(
        plain(label),
        key=f"suggested-{hash(suggested.outcome)}",
        type=kind,
    ):
        _accept(suggested)
        st.switch_page(pages.script("drivers"))


def _outcome(suggested: Spec, survey: Survey, longest: int) -> str:
    name = suggested.outcome or ""
    wording = suggested.labels.get(name) or survey.prepare(suggested)[name].short_label
    return wording if len(wording) <= longest else f"{wording[: longest - 1].rstrip()}…"


def _summary(suggested: Spec) -> str:
    """ "12 drivers in 3 themes, across 6 brands, weighted"."""
    drivers = counted(len(suggested.drivers), "driver")
    parts = [
        f"{drivers} in {counted(len(suggested.themes), 'theme')}" if suggested.themes else drivers,
        suggested.stack and f"across {counted(len(suggested.stack.brands), 'brand')}",
        suggested.weight and "weighted",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))
