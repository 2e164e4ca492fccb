"""Above the first chart: the outcome's level, the base, and what the checks found."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from shapley_core.analysis.actions.scores import scale_words
from shapley_core.analysis.diagnostics.findings import TWIN, Finding
from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Spec
from shapley_core.report.story import wording
from shapley_core.survey import BRAND
from shapley_core.ui.session import state
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import bound
from shapley_core.ui.widgets.text import plain

MOST_UNFOLDED = 2


def level(result: Result) -> None:
    """How are we doing? The level, with its interval and everyone who answered."""
    found = result.level
    text = found.metric.text
    kind = {"nps": "NPS", "percent": "", "top_box": "Top box", "mean": "Mean"}[found.metric.kind]
    scale = found.metric.scale if found.metric.kind == "mean" else None
    about = ", ".join(filter(None, [found.group, found.wave]))
    detail = [about, f"95% interval {text(found.low)} to {text(found.high)}", f"n = {found.n:,}"]
    st.html(
        f'<div class="level"><p class="value"><small>{kind}</small> {text(found.value)} '
        f"<small>{scale_words(scale)}</small></p>"
        f'<div><p class="outcome" dir="auto">{escape(wording.outcome(result))}</p>'
        f'<p class="detail">{escape(" · ".join(filter(None, detail)))}</p></div></div>'
    )


def model(result: Result) -> None:
    base = result.base
    rows = f"{base.n:,} of the file’s {base.source.rows_in_file:,} rows"
    if base.spec.stack:
        rows = f"{base.n:,} stacked rows from {base.people:,} people"
    st.markdown(
        f":small[Shares from {rows} · **{wording.fit(result)}** · {result.fit.kind.title} model]",
        help="R² is the part of the outcome’s variation that the drivers explain. Rows are left "
        "out for blank answers or by a filter: see “Who is in the base” below.",
        width="content",
    )


def brand_switch() -> None:
    """For a stacked grid, unless Brand has another role."""
    spec = state.spec()
    if spec.stack is None or BRAND in (spec.outcome, *spec.drivers):
        return

    def hold(on: bool) -> None:
        others = [name for name in state.spec().controls if name != BRAND]
        state.update(controls=[*others, BRAND] if on else others)

    st.checkbox(
        "Brand held constant",
        help="Big brands lead on almost every attribute. Holding brand constant compares people’s "
        "views of the same brand, so that size alone earns no share.",
        **bound("brand-held", BRAND in spec.controls, hold),
    )


def findings(checks: Sequence[Finding]) -> None:
    """Each check that fired, with its remedy. Past the first few they are folded."""
    numbered = list(enumerate(checks))
    shown = len(checks) if len(checks) <= MOST_UNFOLDED + 1 else MOST_UNFOLDED
    with st.container(key="findings", gap="xsmall"):
        for number, finding in numbered[:shown]:
            _finding(number, finding)
        if rest := numbered[shown:]:
            with st.expander(f"{len(rest):,} more things to check", type="compact"):
                for number, finding in rest:
                    _finding(number, finding)


def _finding(number: int, finding: Finding) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key=f"finding-{number}"
    ):
        st.markdown(plain(finding.sentence), width="stretch")
        if finding.remedy and finding.change:
            st.button(
                plain(finding.remedy),
                key=f"remedy-{number}",
                on_click=_remedy,
                args=(finding.change,),
            )
        if finding.kind is TWIN:
            vouched = (*state.spec().real_drivers, *finding.columns)
            st.button(
                "It is a real driver",
                key=f"vouch-{number}",
                type="tertiary",
                on_click=lambda: state.update(real_drivers=vouched),
            )


def _remedy(change: Callable[[Spec], Spec]) -> None:
    with shown_here():
        state.set_spec(change(state.spec()))
