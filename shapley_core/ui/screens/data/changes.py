"""The list of the user's changes to the data, each of which can be removed alone."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import counted
from shapley_core.survey import Recode
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data import preparation_changes, waves
from shapley_core.ui.screens.data.notes import some_columns, some_names
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain

MOST_UNFOLDED = 6


def listed(spec: Spec) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each change in words, with the fields of the Spec that take it back."""
    yield from preparation_changes.listed(spec)
    alike: dict[str, list[str]] = {}
    for name, recode in spec.recodes.items():
        if scoring := _scoring(recode):
            alike.setdefault(scoring, []).append(name)
    for scoring, names in alike.items():
        labels = dict.fromkeys(names, Recode())
        yield f"{some_columns(names)}: {scoring}", {"recodes": _merged(spec, labels)}
    for name, label in spec.labels.items():
        yield f"{name}: labelled “{label}”", {"labels": _without(spec.labels, name)}
    for name, items in spec.averages.items():
        averages = _without(spec.averages, name)
        yield f"{name}: average of {counted(len(items), 'item')}", {"averages": averages}


def _scoring(recode: Recode) -> str:
    missing = (*(recode.missing or ()), *recode.also_missing)
    parts = [
        recode.order and "put in order",
        missing and f"{_answers(missing)} missing",
        recode.missing == () and not (missing or recode.order) and "no answer missing",
        recode.confirmed and "scoring confirmed",
        recode.stretch_to and f"put on a scale of {' to '.join(map(written, recode.stretch_to))}",
        recode.reverse and "reversed",
        recode.at_least is not None and f"top box from {written(recode.at_least)}",
        recode.at_most is not None and f"bottom box to {written(recode.at_most)}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def _answers(answers: tuple[str | float, ...]) -> str:
    return some_names([written(answer) or "not ticked" for answer in answers])


def _merged(spec: Spec, recodes: Mapping[str, Recode]) -> dict[str, Recode]:
    return {name: r for name, r in {**spec.recodes, **recodes}.items() if r != Recode()}


def _without(entries: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {other: value for other, value in entries.items() if other != name}


def _undo(words: str) -> None:
    # Unchecked, so that changes which no longer work can be taken back one at a time.
    fields = dict(listed(state.spec())).get(words, {})
    state.update(**fields)


def show() -> None:
    """The changes, if there are any."""
    undos: dict[str, Callable[[], None]] = {}
    if (source := state.need_source()).earlier:
        undos[f"Added {source.wave_file} as a later wave"] = waves.remove_last
    undos |= {words: partial(_undo, words) for words, _ in listed(state.spec())}
    if not undos:
        return
    st.markdown("**Your changes**")
    height: int | Literal["content"] = 240 if len(undos) > MOST_UNFOLDED else "content"
    with st.container(gap=None, height=height, border=False, key="your-changes"):
        for words, undo in undos.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f":small[{plain(words)}]", width="stretch")
                st.button(
                    ":small[:primary[Remove]]", key=f"undo-{words}", type="tertiary", on_click=undo
                )
