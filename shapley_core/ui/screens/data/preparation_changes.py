"""The user's grid, groups and filters in words, for the list of their changes."""

from collections.abc import Iterator
from typing import Any

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import counted
from shapley_core.common.words import listed as in_a_list
from shapley_core.errors import ShapleyError
from shapley_core.survey import Groups
from shapley_core.ui.session import state


def listed(spec: Spec) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each change, with the fields of the Spec that take it back."""
    if spec.stack:
        yield f"Stacked {counted(len(spec.stack.brands), 'brand')}", {"stack": None}
    for name, groups in spec.groups.items():
        others = {other: one for other, one in spec.groups.items() if other != name}
        yield f"{name}: {_grouping(groups)}", {"groups": others}
    try:
        words = state.prepared().filter_words()
    except ShapleyError:
        words = {}
    for name in spec.filters:
        rest = {other: one for other, one in spec.filters.items() if other != name}
        yield f"Filter: {words.get(name, name)}", {"filters": rest}


def _grouping(groups: Groups) -> str:
    sizes = {len(members) for members in groups.merge.values()}
    parts = {
        f"cut into {counted(len(groups.ranges), 'range')}": groups.ranges,
        f"cut into {len(groups.bands or ()) + 1} bands": groups.bands,
        f"cut by {groups.period}": groups.period != "auto",
        f"rolled {groups.rolling} at a time": groups.rolling,
        "merged": sizes - {1},
        "renamed": 1 in sizes,
        "reordered": groups.order,
        f"{counted(len(groups.hide), 'group')} hidden": groups.hide,
    }
    return in_a_list(words for words, made in parts.items() if made) or "not banded"
