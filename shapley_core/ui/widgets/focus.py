"""Choose our brand or department, and whom it is measured against."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from shapley_core.analysis.actions import scope
from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Focus
from shapley_core.analysis.spec.advice import BEST, REST, TOP
from shapley_core.common.words import spelling
from shapley_core.errors import ShapleyError
from shapley_core.survey import BRAND
from shapley_core.survey.prepare.preparation import MAX_GROUPS
from shapley_core.ui.session import state
from shapley_core.ui.widgets.filter_editor import column_title
from shapley_core.ui.widgets.spec_inputs import bound

_BENCHMARKS = {BEST: "The best rival on each", REST: "The rest", TOP: "The top of the scale"}
_EVERYONE = ""
_WIDTH = 210


@dataclass
class _Pending:
    column: str | None = None
    """Chosen, with none of its groups chosen yet."""


def selector(result: Result) -> None:
    """Draws into a horizontal container. Keep it outside `shown_here`: a focus may be refused."""
    focus, column = result.spec.focus, _column(result)
    _choose_column(result, column)
    if column is None:
        return
    try:
        names = scope.groups(result.base, result.spec, column).names
    except ShapleyError:
        names = []
    group = _as_listed(names, focus.group) if focus else _EVERYONE

    def choose(new: str) -> None:
        state.draft(_Pending).column = column
        benchmark = focus.benchmark if focus and focus.benchmark != new else BEST
        state.update(focus=Focus(column=column, group=new, benchmark=benchmark) if new else None)

    st.selectbox(
        "Focus on",
        list(dict.fromkeys([_EVERYONE, *names, group])),
        format_func=lambda name: name or "No focus: everyone",
        label_visibility="collapsed",
        width=_WIDTH,
        **bound("focus-group", group, choose),
    )
    if focus:
        _choose_benchmark(focus, [name for name in names if name != group])


def _as_listed(names: list[str], wanted: str) -> str:
    same = (name for name in names if spelling(name) == spelling(wanted))
    return wanted if wanted in names else next(same, wanted)


def _column(result: Result) -> str | None:
    """The focus's; or else the one last chosen, the brand, or the groups being compared."""
    spec, survey = result.spec, result.base.survey
    brand = BRAND if survey.person is not None else None
    by = spec.segments.by if spec.segments and not spec.segments.waves else None
    if by and not spec.focus and not _can_be_focus(result, by):
        by = None
    wanted = (spec.focus and spec.focus.column, state.draft(_Pending).column, brand, by)
    return next((survey.resolve(name) for name in wanted if name and name in survey), None)


def _can_be_focus(result: Result, name: str) -> bool:
    column, roles = result.base.survey[name], result.base.roles
    if any(term.column.name == column.name for term in (roles.outcome, *roles.drivers)):
        return False
    grouped = column.kind in ("category", "binary") or (
        column.kind == "scale" and not column.battery
    )
    return grouped and 2 <= len(column.answers()) <= MAX_GROUPS


def _choose_column(result: Result, column: str | None) -> None:
    panel = st.popover(
        "Focus",
        icon=":material/center_focus_strong:",
        help="Advice for one brand or group: the market’s importance, with its own scores.",
        key="focus-panel",
        on_change="rerun",
    )
    if not panel.open:
        return

    def choose(new: str | None) -> None:
        state.draft(_Pending).column = new
        state.update(focus=None)

    names = [name for name in result.base.survey.names if _can_be_focus(result, name)]
    with panel:
        st.selectbox(
            "Which question has your brand or group?",
            list(dict.fromkeys([*filter(None, [column]), *names])),
            index=None,
            format_func=partial(column_title, result.base.survey),
            placeholder="Choose a question",
            width=360,
            **bound("focus-column", column, choose),
        )


def _choose_benchmark(focus: Focus, rivals: list[str]) -> None:
    chosen = (
        focus.benchmark if focus.benchmark in _BENCHMARKS else _as_listed(rivals, focus.benchmark)
    )
    st.markdown(":gray[against]", width="content")
    st.selectbox(
        "Benchmark",
        list(dict.fromkeys([*_BENCHMARKS, *rivals, chosen])),
        format_func=lambda name: _BENCHMARKS.get(name, name),
        label_visibility="collapsed",
        width=_WIDTH,
        **bound(
            "focus-benchmark", chosen, lambda new: state.update(focus=focus.with_(benchmark=new))
        ),
    )
