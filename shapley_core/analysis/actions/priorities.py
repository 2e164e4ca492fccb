"""Importance against performance: what to fix first."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from shapley_core.analysis.base import Base
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import Roles, Term
from shapley_core.engine.kernels import Floats
from shapley_core.errors import ChoiceError

Measure = Literal["mean", "top_box"]
FIX_FIRST, KEEP_UP, FIX_LATER, MAINTAIN = QUADRANTS = (
    "Fix first",
    "Keep it up",
    "Fix later",
    "Good enough",
)


def ends(term: Term) -> tuple[float, float]:
    """The ends of its scale or, for a quantity, of its answers."""
    if scale := term.column.scale:
        return scale
    scores = term.column.scores()
    return float(np.nanmin(scores)), float(np.nanmax(scores))


def position(term: Term, base: Base, direction: int) -> Floats:
    """Each answer from 0 at the worst end of the scale to 1 at the best."""
    low, high = ends(term)
    placed = (base.scores(term) - low) / (high - low or 1.0)
    return 1 - placed if direction < 0 else placed


def mean(values: Floats, weights: Floats) -> float:
    """The weighted mean of the answers given."""
    given = ~np.isnan(values)
    return float(np.average(values[given], weights=weights[given])) if given.any() else np.nan


def top_box(low: float, high: float) -> float:
    """Where the top box starts: the best two of 4 to 11 points, or else the best quarter."""
    steps = high - low
    return high - 1 if 3 <= steps <= 10 and steps % 1 == 0 else low + 0.75 * steps


def performance(term: Term, base: Base, direction: int, measure: Measure) -> float:
    """From 0 to 100: the mean's place on the scale, or the percent in the top box."""
    placed = position(term, base, direction)
    if measure == "top_box":
        low, high = ends(term)
        start = (top_box(low, high) - low) / (high - low)
        placed = np.where(np.isnan(placed), np.nan, placed >= start - 1e-9)
    return 100 * mean(placed, base.weights)


def split(found: pd.DataFrame) -> tuple[float, float]:
    """Where the quadrants meet: the median score, which no outlier moves, and the mean share.

    A driver that is itself the median falls on the side that the mean score puts it.
    """
    scores = found["performance"]
    middle = scores.median()
    beyond = scores[(scores - middle) * (scores.mean() - middle) > 0]
    if (scores == middle).any() and len(beyond):
        middle = (middle + beyond.iloc[(beyond - middle).abs().argmin()]) / 2
    return float(middle), float(found["share"].mean())


def table(fit: Fit, base: Base, measure: Measure) -> pd.DataFrame:
    """The fit's shares against the base's scores, for the drivers that have a better end.

    Within a quadrant, drivers are ordered by share times room to improve.
    """
    if measure not in get_args(Measure):
        raise ChoiceError(f"Performance is “mean” or “top_box”, and not “{measure}”.")
    rows = {
        term.name: (
            term.label,
            share,
            end,
            mean(base.scores(term), base.weights),
            performance(term, base, end, measure),
        )
        for term, share, end in zip(
            base.roles.drivers, fit.comparable_shares, fit.better_end, strict=True
        )
        if end and term.name not in base.unscored
    }
    columns = ["label", "share", "direction", "mean", "performance"]
    found = pd.DataFrame(list(rows.values()), pd.Index(rows, name="driver"), columns).dropna()
    score, share = split(found)
    important, strong = found["share"] >= share, found["performance"] >= score
    quadrant = (2 * ~important + strong).to_numpy(dtype=int)
    found["quadrant"] = np.array(QUADRANTS)[quadrant]
    found["priority"] = found["share"] * (100 - found["performance"]) / 100
    return found.iloc[np.lexsort([-found["priority"].to_numpy(), quadrant])]


def scores(found: pd.DataFrame, roles: Roles, by_theme: bool) -> "pd.Series[float]":
    """A table's performance in the drivers' order, or each theme's mean of it."""
    values = found["performance"].reindex([driver.name for driver in roles.drivers])
    if not by_theme:
        return values
    return pd.Series([values.iloc[list(own)].mean() for _, own in roles.groups], roles.group_names)
