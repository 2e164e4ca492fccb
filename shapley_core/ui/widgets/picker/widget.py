"""The picker's Python side.

The browser never sends its whole state, which could undo a change made here meanwhile. It sends
numbered edits, and goes on sending and showing each until it hears that the edit was taken.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any
from uuid import uuid4

import numpy as np
import streamlit as st

from shapley_core.common import progress
from shapley_core.errors import ShapleyError
from shapley_core.survey import Column, Survey
from shapley_core.ui.session import state
from shapley_core.ui.session.waiting import working
from shapley_core.ui.widgets.picker.choice import Choice, Place, Zone, edited, places

KIND_NAMES = {
    "scale": "Scale",
    "number": "Number",
    "binary": "Yes/no",
    "category": "Categories",
    "id": "ID",
    "date": "Date",
    "text": "Open answers",
    "empty": "Empty",
    "constant": "All the same",
}
ANSWERS = ("scale", "number", "binary", "category")
"""The kinds of column that a model can use."""
GROUPS = ("category", "binary", "date")
"""The kinds of column that split people into groups."""

# Joined into one module in this order, since a component is served as a single script.
_SCRIPTS = (
    "dom.js",
    "wording.js",
    "choice.js",
    "columns.js",
    "zones.js",
    "pointer.js",
    "keys.js",
    "picker.js",
)


def picker(
    survey: Survey,
    zones: Sequence[Zone],
    chosen: Choice,
    *,
    key: str,
    on_change: Callable[[Choice], None],
    wanted: Collection[str] = ANSWERS,
) -> Choice:
    """Draw the survey's columns beside the zones, and return the choice as it now stands.

    `on_change` must store the new choice. It is called before anything is drawn, so a rerun that
    cuts this one short loses nothing. Columns of a kind that is not `wanted` are set aside at the
    foot of the list. With a single zone the picker is compact:

        picker(survey, [Zone("by", "Compare by", "A segment, wave or date")],
               Choice({"by": ("region",)}), key="compare", wanted=GROUPS,
               on_change=lambda choice: remember(choice.one("by")))
    """
    sent = st.session_state.get(key, {}).get("sent") or {}
    edits = st.session_state.setdefault(f"{key}-progress", {"taken": 0})
    fresh = [edit for edit in sent.get("edits", ()) if edit["number"] > edits["taken"]]
    if fresh:
        before = chosen
        for edit in fresh:
            chosen = edited(chosen, map(Place._make, edit["places"]), zones, survey.names)
        try:
            on_change(chosen)
        except ShapleyError as error:
            state.notify(str(error))
            chosen = before
        edits["taken"] = fresh[-1]["number"]

    with working("Scoring the answers"):
        catalogue = state.memo("picker", survey, lambda: _catalogue(survey), keep=1)
    script, style = _sources()
    st.components.v2.component("column_picker", js=script, css=style)(
        key=key,
        data={
            "key": key,
            "zones": [asdict(zone) for zone in zones],
            "wanted": list(wanted),
            "places": places(chosen),
            "taken": edits["taken"],
            # Megabytes for a wide file, so it is left out once the browser says that it has it.
            "catalogue": None if sent.get("catalogue") == catalogue["id"] else catalogue,
        },
        on_sent_change=lambda: None,
    )
    return chosen


@cache
def _sources() -> tuple[str, str]:
    folder = files(__package__)
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    return script, (folder / "picker.css").read_text("utf-8")


def _catalogue(survey: Survey) -> dict[str, Any]:
    """What the browser needs to list the columns. It holds no answers."""
    batteries = {stem: names for stem, names in survey.batteries.items() if len(names) > 1}
    battery_of = {name: index for index, names in enumerate(batteries.values()) for name in names}
    columns = []
    for name in progress.stages(survey.names):
        column = survey[name]
        kind = "constant" if column.kind in ANSWERS and _is_constant(column) else column.kind
        label = column.short_label if name in battery_of else column.label
        columns.append((name, label, kind, battery_of.get(name)))
    return {"id": uuid4().hex, "columns": columns, "stems": list(batteries), "kinds": KIND_NAMES}


def _is_constant(column: Column) -> bool:
    """Every row has the same answer, as in the status columns of an export."""
    return bool(np.max(column.cells.counts, initial=0) == len(column.cells))
