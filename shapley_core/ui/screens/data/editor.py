"""An open entry of the questionnaire: its answers, and the controls for how they are scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from shapley_core.common.words import distinct_names, folded
from shapley_core.survey import Answer, Column, Recode
from shapley_core.survey.cells import written
from shapley_core.ui.screens.data import distribution, entries, notes
from shapley_core.ui.screens.data.edits import (
    MOST_OPTIONS,
    answer_title,
    as_stacked,
    change,
    show_refusal,
)
from shapley_core.ui.screens.data.entries import SCORED, Entry
from shapley_core.ui.session import state
from shapley_core.ui.widgets import groups, spec_inputs
from shapley_core.ui.widgets.checked import everyone
from shapley_core.ui.widgets.picker import ANSWERS
from shapley_core.ui.widgets.spec_inputs import bound, showing
from shapley_core.ui.widgets.text import plain

_MOST_ITEMS = 60
_MOST_NOTES = 10
_GROUPING = {
    "category": "Merge, rename or hide its groups",
    "binary": "Rename its groups",
    "scale": "Merge its answers into groups",
    "number": "Cut it into bands",
    "date": "Cut it into periods",
}


@dataclass
class Scopes:
    """For each battery, the one item that is being changed. Without one, they all are."""

    items: dict[Entry, str] = field(default_factory=dict)


def show(entry: Entry) -> None:
    survey, unfiltered = state.prepared(), everyone()
    names = _scope(entry)
    left, right = st.columns([5, 4], gap="medium")
    with left:
        # A top box is shown beside the scores that it was cut from.
        unboxed = spec = state.spec()
        for name in names:
            unboxed = unboxed.recoded(name, at_least=None, at_most=None)
        before = state.need_survey().prepare(unboxed)
        boxed = [survey[name] for name in names] if unboxed.recodes != spec.recodes else []
        distribution.show([before[name] for name in names], boxed)
        if done := notes.of_columns([survey[name] for name in names]):
            st.caption(plain(" ".join(f"{line.rstrip('.')}." for line in done[:_MOST_NOTES])))
        if names[1:]:
            with st.expander("Item by item", type="compact"):
                _items([survey[name] for name in names])
    with right:
        show_refusal()
        _controls([unfiltered[name] for name in names])
    if len(names) == 1 and (title := _GROUPING.get(survey[names[0]].kind)):
        with (panel := spec_inputs.folded(title, "groups-of-entry")):
            if panel.open:
                groups.edit(names[0])


def _scope(entry: Entry) -> tuple[str, ...]:
    """The columns that a change applies to."""
    if not entry.names[1:]:
        return entry.names
    # Titles leave out the user's labels: Streamlit forgets the selection when its title changes.
    headings, chosen = as_stacked().headings, state.draft(Scopes).items
    titles = {"": f"All {len(entry.names):,} items"}
    titles |= {name: f"Only: {headings[name].short_label}" for name in entry.names}
    titles = dict(zip(titles, distinct_names(titles.values()), strict=True))
    item = st.selectbox(
        "Items to change",
        list(titles),
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **bound("scoring-items", chosen.get(entry, ""), partial(chosen.__setitem__, entry)),
    )
    return (item,) if item else entry.names


def _items(columns: Sequence[Column]) -> None:
    rows = "".join(
        f'<tr><th scope="row">{escape(column.short_label[:200])}</th>'
        f"<td>{distribution.small(entries.shape([column]))}</td>"
        f"<td>{entries.answered(column):,}</td></tr>"
        for column in columns[:_MOST_ITEMS]
    )
    st.html(
        '<table class="distribution" aria-label="Items of the battery"><thead>'
        f"<tr><th>Item</th><th>Answers</th><th>Base</th></tr></thead><tbody>{rows}</tbody></table>"
    )
    if rest := columns[_MOST_ITEMS:]:
        st.caption(f"And {len(rest):,} more.")


def _recode(columns: Sequence[Column], fields: Callable[[Column, Recode], dict[str, Any]]) -> None:
    spec = state.spec()
    for column in columns:
        spec = spec.recoded(column.name, **fields(column, spec.recode(column.name)))
    change(recodes=spec.recodes)


def _controls(columns: list[Column]) -> None:
    recodes = [state.spec().recode(column.name) for column in columns]
    kinds = {column.kind for column in columns}

    def setting(name: str, off: object) -> dict[str, Any]:
        """Ties a widget to one field of the Recodes. It shows `off` while the items differ."""
        value, *others = {getattr(recode, name) for recode in recodes}
        return bound(
            f"scoring-{name}",
            off if others else value,
            lambda new: _recode(columns, lambda *_: {name: new}),
        )

    answers = _answers(columns) if kinds <= set(ANSWERS) else {}
    can_order = "number" not in kinds and 1 < len(answers) <= MOST_OPTIONS
    if can_order and "category" in kinds:
        _order(columns, answers, [])
    if answers:
        _missing(columns, answers)
    if kinds <= set(SCORED):
        st.toggle("Reverse the scale", **setting("reverse", False))
        with st.container(horizontal=True):
            for name, label, side in (
                ("at_least", "Top box, from", "or more"),
                ("at_most", "Bottom box, to", "or less"),
            ):
                st.number_input(
                    label,
                    value=None,
                    step=1.0,
                    format="%g",
                    placeholder="Off",
                    help=f"Counts as 1 for this score {side}, and 0 otherwise.",
                    **setting(name, None),
                )
    if len(columns) == 1:
        _label(columns[0])
    if can_order and "category" not in kinds:
        with st.expander("Change the order", type="compact"):
            moved = any(r.reverse or (r.at_least, r.at_most) != (None, None) for r in recodes)
            now = [title for title, answer in answers.items() if not answer.missing]
            _order(columns, answers, [] if moved else now)


def _label(column: Column) -> None:
    st.text_input(
        "Label on charts",
        placeholder=column.short_label,
        **bound(
            "scoring-label",
            state.spec().labels.get(column.name, ""),
            lambda text: state.set_spec(state.spec().labelled(column.name, text)),
        ),
    )


def _identity(value: str | float) -> str | float:
    return folded(value) if isinstance(value, str) else value


def _answers(columns: Sequence[Column]) -> dict[str, Answer]:
    """The answers that any of the columns has, by title, from the lowest score up."""
    distinct: dict[str | float, Answer] = {}
    for answer in distribution.pooled(columns):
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
                "also_missing": (),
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
        fields = {"order": order, "missing": missing, "also_missing": (), "reverse": False}
        _recode(columns, lambda *_: fields)

    chosen = st.multiselect(
        "To score them, pick from lowest to highest",
        list(answers),
        default=now,
        key=key,
        placeholder="Lowest first",
        help="They are scored 1, 2, 3 and so on. Any that you leave out are treated as missing.",
        select_all=False,
    )
    st.button("Use this order", disabled=len(chosen) < 2 or chosen == now, on_click=use)
