"""The Compare screen's findings, in the order in which a client asks for them."""

from collections.abc import Callable

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.report.exhibit import Exhibit
from shapley_core.report.story.segments.chapters import Chapters, GroupStories
from shapley_core.ui.screens.compare import choices
from shapley_core.ui.screens.priorities.options import performance
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import folded
from shapley_core.ui.widgets.text import plain


def chapters(result: Result) -> Chapters:
    return state.memo("compare", result, lambda: Chapters(result, analysis.comparison(result)))


def _show(make: Callable[[], Exhibit], task: str = "Comparing the groups") -> None:
    with analysis.working(task):
        exhibit = make()
    show(exhibit)


def _on_request(label: str, key: str, make: Callable[[], Exhibit]) -> None:
    panel = folded(label, f"compare-{key}")
    if panel.open:
        with panel:
            _show(make)


def _heading(text: str) -> None:
    st.divider()
    st.markdown(f":gray[**{text}**]")


def levels(told: Chapters) -> None:
    for own in told.comparisons:
        _show(own.level.exhibit)
        if own.level.is_large:
            _on_request("Every group’s level", f"{own.key}-levels", own.level.in_full)
    if not told.comparisons:
        st.info(
            "Drag in a column to see the level, the scores and the shares for each of its groups, "
            "and why they differ. To compare with a later wave that is in another file, add that "
            "file on the Data screen."
        )
    if not told.groups:
        choices.likely(told.result)


def details(told: Chapters) -> None:
    """Importance needs a model for each group, so it is drawn last, into its place."""
    if not told.comparisons:
        return
    _heading("Scores")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        depth = choices.depth(told.result)
        performance(told.result)
    _scores(told, depth)
    importance = st.container()
    _heading("Why")
    for own in told.comparisons:
        with shown_here(own.key):
            _why(own, paired=own is told.groups)
    if told.groups:
        with importance, shown_here("importance"):
            _heading("Importance")
            shares = told.groups.importance[depth]
            with analysis.working("Working out each group’s shares"):
                found = shares.found
            if found:
                _show(shares.chart)
            else:
                st.markdown(plain(f"{shares.headline}."))
            _on_request("Each group’s shares", "shares", shares.table)


def _scores(told: Chapters, depth: int) -> None:
    if told.rivals:
        _show(told.rivals.chart)
    for own in told.comparisons:
        if own.comparison.alone:
            continue
        if not own.scores:
            st.info("These drivers are all categories, which have no scores.")
            return
        scores, found = own.scores[depth], own.comparison
        if found.waves:
            _show(scores.chart)
        elif found.focus is None and scores.is_large:
            _show(scores.brief)
        if found.waves or found.focus is not None or scores.is_large:
            label = f"All the scores by {plain(own.words.heading)}"
            _on_request(label, f"{own.key}-scores", scores.table)
        else:
            _show(scores.table)


def _why(own: GroupStories, *, paired: bool) -> None:
    """The focus's own pair is its benchmark, which is chosen at the top."""
    if paired:
        choices.pair(own.why)
    _show(own.why.waterfall, "Working out why")
    _on_request("Every driver’s part", f"{own.key}-why", own.why.table)


def outcomes(result: Result) -> None:
    story = state.memo("outcomes", result, lambda: Chapters(result, None).outcomes)
    panel = folded("Several outcomes side by side", "compare-outcomes")
    if panel.open:
        with panel:
            choices.outcomes(result)
    if story:
        with shown_here("outcomes"):
            _show(story.chart, "Working out each outcome’s shares")
            _on_request("All the shares by outcome", "outcome-table", story.table)
