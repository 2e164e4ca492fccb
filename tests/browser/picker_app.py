"""A small app around the picker alone, whose reruns can be slowed and whose Spec is on show."""

import time

import numpy as np
import pandas as pd
import streamlit as st

from shapley_core.analysis.study.study import Study
from shapley_core.survey import read_survey
from shapley_core.ui.screens.drivers import roles
from shapley_core.ui.session import state
from shapley_core.ui.session.source import Source
from shapley_core.ui.widgets.picker import GROUPS, Choice, Zone, picker
from shapley_core.ui.widgets.text import plain

MARKUP = (
    "![x](http://127.0.0.1:9/x.png) [link](http://127.0.0.1:9/)",
    "<img src=x onerror=alert(1)> <b>bold</b> &amp; &#35;",
    "http://127.0.0.1:9/a www.example.invalid WWW.example.invalid ann@example.invalid",
    "$x^2$ $$y$$ `code` *a* __b__ ~~c~~ a|b \\* back\\",
    ":smile: :+1: :material/home: :material_home: :streamlit: 10:30",
    ":red[r] :blue-background[b] :small[s] :help[] :color[c]{foreground=red}",
    "a -> b <- c <-> d -- e >= f <= g ~= h",
    "# heading",
    "- item",
    "1. first",
    "2) second",
    "> quote",
    "---",
    "[^1] [x]: y",
)
OPENING = "Thinking about your most recent visit to our café in town how happy were you with the"
ENDINGS = ("coffee", "cakes", "seats and tables that were free when you came and the car parking")


def make_survey(extra, alike):
    rng = np.random.default_rng(0)
    names = ["Overall", "Price", "Speed", "Staff", "Range", "Café", "2024", "__proto__", MARKUP[1]]
    names += [f"How good is the app? [{item}]" for item in ("Design", "Search", "Checkout")]
    names += [f"{OPENING} {item}" for item in ENDINGS] * bool(alike)
    names += [
        f"Thinking about visit {i // 20} to one of our stores in the last twelve months, how "
        f"satisfied were you? [Aspect number {i} of the service that you received there]"
        for i in range(extra)
    ]
    frame = pd.DataFrame(rng.integers(1, 6, (60, len(names))), columns=names)
    others = {
        "Region": rng.choice(["North", "South", "East"], 60),
        "Wt": rng.uniform(0.5, 2, 60),
        "Finished on": pd.date_range("2024-01-01", periods=60),
    }
    return read_survey(pd.concat([frame, pd.DataFrame(others)], axis="columns"))


def start():
    if state.survey() is None:
        survey = make_survey(int(st.query_params.get("extra", 0)), st.query_params.get("alike"))
        state.set_source(Source(survey), Study())
    # A busy loop of Python holds up a rerun in the same way.
    time.sleep(float(st.query_params.get("delay", 0)))


def drivers():
    start()
    left, right = st.columns([2, 3])
    with left:
        spec = roles.choose()
    right.button(
        "Drop the first driver", on_click=lambda: state.update(drivers=state.spec().drivers[1:])
    )
    right.button("Load", on_click=lambda: state.update(outcome="Staff", drivers=("Price", "Gone")))
    right.container(key="spec").text(spec.model_dump_json())


def compare():
    start()
    picker(
        state.prepared(),
        [Zone("by", "Compare by", "A segment, wave or date")],
        st.session_state.get("by", Choice({})),
        key="compare",
        wanted=GROUPS,
        on_change=lambda choice: st.session_state.update(by=choice),
    )


def texts():
    with st.container(key="texts"):
        for text in MARKUP:
            st.markdown(plain(text))
            st.warning(plain(text))
            st.checkbox(plain(text))


if __name__ == "__main__":
    st.set_page_config(layout="wide")
    st.navigation([st.Page(page) for page in (drivers, compare, texts)], position="top").run()
