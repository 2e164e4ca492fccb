"""Sliders that move driver scores, and the outcome that goes with them."""

from functools import partial
from itertools import count

import streamlit as st

from shapley_core.analysis.actions.scores import ends
from shapley_core.analysis.result import Result
from shapley_core.analysis.roles import Term
from shapley_core.common.words import tidy
from shapley_core.report.story.actions import what_if
from shapley_core.report.story.actions.priorities import benchmark_name
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_FIRST = 4
"""How many of the top priorities have a slider from the start."""


def panel(result: Result) -> None:
    with analysis.working("Fitting the model"):
        order = list(result.priorities().index)
    left, right = st.columns([2, 3], gap="large")
    with left:
        _sliders(result, order)
        _keep(result)
    with right, shown_here("what-if"):
        if what_if.is_possible(result, result.spec.what_if):
            show(what_if.moved(result))
        elif result.advice.matched:
            show(what_if.matched(result))
        else:
            st.info("Move a slider to see the outcome that goes with that mean score.")
        if what_if.possible_scenarios(result):
            show(what_if.scenarios(result))
        _kept(result)


def _sliders(result: Result, order: list[str]) -> None:
    terms, means = {term.name: term for term in result.roles.drivers}, result.advice.means
    moved = {name: score for name, score in result.spec.what_if.items() if name in means}
    place, others = st.container(), [name for name in terms if name in order[_FIRST:]]
    extra = []
    if others:
        extra = st.multiselect(
            "Move other drivers too",
            others,
            format_func=lambda name: terms[name].label,
            placeholder="Choose drivers",
        )
    with place:
        for name in dict.fromkeys([*order[:_FIRST], *extra, *moved]):
            _slider(terms[name], means[name], moved.get(name))
    with st.container(horizontal=True):
        if result.advice.board.has_rivals and (matched := what_if.matched_first(result)).scores:
            label = plain(f"Match {benchmark_name(result)}")
            st.button(label, on_click=lambda: state.update(what_if=matched.scores))
        if result.spec.what_if:
            st.button("Back to today’s scores", on_click=lambda: state.update(what_if={}))


def _keep(result: Result) -> None:
    """Keeping a what-if clears the sliders for the next."""
    if not result.spec.what_if:
        return
    usual = next(name for n in count(1) if (name := f"Scenario {n}") not in result.spec.scenarios)

    def keep() -> None:
        spec, name = state.spec(), tidy(st.session_state["scenario-name"]) or usual
        state.update(scenarios=spec.scenarios | {name: spec.what_if}, what_if={})

    with (
        st.form("scenario", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        st.text_input("Name this scenario", placeholder=usual, max_chars=60, key="scenario-name")
        st.form_submit_button("Keep", on_click=keep)


def _kept(result: Result) -> None:
    def remove(gone: str) -> None:
        state.update(scenarios={k: v for k, v in state.spec().scenarios.items() if k != gone})

    for place, (name, scores) in enumerate(result.spec.scenarios.items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(plain(name), width="content")
            load = partial(state.update, what_if=scores)
            st.button("Show", type="tertiary", key=f"scenario-show-{place}", on_click=load)
            drop = partial(remove, name)
            st.button("Remove", type="tertiary", key=f"scenario-remove-{place}", on_click=drop)


def _slider(term: Term, today: float, score: float | None) -> None:
    """A yes/no driver is moved in percent."""
    low, high = ends(term)
    times, unit = (100, "%") if (low, high) == (0, 1) else (1, "")
    low, high = float(times * low), float(times * high)
    decimals = 0 if unit else 2 if high - low <= 20 else 1
    start = round(times * today, decimals)

    def change(new: float) -> None:
        others = {name: at for name, at in state.spec().what_if.items() if name != term.name}
        state.update(what_if=others if new == start else others | {term.name: new / times})

    shown = start if score is None else round(times * score, decimals)
    st.slider(
        plain(f"{term.label} (today {start:.{decimals}f}{unit})"),
        low,
        high,
        step=10.0**-decimals,
        format=f"%.{decimals}f{unit * 2}",
        **bound(f"what-if-{term.name}", float(min(max(shown, low), high)), change),
    )
