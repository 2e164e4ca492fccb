"""How much each driver's low scores hurt, against how much its high scores help."""

import numpy as np
import pandas as pd

from shapley_core.analysis import priorities
from shapley_core.analysis.fit import Fit, estimator
from shapley_core.analysis.uncertainty import ENDS, interval
from shapley_core.engine import pool, regression
from shapley_core.engine.moments import Draws

MIN_BASE = 10
"""Fewer answers than this at either end, or in the middle, give no figure."""
RESAMPLES = 200
MUST_HAVE, DELIGHTER, EVEN = "Must-have", "Delighter", "No clear lean"
_COLUMNS = [
    "label", "penalty", "reward", "penalty_low", "penalty_high", "reward_low", "reward_high",
    "n_low", "n_middle", "n_high", "kind",
]  # fmt: skip


def table(fit: Fit) -> pd.DataFrame:
    """One row per driver with a middle to its scale, in the outcome's units.

    All drivers are in one regression, each as two dummies: the worst 40% of its scale and the best
    40%, against the middle. A four-point scale has its inner two as the middle.
    """
    base = fit.base
    columns, rows = [*base.columns[: 1 + base.fixed]], {}
    for place, term in enumerate(base.roles.drivers):
        if fit.direction[place] and term.column.kind != "binary":
            placed = priorities.position(term, base, fit.direction[place])
            low, high = priorities.ends(term)
            edge = 0.3 if high - low == 3 else 0.4 - 1e-9
            worst, best = placed < edge, placed > 1 - edge
            counts = (worst.sum(), (~np.isnan(placed) & ~worst & ~best).sum(), best.sum())
            if counts[1] >= MIN_BASE:
                rows[term.name] = (term.label, len(columns) - 1, counts)
                columns += [np.where(np.isnan(placed), np.nan, end) for end in (worst, best)]
                continue
        columns += [*base.columns[1 + base.fixed + base.game.columns([place])]]
    index = pd.Index(rows, name="driver")
    if not rows or base.n < 2 * len(columns):
        return pd.DataFrame(columns=_COLUMNS, index=index[:0])

    method = estimator(base.missing, np.array([*columns, base.columns[-1]]), base.weights)
    effects = regression.coefficients(method.covariance) * base.spread[-1]
    with pool.one_blas_thread:
        batches = method.resampled(Draws.of(base.person, RESAMPLES, base.spec.seed))
        resampled = np.concatenate(list(map(regression.coefficients, batches))) * base.spread[-1]
    ranges = interval(resampled, effects).T

    def row(label: str, at: int, counts: tuple[int, int, int]) -> tuple[object, ...]:
        known = np.where(np.array(counts[::2]) >= MIN_BASE, 1.0, np.nan)
        lean = np.quantile(resampled[:, at] + resampled[:, at + 1], ENDS) * known.prod()
        kind = (
            MUST_HAVE
            if lean[1] < 0 > effects[at]
            else DELIGHTER
            if lean[0] > 0 < effects[at + 1]
            else EVEN
        )
        ends = (ranges[at : at + 2] * known[:, None]).ravel()
        return (label, *effects[at : at + 2] * known, *ends, *counts, kind)

    return pd.DataFrame([row(*one) for one in rows.values()], index, _COLUMNS)
