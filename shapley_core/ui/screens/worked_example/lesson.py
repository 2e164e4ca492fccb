"""The worked example's arithmetic and explanations, worded for whatever the table holds."""

from itertools import permutations

import pandas as pd

from shapley_core.analysis import worked
from shapley_core.report.exhibit import Cell, Statements, Table

_VISIBLE = 0.0005
"""A difference in R² that shows at three decimals."""


def _r2(value: float, *, strong: bool = False) -> Cell:
    return Cell(f"{max(value, 0):.3f}", value, strong=strong)


def gains_table(table: worked.Table, name: str) -> Table:
    """Each gain that one predictor brings, its weight, and their weighted sum."""
    names = max(table, key=len)
    orders = list(permutations(names))

    def reached_by(before: tuple[str, ...]) -> Cell:
        ways = [order for order in orders if set(order[: order.index(name)]) == set(before)]
        listed = ", ".join(map("".join, ways))
        return Cell(listed if len(names) <= 3 else f"{len(ways)} of {len(orders)}")

    gains = worked.gains(table, name).to_dict("records")
    rows = [
        (
            Cell("+".join(row["before"]) or "None"),
            reached_by(row["before"]),
            _r2(row["without"]),
            _r2(row["with_"]),
            _r2(row["gain"], strong=True),
            Cell(str(row["weight"]), float(row["weight"])),
            _r2(row["gain"] * row["weight"]),
        )
        for row in gains
    ]
    total = _r2(worked.shapley_values(table)["importance"][name], strong=True)
    foot = (Cell("Importance", strong=True), *[Cell("")] * 4, Cell("1", 1), total)
    return Table(
        key="gains",
        name="Gains",
        headline=f"{name} adds {total.text} to R² on average: that is its importance",
        footnote=(
            f"{len(names)} predictors can enter a model in {len(orders)} orders, which count "
            f"equally. A gain’s weight is the fraction of those orders in which {name} finds just "
            "these predictors already in."
        ),
        columns=(
            "Already in",
            "Orders of entry",
            f"R² without {name}",
            f"R² with {name}",
            "Gain",
            "Weight",
            "Gain × weight",
        ),
        rows=(*rows, foot),
    )


def importance_table(table: worked.Table) -> Table:
    """Every predictor's importance and share, which add up to all that the predictors explain."""
    values = worked.shapley_values(table)
    total = values["importance"].sum()
    rows = [
        (Cell(name), _r2(importance), Cell(f"{share:.1f}%", share))
        for name, importance, share in values.itertuples()
    ]
    foot = (Cell("Total", strong=True), _r2(total, strong=True), Cell("100.0%", 100, strong=True))
    return Table(
        key="importances",
        name="Importances",
        headline=f"The importances add up to {total:.3f}, all that the predictors explain",
        footnote="Nothing is counted twice or left over. A share is an importance over that total.",
        columns=("Predictor", "Importance", "Share"),
        rows=(*rows, foot),
    )


def why_they_differ(table: worked.Table) -> Statements:
    """What judging each predictor alone gets wrong in this table."""
    values = worked.shapley_values(table)
    importance: dict[str, float] = dict(zip(values.index, values["importance"], strict=True))
    gains = {name: worked.gains(table, name)["gain"] for name in importance}
    alone = {name: own.iloc[0] for name, own in gains.items()}
    summed, together = sum(alone.values()), sum(importance.values())
    if all(abs(alone[name] - importance[name]) < _VISIBLE for name in importance):
        headline = "Here the two views agree"
        why = "Each predictor’s average gain is just what it explains alone."
    else:
        headline = _most_flattered(alone, importance) or "Why the two views differ"
        why = "One at a time, a predictor is judged only on going first, so " + (
            "whatever two of them both explain is counted twice."
            if summed > together
            else "whatever they explain only in company is missed."
        )
    why += f" Taken alone they add up to {summed:.3f}, and together they explain {together:.3f}."
    stories = [(name, _story(name, own, importance)) for name, own in gains.items()]
    return Statements(key="why", name="Why", headline=headline, items=(("Why", why), *stories))


def _most_flattered(alone: dict[str, float], importance: dict[str, float]) -> str | None:
    """The lead of one predictor over another that going first exaggerates most, if there is one."""
    leads = [
        (alone[big] / alone[small], importance[big] / importance[small], big, small)
        for big, small in permutations(alone, 2)
        if alone[big] > 1.1 * alone[small] and alone[small] > _VISIBLE
    ]
    seeming, real, big, small = max(
        leads, key=lambda lead: lead[0] / lead[1], default=(1, 1, "", "")
    )
    if seeming < 1.1 * real:
        return None
    if round(real, 1) == 1:
        truth = "they matter equally"
    else:
        truth = f"{small} matters more" if real < 1 else f"it is {_times(real)}"
    return f"Alone, {big} looks {_times(seeming)} as {small}. Over all the orders, {truth}"


def _times(ratio: float) -> str:
    return "twice as important" if round(ratio, 1) == 2 else f"{ratio:.1f} times as important"


def _story(name: str, gains: pd.Series, importance: dict[str, float]) -> str:
    """How one predictor fares first and last. `gains` run from the empty model to the fullest."""
    first, last = gains.iloc[0], gains.iloc[-1]
    others = [other for other in importance if other != name]
    after_one = gains.iloc[1 : len(importance)].to_numpy()
    in_common = first - after_one.min()
    if gains.max() - gains.min() < _VISIBLE:
        reason = "It overlaps with no other, so it keeps all of its credit"
    elif last > first + _VISIBLE:
        reason = "It explains more once the others are in the model"
    elif in_common > _VISIBLE:
        partner = others[after_one.argmin()]
        reason = f"It has {in_common:.3f} in common with {partner}, and they share that credit"
    else:
        reason = "What it adds depends on which of the others are in"
    return (
        f"Adds {first:.3f} when it goes first and {_r2(last).text} when it goes last. {reason}. "
        f"Its importance is {importance[name]:.3f}."
    )
