"""How a screen reads and changes the visitor's work. Nothing is shared, and nothing is on disk."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.settle import settled
from shapley_core.analysis.study.study import Study
from shapley_core.ui import pages
from shapley_core.ui.session.cache import KEEP
from shapley_core.ui.session.source import Source
from shapley_core.ui.session.work import ClientTemplate, Work

if TYPE_CHECKING:
    from shapley_core.survey import Survey

T = TypeVar("T")


def work() -> Work:
    """It is kept under a key that no widget owns, so it survives moving between screens."""
    if "work" not in st.session_state:
        st.session_state["work"] = Work()
    return cast(Work, st.session_state["work"])


def go_on_with(earlier: Work) -> None:
    st.session_state["work"] = earlier


def source() -> Source | None:
    """The survey with the files behind it, or None before there is one."""
    return work().now.source


def set_source(new: Source, choices: Study) -> None:
    """Go on with another survey and these choices. Every draft is dropped."""
    work().change(source=new, study=choices)


def survey() -> Survey | None:
    """The survey as it was read, or None before there is one."""
    return work().survey


def need_source() -> Source:
    """Without a survey, say what to do next and end the screen."""
    found = source()
    if found is None:
        with st.container(border=True):
            st.subheader("Start with a survey", anchor=False)
            st.write("Upload your data file, or try a sample, and then come back here.")
            if st.button("Choose a survey", type="primary", icon=":material/upload_file:"):
                st.switch_page(pages.script("data"))
        st.stop()
    return found


def need_survey() -> Survey:
    """The survey as it was read. Without one, say what to do next and end the screen."""
    return need_source().survey


def prepared() -> Survey:
    """The survey after the user's changes. It is the same object until one of those changes."""
    read, asked = need_survey(), spec()
    labels = {name: {"label": label} for name, label in asked.labels.items()}
    preparation = asked.preparation.merged({"recodes": labels})
    return memo("prepared", preparation, lambda: read.prepare(preparation))


def study() -> Study:
    """Every analysis, and which one the screens show."""
    return work().now.study


def set_study(new: Study) -> None:
    """Take a whole study as it is: one that was loaded, or has an analysis more or fewer."""
    work().change(study=new)


def spec() -> Spec:
    """Everything that the user has chosen for the analysis on the screen."""
    return work().spec


def set_spec(new: Spec) -> None:
    """Edit the analysis on the screen. Choices that lose their meaning go, with a notice."""
    before, read = study(), survey()
    if read is None:
        return set_study(before.with_spec(new))
    new, notes = settled(before.spec, new, read)
    analyses = list(before.with_spec(new).analyses)
    for place, name in enumerate(before.names):
        if place != before.active:
            analyses[place], theirs = settled(before.analyses[place], analyses[place], read)
            work().notices.extend(f"{name}: {note}" for note in theirs)
    work().notices.extend(map(str, notes))
    return set_study(before.with_(analyses=analyses))


def update(**changes: Any) -> None:
    """Change some fields of the Spec. A value that is not valid raises and changes nothing."""
    set_spec(spec().with_(**changes))


def template() -> ClientTemplate | None:
    """The client's template, which outlasts a change of survey."""
    return work().now.template


def set_template(new: ClientTemplate | None) -> None:
    work().change(template=new)


def draft(kind: type[T]) -> T:
    """A screen's unfinished input: the visitor's one `kind()`, to be changed in place.

    It outlasts a reload and a move to another screen, and goes when the survey changes.
    """
    drafts = work().drafts
    if kind not in drafts:
        drafts[kind] = kind()
    return cast(T, drafts[kind])


def drop_draft(kind: type) -> None:
    work().drafts.pop(kind, None)


def notify(sentence: str) -> None:
    """Show a sentence for a few seconds, on whichever screen is drawn next."""
    work().notices.append(sentence)


def memo(slot: str, key: object, compute: Callable[[], T], *, keep: int = KEEP) -> T:
    """The value for this key and this survey. A slot holds the `keep` that were last asked for."""
    return work().cache.get(slot, source(), key, compute, keep)
