"""What to compare: the column, its groups, the pair to explain and any other outcomes."""

from functools import partial
from textwrap import shorten
from typing import Any

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.segments.likely import likely_columns
from shapley_core.analysis.segments.outcomes import two_ends
from shapley_core.analysis.segments.standings import THE_REST
from shapley_core.analysis.spec import Segments
from shapley_core.analysis.spec.segments import MAX_OTHER_OUTCOMES
from shapley_core.errors import ChoiceError
from shapley_core.report.story.segments.why import WhyStory
from shapley_core.ui.session import state
from shapley_core.ui.widgets import groups
from shapley_core.ui.widgets.picker import GROUPS, Choice, Zone, picker
from shapley_core.ui.widgets.spec_inputs import bound, folded
from shapley_core.ui.widgets.text import plain

_BY = Zone("by", "Compare by", "Drag in a segment, a brand, a wave or a date")
_ALSO = Zone("also", "Other outcomes", "Drag in outcomes to set beside the main one", many=True)
_BUTTON_LETTERS = 40
_PAIR_WIDTH = 220
_THE_REST = ""


def _update(**changes: Any) -> None:
    if segments := state.spec().segments:
        state.update(segments=segments.with_(**changes))


def column() -> None:
    """The floors carry over to another column, and the rest belongs to the last one."""
    segments = state.spec().segments

    def change(choice: Choice) -> None:
        floors = segments.model_dump(include={"min_to_model", "min_to_show"}) if segments else {}
        by = choice.one("by")
        state.update(segments=Segments(by=by, **floors) if by else None)

    chosen = Choice({"by": (segments.by,) if segments else ()})
    picker(state.prepared(), [_BY], chosen, key="segments", on_change=change, wanted=GROUPS)


def likely(result: Result) -> None:
    """One click to the first comparison."""
    with st.container(horizontal=True):
        for at, name in enumerate(
            state.memo("likely", result.fit, lambda: likely_columns(result.base))
        ):
            label = plain(shorten(result.label(name), _BUTTON_LETTERS, placeholder="…"))
            choose = partial(state.update, segments=Segments(by=name))
            st.button(f"Compare by {label}", key=f"compare-by-{at}", on_click=choose)


def grouping() -> None:
    """Shown before the comparison is made, since a cut or a floor may be why it is refused."""
    segments = state.spec().segments
    if segments is None:
        return
    is_date = state.prepared()[segments.by].kind == "date"
    panel = folded("Periods" if is_date else "Merge, order or hide groups", "compare-groups")
    if panel.open:
        with panel:
            groups.edit(segments.by)
    with st.expander("Smallest groups"):
        st.number_input(
            "People needed for shares of their own",
            min_value=1,
            value=None,
            placeholder="50, or three a driver",
            help="A smaller group has a level and scores, and no shares.",
            **bound("min-to-model", segments.min_to_model, lambda n: _update(min_to_model=n)),
        )
        st.number_input(
            "People needed to be shown at all",
            min_value=1,
            help="Where fewer than this are left over, they are counted with the smallest group, "
            "so that their answers cannot be worked out from the total.",
            **bound("min-to-show", segments.min_to_show, lambda n: _update(min_to_show=n)),
        )


def over_time(comparison: Comparison) -> None:
    st.toggle(
        "These are waves",
        help="Test each against the one before, in place of each against the rest.",
        **bound("waves", comparison.waves, lambda on: _update(waves=on)),
    )
    if comparison.waves and comparison.has_brands:
        st.toggle(
            "Hold the mix of brands fixed",
            help="Keep to the brands that every wave asked about, in the latest wave’s mix. "
            "Otherwise a brand that joins moves the market’s figures by itself.",
            **bound("hold-mix", comparison.segments.hold_mix, lambda on: _update(hold_mix=on)),
        )


def depth(result: Result) -> int:
    """0 for the themes, which come first where there are any, and -1 for the drivers."""
    if not result.roles.themes:
        return -1
    level = st.segmented_control(
        "Compare",
        ["Themes", "Drivers"],
        default="Themes",
        required=True,
        key="compare-level",
        persist_state="session",
        label_visibility="collapsed",
    )
    return 0 if level == "Themes" else -1


def pair(why: WhyStory) -> None:
    """Choosing the group that is on the other side swaps the two."""
    found = why.words.comparison
    names = found.grouping.names
    shown = {_THE_REST: "The rest", **dict(zip(names, why.words.names, strict=True))}
    now = [_THE_REST if at == THE_REST else names[at] for at in why.pair]

    def choose(side: int, name: str) -> None:
        others = (one for one in (now[1 - side], now[side], *names) if one != name)
        first, last = (next(others), name) if side else (name, next(filter(None, others)))
        _update(pair=(first or None, last))

    starts = list(shown) if _THE_REST in now or (len(names) > 2 and not found.waves) else names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side, (label, options) in enumerate((("From", starts), ("To", names))):
            st.selectbox(
                label,
                options,
                format_func=shown.__getitem__,
                width=_PAIR_WIDTH,
                **bound(f"pair-{side}", now[side], partial(choose, side)),
            )
        if found.segments.pair:
            st.button("Choose for me", type="tertiary", on_click=lambda: _update(pair=None))


def outcomes(result: Result) -> None:
    spec = result.spec

    def change(choice: Choice) -> None:
        names = choice.columns.get("also", ())
        if len(names) > MAX_OTHER_OUTCOMES:
            raise ChoiceError(f"Up to {MAX_OTHER_OUTCOMES} other outcomes fit side by side.")
        state.update(other_outcomes=names)

    if ends := two_ends(result):
        st.toggle(
            " against ".join(ends),
            help="What lifts people to the top may not be what drops them to the bottom.",
            **bound("split", spec.split_outcome, lambda on: state.update(split_outcome=on)),
        )
    chosen = Choice({"also": spec.other_outcomes})
    picker(state.prepared(), [_ALSO], chosen, key="outcomes", on_change=change)
