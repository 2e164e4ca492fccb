"""One column's answers, and the controls that change how it or its battery is scored."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from shapley_core.common.words import folded
from shapley_core.survey import Answer, Column, Recode, Survey
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data import distribution
from shapley_core.ui.screens.data.edits import (
    MOST_OPTIONS,
    answer_title,
    change,
    column_box,
    unfiltered,
)
from shapley_core.ui.session import state
from shapley_core.ui.widgets.picker import ANSWERS, KIND_NAMES
from shapley_core.ui.widgets.spec_inputs import bound, showing
from shapley_core.ui.widgets.text import plain

TAB = "Scoring"
_SCORED = ("scale", "number", "binary")


def go_to(name: str) -> None:
    """Open this tab at a column. For use as a callback."""
    st.session_state["data-tab"], st.session_state["scoring-column"] = TAB, name


def show() -> None:
    survey, everyone = state.prepared(), unfiltered()
    if st.session_state.get("scoring-column") not in survey.names:
        kinds = (name for name in survey.names if survey[name].kind == "scale")
        st.session_state["scoring-column"] = next(kinds, survey.names[0])
    name = column_box("Column", list(survey.names), "scoring-column")
    column = everyone[name]
    left, right = st.columns([5, 4], gap="medium")
    with left:
        wording = (
            "" if column.label in (column.name, column.short_label) else f" · {plain(column.label)}"
        )
        st.caption(KIND_NAMES[column.kind] + wording)
        # A top box is shown beside the scores that it was cut from.
        unboxed = state.spec().recoded(name, at_least=None, at_most=None)
        boxed = survey[name] if unboxed.recode(name) != state.spec().recode(name) else None
        distribution.show(state.need_survey().prepare(unboxed)[name], boxed)
        remarks = distribution.remarks(survey[name])
        st.caption(" ".join(plain(f"{r[:1].upper()}{r[1:].rstrip('.')}.") for r in remarks))
    with right:
        _controls(column, _scope(everyone, column))


def _scope(survey: Survey, column: Column) -> list[Column]:
    """The columns that a change applies to."""
    battery = survey.batteries.get(column.battery or "", ())
    whole = len(battery) > 1 and st.toggle(
        f"Change all {len(battery)} items of this battery",
        value=column.kind == "category",
        key=f"scoring-battery-{column.battery}",
    )
    others = [survey[name] for name in battery if whole and name != column.name]
    return [column, *(other for other in others if other.kind != "empty")]


def _recode(columns: Sequence[Column], fields: Callable[[Column, Recode], dict[str, Any]]) -> None:
    spec = state.spec()
    for column in columns:
        spec = spec.recoded(column.name, **fields(column, spec.recode(column.name)))
    change(recodes=spec.recodes)


def _controls(column: Column, columns: list[Column]) -> None:
    recode = state.spec().recode(column.name)

    def setting(field: str, targets: list[Column]) -> dict[str, Any]:
        """The key and callback that tie a widget to one field of the Recode."""
        key = showing(f"scoring-{field}", getattr(recode, field))

        def changed() -> None:
            value = st.session_state[key]
            value = (value.strip() or None) if isinstance(value, str) else value
            _recode(targets, lambda *_: {field: value})

        return {"key": key, "on_change": changed}

    answers = _answers(columns)
    if column.kind == "category" and len(answers) <= MOST_OPTIONS:
        _order(columns, answers, [])
    if column.kind in ANSWERS:
        _missing(columns, answers)
    if column.kind in _SCORED:
        st.toggle("Reverse the scale", **setting("reverse", columns))
        with st.container(horizontal=True):
            for field, label, example in (
                ("at_least", "Top box, from score", "or more"),
                ("at_most", "Bottom box, to score", "or less"),
            ):
                st.number_input(
                    label,
                    value=None,
                    step=1.0,
                    format="%g",
                    placeholder="Off",
                    help=f"Counts as 1 for this score {example}, and 0 otherwise.",
                    **setting(field, columns),
                )
    st.text_input(
        "Label on charts",
        placeholder=column.short_label,
        **bound(
            "scoring-label",
            state.spec().labels.get(column.name, ""),
            lambda text: state.set_spec(state.spec().labelled(column.name, text)),
        ),
    )
    if column.kind in ("scale", "binary") and len(answers) <= MOST_OPTIONS:
        with st.expander("Change the order"):
            boxed = recode.at_least is not None or recode.at_most is not None
            now = [title for title, answer in answers.items() if not answer.missing]
            _order(columns, answers, [] if recode.reverse or boxed else now)


def _identity(value: str | float) -> str | float:
    return folded(value) if isinstance(value, str) else value


def _answers(columns: Sequence[Column]) -> dict[str, Answer]:
    """The answers that any of the columns has, by title. The first column's come first."""
    distinct: dict[str | float, Answer] = {}
    for column in columns:
        for answer in column.answers():
            distinct.setdefault(_identity(answer.value), answer)
    return {answer_title(answer): answer for answer in distinct.values()}


def _missing(columns: list[Column], answers: dict[str, Answer]) -> None:
    before = [title for title, answer in answers.items() if answer.missing]
    # Of very many numbers, a code for "don't know" is among the lowest or the highest.
    titles, half = [title for title in answers if answers[title].value != ""], MOST_OPTIONS // 2
    options = list(dict.fromkeys([*titles[:half], *titles[-half:], *before]))

    def changed() -> None:
        after = st.session_state["scoring-missing"]
        added = {_identity(answers[t].value): answers[t].value for t in after if t not in before}
        freed = {_identity(answers[title].value) for title in before if title not in after}

        def fields(column: Column, old: Recode) -> dict[str, Any]:
            own = {_identity(a.value): a.value for a in column.answers() if a.missing}
            return {
                "missing": tuple(v for key, v in (own | added).items() if key not in freed),
                "order": tuple(value for value in old.order if _identity(value) not in added),
            }

        _recode(columns, fields)

    st.multiselect(
        "Treat as missing",
        options,
        key=showing("scoring-missing", before),
        on_change=changed,
        placeholder="No answers",
        select_all=False,
    )


def _order(columns: list[Column], answers: dict[str, Answer], now: list[str]) -> None:
    key = f"scoring-order-{columns[0].name}-{hash(tuple(now))}"

    def use() -> None:
        chosen = st.session_state[key]
        order = tuple(answers[title].value for title in chosen)
        left_out = tuple(answer.value for title, answer in answers.items() if title not in chosen)
        missing = tuple(value for value in left_out if written(value))
        _recode(columns, lambda *_: {"order": order, "missing": missing, "reverse": False})

    chosen = st.multiselect(
        "Pick the answers from lowest to highest",
        list(answers),
        default=now,
        key=key,
        placeholder="Lowest first",
        help="They are scored 1, 2, 3 and so on. Any that you leave out are treated as missing.",
        select_all=False,
    )
    st.button("Use this order", disabled=len(chosen) < 2 or chosen == now, on_click=use)
