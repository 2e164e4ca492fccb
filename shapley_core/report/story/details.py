"""The evidence behind the shares: the base, dominance, cross-checks and other choices."""

import numpy as np
import pandas as pd

from shapley_core.analysis.models import MODELS
from shapley_core.analysis.result import Result
from shapley_core.common.words import listed
from shapley_core.report.exhibit import Cell, Series, SeriesChart, Table
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import BLANK, cell
from shapley_core.report.story.shares import Shares

MAX_LINES = 6
_LEVELS = {"complete": "**", "conditional": "*"}
_MEASURES = {
    "first": "Alone",
    "last": "Unique",
    "betasq": "Beta squared",
    "pratt": "Pratt",
    "johnson": "Johnson’s relative weight",
    "car": "CAR score squared",
}


def base(result: Result) -> Table:
    used = result.base
    rows = [(Cell(step), cell(count, ",")) for step, count in used.steps]
    rows.append((Cell("Unweighted base", strong=True), cell(used.n, ",")))
    if used.people < used.n:
        rows.append((Cell("People behind those rows"), cell(used.people, ",")))
    rows.append((Cell("Weighted base"), cell(used.weighted_n, ",.0f")))
    rows.append((Cell("Effective base"), cell(used.effective_n, ",.0f")))
    worst, cost = result.roles.drivers[int(used.sole_blanks.argmax())], int(used.sole_blanks.max())
    return Table(
        key="base",
        name="Base",
        headline=f"The analysis uses {used.n:,} of {used.steps[0][1]:,} rows",
        footnote=wording.sentences(
            f"{used.complete:,} of the {used.eligible:,} rows with an outcome have every answer.",
            f"{worst.mention} costs the most: {cost:,} more would be complete without it."
            * bool(cost),
            f"Method: {wording.MISSING[used.missing]}.",
        ),
        how_to_read="Each row shows what is left after a step. The effective base is the number "
        "of unweighted rows that would be as precise.",
        columns=("Step", "Rows"),
        rows=tuple(rows),
    )


def robustness(result: Result) -> Table:
    found = result.robustness
    rows = tuple(
        (Cell(str(choice)), cell(n, ","), Cell("; ".join(top)), cell(change))
        for choice, n, top, change in found.table.itertuples()
    )
    return Table(
        key="robustness",
        name="Does the ranking hold?",
        headline=found.sentence.rstrip("."),
        footnote=wording.footnote(result),
        how_to_read="Each row is the whole analysis again with one choice changed.",
        columns=("Choice", "Base", "Top drivers, in order", "Largest change (points)"),
        rows=rows,
    )


def _note(result: Result, *, by_subset: bool = False) -> str:
    details = result.details
    return wording.sentences(
        wording.base_note(result),
        f"From the {MODELS[details.model].phrase} model.",
        "Themes are ignored here." * bool(result.roles.themes),
        "From a sample of the subsets." * (by_subset and not details.exact),
    )


def _ranked(result: Result, table: pd.DataFrame) -> list[tuple[Cell, np.ndarray]]:
    shares = Shares.of(result)
    return [(Cell(shares.labels[i]), table.to_numpy()[i]) for i in shares.order]


def _by_size(result: Result, key: str, name: str, values: pd.DataFrame, how: str) -> Table:
    return Table(
        key=key,
        name=name,
        headline=f"{name}, by the number of drivers in the model",
        footnote=_note(result, by_subset=key == "coefficient_by_size"),
        how_to_read=how,
        columns=("Driver", *map(str, values.columns)),
        rows=tuple(
            (label, *(cell(v, ".3f") for v in row)) for label, row in _ranked(result, values)
        ),
    )


def gain_by_size(result: Result) -> Table:
    how = "What the driver adds to R², on average. The mean of a row is its Shapley value."
    return _by_size(result, "gain_by_size", "Mean gain in R²", result.gain_by_size, how)


def coefficient_by_size(result: Result) -> Table:
    how = "The driver’s coefficient in its own units, averaged over the models that hold it."
    values = result.coefficient_by_size
    return _by_size(result, "coefficient_by_size", "Mean coefficient", values, how)


def r2_by_size(result: Result) -> Table:
    how = "The mean R² of the models that hold the driver."
    return _by_size(result, "r2_by_size", "Mean R²", result.r2_by_size, how)


def gain_chart(result: Result) -> SeriesChart:
    rows = _ranked(result, result.gain_by_size)[:MAX_LINES]
    first, last = rows[0][1][[0, -1]]
    return SeriesChart(
        key="gain_chart",
        name="Gain by model size",
        headline=f"{wording.quote(rows[0][0].text)} adds {first:.2f} to R² alone, and {last:.2f} "
        "beside all the other drivers",
        footnote=wording.sentences(f"The top {len(rows)} drivers.", _note(result)),
        how_to_read="A line that falls steeply is a driver that overlaps much with the others.",
        form="lines",
        measure="Mean gain in R², by drivers in the model",
        categories=tuple(map(str, result.gain_by_size.columns)),
        series=tuple(
            Series(label.text, tuple(row.tolist()), tuple(f"{v:.3f}" for v in row))
            for label, row in rows
        ),
    )


def dominance(result: Result) -> Table:
    shares = Shares.of(result)
    order = shares.order
    wins, levels = result.dominance.to_numpy(), result.dominance_levels.to_numpy()

    def contest(i: int, j: int) -> Cell:
        if i == j:
            return Cell(BLANK)
        text = f"{wins[i, j]:.0%}{_LEVELS.get(levels[i, j], '')}"
        return Cell(text, 100 * wins[i, j], wins[i, j], strong=levels[i, j] == "complete")

    complete = int((levels == "complete").sum())
    return Table(
        key="dominance",
        name="Dominance",
        headline=f"In {complete} of {len(order) * (len(order) - 1) // 2} pairs, one driver adds "
        "more than the other in every model",
        footnote=wording.sentences(
            "The percent of models to which the row adds more than the column. ** Complete "
            "dominance: in all. * Conditional: on average at every model size. General dominance "
            "is the order of the Shapley values.",
            _note(result, by_subset=True),
        ),
        how_to_read="Complete dominance is the strongest sign that one driver outranks another.",
        columns=("Driver", *(f"vs {place}" for place in range(1, len(order) + 1))),
        rows=tuple(
            (Cell(f"{place}. {shares.labels[i]}"), *(contest(i, j) for j in order))
            for place, i in enumerate(order, start=1)
        ),
    )


def cross_checks(result: Result) -> Table:
    found = result.cross_checks[list(_MEASURES)]
    top = result.table["share"].idxmax()
    others = [name for key, name in _MEASURES.items() if found[key].fillna(-1).idxmax() != top]
    verdict = f"but not by {listed(others)}" if others else "and by every other measure"
    values = pd.concat([result.table["importance"], found], axis=1)
    return Table(
        key="cross_checks",
        name="Cross-checks",
        headline=f"{wording.quote(str(result.table.at[top, 'label']))} comes first by Shapley "
        f"value, {verdict}",
        footnote=wording.sentences(
            "Alone: R² with no other driver. Unique: R² lost when it is dropped. Beta squared: its "
            "squared standardised coefficient. Pratt: that coefficient times its correlation. "
            "Johnson and CAR approximate Shapley values. These six are from the linear model.",
            wording.base_note(result),
        ),
        how_to_read="Other measures of importance, in R² units. None of them is the share.",
        columns=("Driver", "Shapley", *_MEASURES.values()),
        rows=tuple(
            (label, *(cell(v, ".3f") for v in row)) for label, row in _ranked(result, values)
        ),
    )
