"""The filters, a row each, and the way to add one."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import counted
from shapley_core.survey import Answer, Column, Range, Survey
from shapley_core.survey.prepare.groups import grouping_of, places_of
from shapley_core.survey.prepare.preparation import Answers
from shapley_core.ui.session import state
from shapley_core.ui.widgets import filter_range
from shapley_core.ui.widgets.checked import editing, everyone
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

_KINDS = ("scale", "number", "binary", "category", "date")
_MOST_OPTIONS = 300


@dataclass
class Adding:
    """The column that was chosen for a new filter, until some of its answers are."""

    name: str | None = None


def edit(key: str) -> None:
    survey, spec, adding = everyone(), state.spec(), state.draft(Adding)
    if adding.name in spec.filters or adding.name not in survey.headings:
        adding.name = None
    for name in filter(None, (*spec.filters, adding.name)):
        _row(survey[name], name, f"{key}-{name}")
    names = state.memo("filter-columns", survey, lambda: _columns(survey))
    st.selectbox(
        "Add a filter",
        [name for name in names if name not in spec.filters and name != adding.name],
        index=None,
        format_func=partial(column_title, survey),
        placeholder="Choose a question, a number or a date",
        help="With several filters, a respondent must pass every one.",
        **bound(f"{key}-add", None, partial(setattr, adding, "name")),
    )


def people(survey: Survey) -> int:
    return survey.n_rows if survey.person is None else len(np.unique(survey.person))


def kept_in_words() -> str:
    """As in "194 of 1,200 respondents"."""
    kept, whole = people(state.prepared()), people(everyone())
    return f"{kept:,} of " * (kept < whole) + counted(whole, "respondent")


def _columns(survey: Survey) -> list[str]:
    """Those that people are usually filtered by come first."""
    names = [name for name in survey.names if survey[name].kind in _KINDS]
    return sorted(names, key=lambda name: survey.headings[name].battery is not None)


def column_title(survey: Survey, name: str) -> str:
    wording = survey.label(name)
    return wording if name in wording else f"{wording} · {name}"


def _filtered(name: str, spec: Spec, wanted: Answers | Range | None) -> Spec:
    filters = spec.filters | {name: wanted}
    return spec.with_(filters={column: one for column, one in filters.items() if one})


def _remove(name: str) -> None:
    """Unchecked, so that a filter which no longer works can always be taken off."""
    state.drop_draft(Adding)
    state.set_spec(_filtered(name, state.spec(), None))


def _row(column: Column, name: str, key: str) -> None:
    wanted = state.spec().filters.get(name)
    title = state.spec().labels.get(name, column.label)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{plain(title)}**", width="stretch")
            st.button("Remove", key=f"{key}-off", type="tertiary", on_click=_remove, args=(name,))
        if isinstance(wanted, Range) or (wanted is None and column.kind in ("number", "date")):
            with st.container(horizontal=True):
                source = state.need_survey().prepare(state.spec().preparation.unboxed())[name]
                filter_range.ends(source, wanted, key, partial(_filtered, name))
        else:
            _answers(column, name, wanted or (), key)


def _answers(column: Column, name: str, wanted: Answers, key: str) -> None:
    """The user's merged groups are offered whole, and saved as their answers."""
    given = [answer for answer in column.answers() if answer.count]
    if len(given) > _MOST_OPTIONS:
        st.caption(f"{counted(len(wanted), 'answer')} of {len(given):,}: too many to list.")
        return
    labels, merge = [answer.label for answer in given], grouping_of(column).merge
    members = [own for one in wanted for own in merge.get(str(one), (one,))]
    kept = set(places_of(column, labels, members))
    groups = {group: set(places_of(column, labels, own)) for group, own in merge.items()}
    homes = {
        place: group
        for group, places in groups.items()
        if places <= kept or places.isdisjoint(kept)
        for place in places
    }
    options: dict[str, list[int]] = {}
    for place, label in enumerate(labels):
        options.setdefault(homes.get(place, label), []).append(place)

    def keep(spec: Spec, titles: list[str]) -> Spec:
        places = sorted(place for title in titles for place in options[title])
        return _filtered(name, spec, tuple(_saved(given[place], labels) for place in places))

    chosen = [title for title, places in options.items() if kept.issuperset(places)]
    st.multiselect(
        "Keep those who answered",
        list(options),
        placeholder="Everyone",
        **editing(f"{key}-answers", chosen, keep),
    )


def _saved(answer: Answer, labels: list[str]) -> str | float:
    """By its label where that is clear, since the next wave may number its answers differently."""
    worded = any(map(str.isalpha, answer.label)) and labels.count(answer.label) == 1
    return answer.label if worded else answer.value
