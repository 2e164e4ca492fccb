"""One row for each column that another file lacks or has changed, with the column to use for it."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import streamlit as st

from shapley_core.analysis.study.fit_to_survey import roles_of
from shapley_core.analysis.study.study import Study
from shapley_core.survey import Match, Survey
from shapley_core.ui.widgets.filter_editor import column_title
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_MOST_LISTED = 40


def show(
    changes: Sequence[Match],
    wanted: Collection[str],
    survey: Survey,
    study: Study,
    chosen: dict[str, str | None],
    unmatched: str,
) -> None:
    """Writes the user's choices to `chosen`. A column that one of `wanted` has is not offered.

    `unmatched` says what becomes of a column with no partner.
    """
    roles = {change.name: roles_of(study.analyses, change.name) for change in changes}
    ranked = sorted(changes, key=lambda change: (not roles[change.name], change.found is not None))
    now = settled(changes, chosen)
    taken = {now.get(name, name) for name in wanted}
    for change in ranked[:_MOST_LISTED]:
        words, box = st.columns([3, 2], vertical_alignment="center")
        role = roles[change.name]
        words.markdown(plain(change.sentence) + f" **It is {plain(role)}.**" * bool(role))
        box.selectbox(
            plain(f"Column for {change.name}"),
            [name for name in survey.names if name not in taken or name == now[change.name]],
            index=None,
            format_func=partial(column_title, survey),
            placeholder=unmatched,
            label_visibility="collapsed",
            **bound(
                f"{unmatched}-{change.name}",
                now[change.name],
                partial(chosen.__setitem__, change.name),
            ),
        )
    if len(ranked) > _MOST_LISTED:
        st.caption(f"{len(ranked) - _MOST_LISTED:,} more columns have changed or are missing.")


def settled(changes: Sequence[Match], chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    """Each changed column's partner: the user's choice, or else the one that was found."""
    return {change.name: chosen.get(change.name, change.found) for change in changes}
