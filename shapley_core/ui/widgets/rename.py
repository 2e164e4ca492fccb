"""Reword the outcome, the drivers and the segments on the screen where they are seen."""

from functools import partial

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.ui.session import state
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain


def button(result: Result) -> None:
    """Each label counts as soon as it is typed, on every screen and slide."""
    box = st.popover(
        "Rename", type="tertiary", icon=":material/edit:", key="rename", on_change="rerun"
    )
    if not box.open:
        return
    spec, survey = result.spec, result.base.survey
    drivers = list(result.table.sort_values("share", ascending=False).index)
    shown = {term.column.name: term.label for term in result.roles.terms}
    others = [spec.outcome, spec.segments and spec.segments.by]
    with box, st.container(width=520, gap="xsmall"):
        for name in (survey.resolve(name) for name in (*others, *drivers) if isinstance(name, str)):
            st.text_input(
                plain(survey[name].short_label),
                max_chars=250,
                placeholder=shown.get(name, "As it is"),
                **bound(f"label-{name}", spec.labels.get(name, ""), partial(_rename, name)),
            )


def _rename(name: str, label: str) -> None:
    state.set_spec(state.spec().labelled(name, label))
