"""How much each driver's low scores hurt, against how much its high scores help."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from shapley_core.analysis import priorities
from shapley_core.analysis.fit import Fit, estimator
from shapley_core.analysis.uncertainty import LEVEL, false_discovery, interval
from shapley_core.engine import pool, regression
from shapley_core.engine.moments import Draws

MIN_BASE = 10
"""Fewer answers than this at either end, or in the middle, give no figure."""
RESAMPLES = 200
MUST_HAVE, DELIGHTER, EVEN = "Must-have", "Delighter", "Neither"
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
    labels, first, counts = zip(*rows.values(), strict=True)
    at = np.array(first)[:, None] + [0, 1]
    known = np.where(np.array(counts)[:, ::2] >= MIN_BASE, 1.0, np.nan)
    pairs, ends = effects[at] * known, interval(resampled, effects)[:, at] * known
    # A penalty is negative, so the two add up to how far the driver leans to its reward.
    lean = pairs.sum(axis=1)
    error = resampled[:, at].sum(axis=2).std(axis=0, ddof=1) + 1e-12
    clear = false_discovery(2 * ndtr(-np.abs(lean) / error)) < LEVEL
    leans = [clear & (lean < 0) & (pairs[:, 0] < 0), clear & (lean > 0) & (pairs[:, 1] > 0)]
    kinds = np.select(leans, [MUST_HAVE, DELIGHTER], EVEN)
    values = (labels, *pairs.T, *ends[:, :, 0], *ends[:, :, 1], *np.array(counts).T, kinds)
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)), index)
