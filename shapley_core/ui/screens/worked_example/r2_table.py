"""The worked example's table of R² values, and the controls that change it.

Predictors are the letters A to E, so that a model's name stays short whatever the questions were.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, groupby
from string import ascii_uppercase

import streamlit as st

from shapley_core.analysis.worked import MAX_PREDICTORS, Table
from shapley_core.errors import ChoiceError, ShapleyError
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.text import plain

Model = tuple[str, ...]

# Parts of the outcome's variance, each under the predictors that can explain it. A model's R² is
# the sum of the parts that it reaches. B explains nothing that A does not.
PARTS = {"A": 0.14, "AB": 0.2, "AD": 0.06, "C": 0.06, "CE": 0.04, "D": 0.1, "E": 0.02}


def models(count: int) -> list[Model]:
    """Every combination of the first `count` letters, smallest first."""
    letters = ascii_uppercase[:count]
    return [model for size in range(count + 1) for model in combinations(letters, size)]


def resized(table: Table, count: int) -> dict[Model, float]:
    """The table for `count` predictors. A model that is new to it is never below its submodels."""
    new: dict[Model, float] = {}
    for model in models(count):
        usual = round(sum(part for who, part in PARTS.items() if set(who) & set(model)), 9)
        within = (r2 for smaller, r2 in new.items() if set(smaller) < set(model))
        new[model] = table[model] if model in table else max([usual, *within])
    return new


@dataclass
class Example:
    table: dict[Model, float] = field(default_factory=lambda: resized({}, 3))
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each letter's wording, where the table came from an analysis."""
    outcome: str = ""
    remarks: str = ""
    loaded: Mapping[Model, float] = field(default_factory=dict)
    """The table as it came from the analysis."""

    @property
    def source(self) -> str:
        """Where the numbers came from, and whether they still are the analysis's own."""
        if self.table != self.loaded:
            return (
                f"You have changed these values, so they are no longer those of “{self.outcome}”. "
                "Your analysis is untouched."
            )
        return f"Loaded from your analysis of “{self.outcome}”. {self.remarks}".strip()

    @property
    def letters(self) -> Model:
        return max(self.table, key=len)

    def worded(self) -> dict[Model, float]:
        """The table as the charts name it: "Seat comfort (B)"."""
        names = {letter: f"{label} ({letter})" for letter, label in self.labels.items()}
        return {tuple(names.get(x, x) for x in model): r2 for model, r2 in self.table.items()}

    def reset(self) -> None:
        self.table, self.labels = resized({}, 3), {}

    def load(self, table: Table, outcome: str, remarks: str) -> None:
        names = max(table, key=len)
        self.labels = dict(zip(ascii_uppercase, names, strict=False))
        by_set = {frozenset(model): r2 for model, r2 in table.items()}
        self.table = {
            model: by_set[frozenset(map(self.labels.__getitem__, model))]
            for model in models(len(names))
        }
        self.loaded, self.outcome, self.remarks = dict(self.table), outcome, remarks


def edited_example() -> Example:
    """Show the controls, and return the visitor's example. A new survey starts it afresh."""
    example = state.draft(Example)
    _toolbar(example)
    if example.labels:
        st.caption(plain(example.source))
        st.markdown("  \n".join(f"**{x}** {plain(label)}" for x, label in example.labels.items()))
    # The empty model shares a row with the single predictors.
    for _, row in groupby(example.table, key=lambda model: max(len(model), 1)):
        with st.container(horizontal=True, gap="xsmall"):
            for model in row:
                _r2_input(example, model)
    return example


def _toolbar(example: Example) -> None:
    def resize() -> None:
        example.table = resized(example.table, st.session_state["predictors"])

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        place = st.container(width="content")
        load = st.button("Use my analysis", size="small")
        if st.button("Reset", size="small"):
            example.reset()
    if load:
        try:
            _load_own(example)
        except ShapleyError as error:
            st.info(plain(str(error)))
    if not example.labels:
        st.session_state["predictors"] = len(example.letters)
        counts = range(2, MAX_PREDICTORS + 1)
        place.segmented_control(
            "Predictors", counts, key="predictors", required=True, on_change=resize
        )


def _load_own(example: Example) -> None:
    chosen = state.spec().drivers
    result = analysis.current() if 2 <= len(chosen) <= MAX_PREDICTORS else None
    if result is None:
        raise ChoiceError(
            f"On the Drivers screen, choose an outcome and 2 to {MAX_PREDICTORS} drivers, and then "
            f"come back here. You have {len(chosen) or 'none'} at the moment."
        )
    source, kind = [], result.fit.kind
    if kind.fit_name != "R²":
        source.append(f"Its model is {kind.phrase}, so these are {kind.fit_name} values.")
    if result.spec.controls:
        source.append("Its controls are in every model, so even “None” has an R².")
    if result.spec.themes:
        source.append("Themes are left aside, so the shares can differ from the Drivers screen's.")
    example.load(result.r2_table(), result.roles.outcome.label, " ".join(source))


def _r2_input(example: Example, model: Model) -> None:
    key = f"r2-{''.join(model)}"

    def keep() -> None:
        example.table[model] = st.session_state[key]

    st.session_state[key] = float(example.table[model])
    label = "+".join(model) or "None"
    st.number_input(
        label, key=key, on_change=keep, step=0.05, format="%.3f", width=86, disabled=not model
    )
