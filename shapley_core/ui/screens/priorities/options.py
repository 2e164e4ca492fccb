"""What the user knows and the data cannot: what can be acted on, and which way is better."""

from typing import Literal

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.ui.session import state
from shapley_core.ui.widgets.spec_inputs import bound

_MEASURES = {"mean": "Mean score", "top_box": "Top box"}
_WIDTH = 420


def performance(result: Result) -> None:
    """A yes/no driver's mean is its top box, so there is nothing to choose where all are such."""
    if all(term.categorical or term.column.kind == "binary" for term in result.roles.drivers):
        return
    st.segmented_control(
        "Performance",
        list(_MEASURES),
        format_func=_MEASURES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("performance", result.spec.performance, lambda p: state.update(performance=p)),
    )


def adjust(result: Result) -> None:
    panel = st.popover("Adjust the advice", icon=":material/tune:", key="adjust", on_change="rerun")
    if not panel.open:
        return
    ends = dict(zip(result.spec.drivers, result.directions.better.tolist(), strict=True))
    labels = result.table["label"][[name for name, end in ends.items() if end]].to_dict()
    with panel, st.container(width=_WIDTH):
        fixed = [name for name in result.spec.not_actionable if name in labels]
        st.multiselect(
            "Not actionable",
            list(labels),
            format_func=labels.__getitem__,
            placeholder="Drivers that cannot be changed",
            help="They keep their share of importance, and get no advice.",
            **bound("not-actionable", fixed, lambda names: state.update(not_actionable=names)),
        )
        lower = [name for name, end in ends.items() if end < 0]

        def turn(names: list[str]) -> None:
            changed: dict[str, Literal["higher", "lower"]] = {
                name: "lower" if name in names else "higher" for name in set(names) ^ set(lower)
            }
            state.update(better=state.spec().better | changed)

        st.multiselect(
            "A lower score is better for",
            list(labels),
            format_func=labels.__getitem__,
            placeholder="No driver",
            help="As for waiting time. Unless you say, it goes by the link with the outcome.",
            **bound("lower-score", lower, turn),
        )
        st.toggle(
            "A lower outcome is better",
            help="As for churn or detractors. It decides which end of each driver is the good one.",
            **bound(
                "lower",
                result.directions.lower_is_better,
                lambda on: state.update(lower_is_better=on),
            ),
        )
        if result.spec.better or result.spec.lower_is_better is not None:
            st.button(
                "Go by the evidence again",
                type="tertiary",
                on_click=lambda: state.update(better={}, lower_is_better=None),
            )
