"""How much each driver's low scores hurt, against how much its high scores help."""

from collections.abc import Callable
from itertools import chain

import numpy as np
import pandas as pd
from scipy.special import ndtr

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.base import standardise
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.sample import estimator
from shapley_core.analysis.uncertainty import LEVEL, false_discovery, interval
from shapley_core.common import progress
from shapley_core.engine import pool, regression
from shapley_core.engine.kernels import Floats
from shapley_core.engine.moments import Draws

MIN_BASE = 10
"""Fewer answers than this at either end, or in the middle, give no figure."""
RESAMPLES = 200
MUST_HAVE, DELIGHTER, EVEN = "Must-have", "Delighter", "Neither"
_COLUMNS = [
    "label", "penalty", "reward", "penalty_low", "penalty_high", "reward_low", "reward_high",
    "n_low", "n_middle", "n_high", "kind",
]  # fmt: skip


def _position(fit: Fit, place: int) -> Floats:
    return priorities.position(fit.base.roles.drivers[place], fit.base, fit.better_end[place])


def _bands(fit: Fit, place: int) -> Floats:
    """Whether each answer is in the worst 40% of the scale, and whether in the best.

    A four-point scale keeps its inner two as the middle.
    """
    placed, (low, high) = _position(fit, place), priorities.ends(fit.base.roles.drivers[place])
    edge = 0.3 if high - low == 3 else 0.4 - 1e-9
    return np.where(np.isnan(placed), np.nan, [placed < edge, placed > 1 - edge])


def _slope_and_bend(fit: Fit, place: int) -> Floats:
    placed = _position(fit, place)
    return np.array([placed, np.abs(placed - 0.5)])


def bases(fit: Fit) -> dict[int, tuple[int, int, int]]:
    """The low, middle and high answers of each driver that has a middle, by the driver's place."""
    base, found = fit.base, {}
    for place, term in enumerate(base.roles.drivers):
        if (
            fit.better_end[place]
            and term.column.kind != "binary"
            and term.name not in base.unscored
        ):
            bands = _bands(fit, place)
            low, high = (bands == 1).sum(axis=1).tolist()
            if (middle := int((bands.sum(axis=0) == 0).sum())) >= MIN_BASE:
                found[place] = (low, middle, high)
    return found if base.n >= 2 * (len(base.columns) + len(found)) else {}


def _regress(fit: Fit, places: list[int], recode: Callable[[Fit, int], Floats]) -> Floats:
    """[the sample and then each resample, driver, its two columns]: what they do for the outcome.

    The other drivers and the controls are in the model as they are.
    """
    base = fit.base
    others = base.game.columns(i for i in range(base.game.size) if i not in places)
    rest = base.columns[[*range(1, 1 + base.fixed), *(1 + base.fixed + others), -1]]
    columns = np.ones((1 + 2 * len(places) + len(rest), base.n))
    for at, place in enumerate(places):
        columns[1 + 2 * at : 3 + 2 * at] = recode(fit, place)
    columns[-len(rest) :] = rest
    spread = standardise(columns)[1][1 : 1 + 2 * len(places)]
    method = estimator(base.missing, columns, base.weights)
    with pool.one_blas_thread:
        batches = method.resampled(Draws.of(base.person, RESAMPLES, base.spec.seed))
        found = np.concatenate(
            list(map(regression.coefficients, chain([method.covariance[None]], batches)))
        )
    units = -base.spread[-1] if fit.lower_is_better else base.spread[-1]
    return np.asarray(found[:, : len(spread)] * units / spread).reshape(len(found), -1, 2)


def table(fit: Fit) -> pd.DataFrame:
    """One row per driver with a middle to its scale, in the outcome's units; positive is better.

    Penalty and reward are the two bands against the middle, all drivers in one regression. They
    differ even on a straight line where answers are skewed, so `kind` comes from a second
    regression, which tests whether the line itself bends at the middle of the scale.
    """
    counts, drivers = bases(fit), fit.base.roles.drivers
    index = pd.Index([drivers[place].name for place in counts], name="driver")
    if not counts:
        return pd.DataFrame(columns=_COLUMNS, index=index)
    effects, shapes = (
        _regress(fit, list(counts), how) for how in progress.stages([_bands, _slope_and_bend])
    )
    sizes = np.array(list(counts.values()))
    known = np.where(sizes[:, ::2] >= MIN_BASE, 1.0, np.nan)
    pairs, ends = effects[0] * known, interval(effects[1:], effects[0]) * known
    bend, error = shapes[0, :, 1] * known.prod(axis=1), shapes[1:, :, 1].std(axis=0, ddof=1) + 1e-12
    clear = (false_discovery(2 * ndtr(-np.abs(bend) / error)) < LEVEL) & (
        bend * pairs.sum(axis=1) > 0
    )
    leans = [clear & (bend < 0) & (pairs[:, 0] < 0), clear & (bend > 0) & (pairs[:, 1] > 0)]
    kinds = np.select(leans, [MUST_HAVE, DELIGHTER], EVEN)
    labels = [drivers[place].label for place in counts]
    values = (labels, *pairs.T, *ends[:, :, 0], *ends[:, :, 1], *sizes.T, kinds)
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)), index)
