"""Reword the outcome, the drivers and the segments on the screen where they are seen."""

from functools import partial

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.short_labels import short_labels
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
    proposed = short_labels(survey, spec.drivers)
    others = [spec.outcome, spec.segments and spec.segments.by]
    with box, st.container(width=520, gap="xsmall"):
        if new := {name: text for name, text in proposed.items() if name not in spec.labels}:
            example = plain(f"For example, “{next(iter(new.values()))}”.")
            st.button("Use shorter labels", help=example, on_click=_use, args=(new,))
        for name in (survey.resolve(name) for name in (*others, *drivers) if isinstance(name, str)):
            st.text_input(
                plain(survey[name].short_label),
                max_chars=250,
                placeholder="As it is",
                **bound(f"label-{name}", spec.labels.get(name, ""), partial(_rename, name)),
            )


def _rename(name: str, label: str) -> None:
    state.set_spec(state.spec().labelled(name, label))


def _use(labels: dict[str, str]) -> None:
    state.update(labels=state.spec().labels | labels)
