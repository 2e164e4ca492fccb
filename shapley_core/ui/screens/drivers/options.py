"""The choices under the picker: what of the outcome to explain, and the method."""

from typing import Any

import streamlit as st

from shapley_core.analysis.actions.scores import top_box
from shapley_core.analysis.level import DETRACTOR, PROMOTER
from shapley_core.analysis.models import MODELS
from shapley_core.analysis.result import Result
from shapley_core.analysis.spec.modelling import Cut
from shapley_core.survey import Column
from shapley_core.ui.session import state
from shapley_core.ui.widgets.spec_inputs import bound

_MODELS = {"auto": "Automatic"} | {name: kind.title for name, kind in MODELS.items()}
_MISSING = {
    "auto": "Automatic",
    "listwise": "Complete rows only",
    "em": "Every answer (EM)",
    "pairwise": "Pairwise",
}
_LEVELS = {"auto": "Automatic", "nps": "NPS", "mean": "Mean", "top_box": "Top box"}


def _rated_outcome() -> Column | None:
    """The outcome before its cut, if it is a rating."""
    survey, name = state.prepared(), state.spec().outcome
    column = survey[name] if name and name in survey else None
    return column if column and column.kind == "scale" and column.scale else None


def outcome_cut() -> None:
    """One click turns a rating into promoters, detractors or its top box."""
    column, now = _rated_outcome(), state.spec().cut
    if column is None and now is None:
        return
    cuts: dict[str, Cut | None] = {"Score": None}
    if column and column.scale == (0, 10):
        cuts |= {
            "Promoters": Cut(at_least=PROMOTER),
            "Detractors": Cut(at_most=DETRACTOR),
            "Top box (8–10)": Cut(at_least=8),
        }
    elif column and column.scale:
        least = top_box(*column.scale)
        cuts[f"Top box ({least:g} or more)"] = Cut(at_least=least)
    chosen = next((title for title, cut in cuts.items() if cut == now), "Your own box")
    cuts[chosen] = now

    def change(title: str) -> None:
        state.update(cut=cuts[title], model="auto", lower_is_better=None)

    st.segmented_control(
        "Explain",
        list(cuts),
        required=True,
        wrap=True,
        help="Promoters answer 9 or 10, and detractors 0 to 6. A box gets a logistic model.",
        **bound("outcome-box", chosen, change),
    )


def _level() -> None:
    column, spec = _rated_outcome(), state.spec()
    if spec.cut or (column is None and spec.level == "auto"):
        return
    out_of_ten = column and column.scale and column.scale[1] == 10
    st.selectbox(
        "Show the outcome’s level as",
        [kind for kind in _LEVELS if kind != "nps" or out_of_ten or kind == spec.level],
        format_func=_LEVELS.__getitem__,
        help="Automatic is NPS for a 0–10 recommendation question, and otherwise the mean.",
        **bound("level", spec.level, lambda kind: state.update(level=kind)),
    )


def routed(result: Result) -> None:
    """Overrule the evidence on which drivers were put to only some people."""
    drivers = result.roles.drivers
    now = [term.name for term in drivers if term.route]
    with_blanks = [term.name for term in drivers if term.route or not term.answered().all()]
    if not with_blanks:
        return

    def change(chosen: list[str]) -> None:
        turned = {name: name in chosen for name in set(chosen) ^ set(now)}
        state.update(routed=state.spec().routed | turned)

    st.multiselect(
        "Drivers that only some were asked",
        with_blanks,
        format_func={term.name: term.label for term in drivers}.__getitem__,
        placeholder="None",
        help="Such a driver, as with a rating of support by those who called it, affects only "
        "those who were asked. Its blanks are never filled in.",
        **bound("routed", now, change),
    )


def method() -> Any:
    """Returns the panel, for the choices that need a result."""
    spec = state.spec()
    panel = st.expander("Method", key="method")
    with panel:
        left, right = st.columns(2)
        left.selectbox(
            "Model",
            list(_MODELS),
            format_func=_MODELS.__getitem__,
            help="Automatic is logistic for an outcome with two values, and otherwise linear.",
            **bound("model", spec.model, lambda model: state.update(model=model)),
        )
        right.selectbox(
            "Missing answers",
            list(_MISSING),
            format_func=_MISSING.__getitem__,
            help="Automatic keeps to complete rows while they are at least 70% of those who "
            "answered the outcome. Below that it estimates from every answer given.",
            **bound("missing", spec.missing, lambda missing: state.update(missing=missing)),
        )
        _level()
        st.toggle(
            "Intervals and tests",
            **bound("intervals", spec.resamples > 0, lambda on: state.update(resamples=1000 * on)),
        )
        st.toggle(
            "Leave out straight-liners",
            help="People who gave the same answer to every rating, where there are five or more.",
            **bound(
                "straight-liners",
                spec.drop_straightliners,
                lambda on: state.update(drop_straightliners=on),
            ),
        )
        if spec.weight:
            st.number_input(
                "Cap weights at this many times their mean",
                min_value=1.5,
                step=0.5,
                value=None,
                placeholder="No cap",
                **bound("max-weight", spec.max_weight, lambda cap: state.update(max_weight=cap)),
            )
    return panel
