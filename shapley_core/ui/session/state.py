"""One visitor's work. It lives in the session alone: nothing is shared, nothing is on disk.

It is kept under a key that no widget owns, so it survives moving between screens.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from shapley_core.analysis.spec import Spec

if TYPE_CHECKING:
    from shapley_core.survey import Survey

T = TypeVar("T")


@dataclass
class _Work:
    survey: Survey | None = None
    spec: Spec = field(default_factory=Spec)
    kept: dict[str, tuple[object, object]] = field(default_factory=dict)


def _work() -> _Work:
    if "work" not in st.session_state:
        st.session_state["work"] = _Work()
    return cast(_Work, st.session_state["work"])


def survey() -> Survey | None:
    """The survey as it was read, or None before there is one."""
    return _work().survey


def set_survey(new: Survey, spec: Spec | None = None) -> None:
    """Start on another survey with these choices. All that was computed before is dropped."""
    st.session_state["work"] = _Work(new, spec or Spec())


def need_survey() -> Survey:
    """The survey as it was read. Without one, say what to do next and end the screen."""
    found = survey()
    if found is None:
        with st.container(border=True):
            st.subheader("Start with a survey", anchor=False)
            st.write("Upload your data file, or try a sample, and then come back here.")
            if st.button("Choose a survey", type="primary", icon=":material/upload_file:"):
                st.switch_page("pages/data.py")
        st.stop()
    return found


def prepared() -> Survey:
    """The survey after the user's changes. It is the same object until one of those changes."""
    read, asked = need_survey(), spec()
    labels = {name: {"label": label} for name, label in asked.labels.items()}
    preparation = asked.preparation.merged({"recodes": labels})
    return memo("prepared", preparation, lambda: read.prepare(preparation))


def spec() -> Spec:
    """Everything that the user has chosen so far."""
    return _work().spec


def set_spec(new: Spec) -> None:
    """Replace every choice."""
    _work().spec = new


def update(**changes: Any) -> None:
    """Change some fields of the Spec. A value that is not valid raises and changes nothing."""
    set_spec(spec().with_(**changes))


def memo(slot: str, key: object, compute: Callable[[], T]) -> T:
    """The slot's value, computed again only when `key` no longer equals the one it was kept for.

    A slot holds one value, and every slot is emptied when the survey changes.
    """
    kept = _work().kept
    if slot not in kept or kept[slot][0] != key:
        kept[slot] = (key, compute())
    return cast(T, kept[slot][1])
