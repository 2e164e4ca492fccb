"""The live results on the Drivers screen."""

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.report.story import details, ranking, wording
from shapley_core.ui import analysis, state
from shapley_core.ui.bound import folded
from shapley_core.ui.exhibits import show
from shapley_core.ui.text import plain

_DETAILS = {
    "Cross-checks": (details.cross_checks,),
    "Dominance": (details.dominance,),
    "Gain by model size": (details.gain_chart, details.gain_by_size),
    "Coefficients": (details.coefficient_by_size,),
    "R² by model size": (details.r2_by_size,),
}


def next_step() -> None:
    spec = state.spec()
    with st.container(border=True, height=300, vertical_alignment="center"):
        if spec.outcome is None:
            step, how = (
                "Drag in the outcome",
                "It is the score that you want to explain, such as likelihood to recommend.",
            )
        else:
            step, how = (
                "Now drag in the drivers",
                "Sweep down a run of questions and drag them, or drag a battery’s heading.",
            )
        st.subheader(step, anchor=False, text_alignment="center")
        st.caption(f"{how} The chart appears here as you go.", text_alignment="center")


def facts(result: Result) -> None:
    base, name = result.base, wording.fit_name(result)
    rows = f"{base.n:,} of the file’s {base.source.rows_in_file:,} rows"
    if base.spec.stack:
        rows = (
            f"{base.n:,} stacked rows, from {base.people:,} of {base.source.rows_in_file:,} people"
        )
    st.markdown(
        f":gray-badge[{rows}] :gray-badge[{name} = {result.r2:.2f}] "
        f":gray-badge[{result.model.capitalize()} model]",
        help="R² is the part of the outcome’s variation that the drivers explain. Rows are left "
        "out for blank answers or by a filter: see “Who is in the base” below.",
    )


def findings(result: Result) -> None:
    """Each check that fired, with its remedy."""
    for number, finding in enumerate(result.checks):
        with st.container(horizontal=True, vertical_alignment="center", key=f"finding-{number}"):
            st.markdown(f":orange[:material/warning:] {plain(finding.sentence)}", width="stretch")
            if finding.remedy and (change := finding.change):
                st.button(
                    plain(finding.remedy),
                    key=f"remedy-{number}",
                    help=plain(finding.remedy),
                    on_click=lambda change=change: state.set_spec(change(state.spec())),
                )


def chart(result: Result) -> Result:
    """The shares at once, and then with their intervals."""
    place = st.empty()
    if not analysis.has_intervals(result):
        with place:
            show(ranking.ranking(result), "first")
    result = analysis.with_intervals(result)
    with place:
        show(ranking.ranking(result))
    return result


def more(result: Result) -> None:
    """What follows the first chart."""
    if result.base.roles.themes:
        left, right = st.columns([2, 3], gap="large")
        with left:
            show(ranking.themes(result))
        with right:
            show(ranking.themes_and_items(result))
    left, right = st.columns([2, 3], gap="large")
    with left:
        place = st.container()
        whole = st.toggle(
            "Build to R², with what is not explained", key="to-r2", persist_state="session"
        )
        with place:
            show(ranking.explained(result) if whole else ranking.waterfall(result))
    with right:
        show(ranking.table(result))
    if (section := folded("Who is in the base", "base")).open:
        with section:
            show(details.base(result))
    if (section := folded("Does the ranking hold?", "robustness")).open:
        with section, analysis.working("Trying the other choices"):
            show(details.robustness(result))
    if (section := folded("Details: dominance and cross-checks", "details")).open:
        with section:
            names = list(_DETAILS)
            name = st.segmented_control(
                "Table", names, default=names[0], required=True, label_visibility="collapsed"
            )
            with analysis.working("Fitting the subsets"):
                for make in _DETAILS[name or names[0]]:
                    show(make(result))
