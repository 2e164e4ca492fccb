"""The choices under the picker: what of the outcome to explain, and the method."""

import streamlit as st

from shapley_core.analysis.actions.priorities import top_box
from shapley_core.analysis.models import MODELS
from shapley_core.ui.session import state
from shapley_core.ui.widgets.spec_inputs import bound

_MODELS = {"auto": "Automatic"} | {name: kind.title for name, kind in MODELS.items()}
_MISSING = {
    "auto": "Automatic",
    "listwise": "Complete rows only",
    "em": "Every answer (EM)",
    "pairwise": "Pairwise",
}
Box = tuple[float | None, float | None]


def outcome_box() -> None:
    """One click turns a rating into promoters, detractors or its top box."""
    spec = state.spec()
    if spec.outcome is None:
        return
    name = spec.outcome
    column = state.need_survey().prepare(spec.recoded(name, at_least=None, at_most=None))[name]
    if column.kind != "scale" or column.scale is None:
        return
    boxes: dict[str, Box] = {"Score": (None, None)}
    if column.scale == (0, 10):
        boxes |= {"Promoters": (9, None), "Detractors": (None, 6), "Top box (8–10)": (8, None)}
    else:
        least = top_box(*column.scale)
        boxes[f"Top box ({least:g} or more)"] = (least, None)
    now = (spec.recode(name).at_least, spec.recode(name).at_most)

    def change(title: str) -> None:
        least, most = boxes[title]
        state.set_spec(
            state.spec()
            .recoded(name, at_least=least, at_most=most)
            .with_(model="auto", lower_is_better=None)
        )

    chosen = next((title for title, box in boxes.items() if box == now), "Your own box")
    boxes[chosen] = now
    st.segmented_control(
        "Explain",
        list(boxes),
        required=True,
        help="Promoters answer 9 or 10, and detractors 0 to 6. A box gets a logistic model.",
        **bound("outcome-box", chosen, change),
    )


def method() -> None:
    spec = state.spec()
    with st.expander("Method", key="method"):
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
