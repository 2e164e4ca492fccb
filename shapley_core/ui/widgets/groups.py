"""The editor of one column's groups: cut, merge, rename, order and hide."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import listed
from shapley_core.survey import Groups
from shapley_core.survey.cells import written
from shapley_core.survey.prepare.preparation import MAX_GROUPS
from shapley_core.ui.session import state
from shapley_core.ui.widgets import groups_cuts
from shapley_core.ui.widgets.checked import attempt, editing, everyone
from shapley_core.ui.widgets.groups_edits import GroupEdits
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_MOST_UNFOLDED = 8
_LIST_HEIGHT = 380


@dataclass
class Merging:
    """The groups that have been picked for a merge that is not yet made."""

    names: list[str] = field(default_factory=list)


def edit(name: str) -> None:
    """Draws the controls for this column. Every change applies at once."""
    column, key = everyone()[name], f"groups-{name}"
    with shown_here(key):
        if column.kind in ("date", "number"):  # The automatic cut suits the rows that are kept.
            column = state.prepared()[name]
        edits = GroupEdits.of(column)
        if column.kind == "date":
            groups_cuts.dates(edits, key)
        elif column.kind == "number":
            groups_cuts.numbers(edits, key)
        if len(edits.found.names) > MAX_GROUPS:
            st.caption(f"That makes {len(edits.found.names):,} groups: too many to list.")
        elif not (column.kind == "date" and edits.groups.ranges):
            _list(edits, key)
            _merge(edits, key)
        _as_categories(edits, key)
    if column.name in state.spec().groups:
        st.button("Start again", key=f"{key}-reset", on_click=_reset, args=(column.name,))


def _reset(name: str) -> None:
    state.update(groups={other: one for other, one in state.spec().groups.items() if other != name})


def _list(edits: GroupEdits, key: str) -> None:
    names, hidden = edits.found.names, edits.hidden
    st.caption("Type over a name to change it. Untick a group to hide it.")
    height: int | Literal["content"] = _LIST_HEIGHT if len(names) > _MOST_UNFOLDED else "content"
    with st.container(height=height, border=False, gap="xxsmall"):
        for place, name in enumerate(names):
            with st.container(
                horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"
            ):
                _row(edits, place, name not in hidden, f"{key}-{place}")


def _row(edits: GroupEdits, place: int, shown: bool, key: str) -> None:
    name, last = edits.found.names[place], len(edits.found.names) - 1
    members = [written(member) for member in edits.groups.merge.get(name, ())]
    st.checkbox(
        plain(f"Show {name}"),
        label_visibility="collapsed",
        **editing(f"{key}-show", shown, lambda spec, show: edits.shown(spec, name, show)),
    )
    st.text_input(
        plain(f"Name of {name}"),
        label_visibility="collapsed",
        **editing(f"{key}-name", name, lambda spec, new: edits.merged(spec, [name], new)),
    )
    if len(members) > 1:
        split = partial(attempt, edits.split, name)
        st.button("Split", f"{key}-split", plain(listed(members)), split, type="tertiary")
    for step, word, end in ((-1, "up", 0), (1, "down", last)) if not edits.found.period else ():
        st.button(
            f":material/arrow_{word}ward:",
            key=f"{key}-{word}",
            type="tertiary",
            disabled=place == end,
            on_click=attempt,
            args=(edits.moved, name, step),
        )


def _merge(edits: GroupEdits, key: str) -> None:
    if len(edits.found.names) < 3:
        return
    draft = state.draft(Merging)
    picked = [name for name in draft.names if name in edits.found.names]

    def merge() -> None:
        attempt(edits.merged, picked)
        state.drop_draft(Merging)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.multiselect(
            "Groups to merge",
            edits.found.names,
            placeholder="Choose two or more",
            **bound(f"{key}-merging", picked, partial(setattr, draft, "names")),
        )
        st.button("Merge", key=f"{key}-merge", disabled=len(picked) < 2, on_click=merge)


def _as_categories(edits: GroupEdits, key: str) -> None:
    """A scored driver goes on entering the model by its scores, unless the user says otherwise."""
    spec, name = state.spec(), edits.column.name
    in_model = name in (*spec.drivers, *spec.controls)
    if not in_model or edits.column.scoring.scores is None or edits.groups == Groups():
        return

    def switch(old: Spec, on: bool) -> Spec:
        others = [other for other in old.categorical if other != name]
        return old.with_(categorical=[*others, name] if on else others)

    st.checkbox(
        "Use these groups in the model, in place of the scores",
        **editing(f"{key}-categorical", name in spec.categorical, switch),
    )
