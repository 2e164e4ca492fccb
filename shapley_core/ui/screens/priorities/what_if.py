"""Sliders that move driver scores, and the outcome that goes with them."""

import streamlit as st

from shapley_core.analysis.actions.priorities import ends
from shapley_core.analysis.result import Result
from shapley_core.analysis.roles import Term
from shapley_core.report.story.actions import advice
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_FIRST = 4
"""How many of the top priorities have a slider from the start."""


def panel(result: Result) -> None:
    with analysis.working("Fitting the model"):
        means = result.predictor.means
    terms = {term.name: term for term in result.roles.drivers}
    moved = {name: score for name, score in state.spec().what_if.items() if name in means}
    order = list(result.priorities(state.spec().performance).index)
    left, right = st.columns([2, 3], gap="large")
    with left:
        place = st.container()
        extra = st.multiselect(
            "Move other drivers too",
            order[_FIRST:],
            format_func=lambda name: terms[name].label,
            placeholder="Choose drivers",
            disabled=len(order) <= _FIRST,
        )
        with place:
            for name in dict.fromkeys([*order[:_FIRST], *extra, *moved]):
                _slider(terms[name], means[name], moved.get(name))
        if state.spec().what_if:
            st.button("Back to today’s scores", on_click=lambda: state.update(what_if={}))
    with right:
        if moved:
            show(advice.what_if(result, result.what_if(moved)))
        else:
            st.info("Move a slider to see the outcome that goes with that mean score.")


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
