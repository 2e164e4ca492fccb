"""What the resamples say: intervals, ranks, ties, and which drivers could be noise."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.protocol import Resamples
from shapley_core.engine import regression
from shapley_core.engine.kernels import Flags, Floats, Ints

LEVEL = 0.05
ENDS = (LEVEL / 2, 1 - LEVEL / 2)


def interval(resampled: Floats, estimate: Floats) -> Floats:
    """The percentile interval as [end, column], stretched where needed to hold the estimate."""
    low, high = np.quantile(resampled, ENDS, axis=0)
    return np.array([np.minimum(low, estimate), np.maximum(high, estimate)])


def leads(resampled: Floats) -> Flags:
    """[a, b]: the 95% interval for a's share less b's lies above zero."""
    return (
        np.array([(own[:, None] > resampled + 1e-9).mean(axis=0) for own in resampled.T]) > ENDS[1]
    )


def false_discovery(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p-values. NaN is no test."""
    tested, adjusted = ~np.isnan(p_values), p_values.copy()
    if tested.any():
        # Importing scipy.stats takes half a second, which most analyses need not pay.
        from scipy.stats import false_discovery_control

        adjusted[tested] = false_discovery_control(p_values[tested].clip(0, 1))
    return adjusted


@dataclass(frozen=True)
class Uncertainty:
    resamples: Resamples
    shares: Floats
    ranks: Ints
    """Both as [low or high, driver]."""
    top_three: Floats
    p_value: Floats
    model_p_value: float
    """For the drivers taken together."""

    @classmethod
    def of(cls, fit: Fit, count: int, seed: int) -> "Uncertainty":
        """It is kept with the fit's base, for every presentation of the fit."""
        return fit.base.kept(("uncertainty", count, seed), lambda: cls._drawn(fit, count, seed))

    @classmethod
    def _drawn(cls, fit: Fit, count: int, seed: int) -> "Uncertainty":
        resamples = fit.resample(count, seed)
        shares = resamples.shares
        # Twins have one share, so they have one rank.
        rank = 1 + np.array([(shares > own[:, None] + 1e-9).sum(axis=1) for own in shares.T]).T
        return cls(
            resamples,
            interval(shares, fit.shares),
            np.quantile(rank, ENDS, axis=0, method="inverted_cdf").astype(np.int64),
            (rank <= 3).mean(axis=0),
            _noise_p_values(fit, resamples),
            _model_p_value(fit, resamples),
        )


def _noise_p_values(fit: Fit, resamples: Resamples) -> Floats:
    """Test that a driver has no link with the outcome, either alone or beside the other drivers.

    A true importance of zero implies both, so twice the smaller p-value is valid. Each Wald
    statistic uses the resamples' variance, which allows for weights, blanks and several rows a
    person, but never exceeds the textbook one: resamples understate the variance of a rare tick.
    """
    base, (alone, unique) = fit.base, fit.alone_and_unique
    rows = base.effective_n
    tests = (
        (fit.matrix[:-1, -1], resamples.link, alone / (fit.matrix[-1, -1] - alone).clip(1e-15), 0),
        (
            regression.coefficients(fit.matrix),
            resamples.coefficient,
            unique / fit.unexplained,
            len(fit.matrix) - 2,
        ),
    )
    p_values = np.ones((2, base.game.size))
    for test, (estimate, resampled, ratio, others) in enumerate(tests):
        freedom = max(rows - base.fixed - others - 2, 1.0)
        for driver, width in enumerate(base.game.widths):
            own = base.game.columns([driver])
            moved = resampled[:, own] - estimate[own]
            variance = moved.T @ moved / len(moved) + 1e-18 * np.eye(width)
            wald = estimate[own] @ np.linalg.pinv(variance, hermitian=True) @ estimate[own]
            statistic = max(min(wald, ratio[driver] * freedom), 0.0) / width
            p_values[test, driver] = fdtrc(width, min(freedom, base.effective_people), statistic)
    return np.asarray(np.minimum(2 * p_values.min(axis=0), 1.0))


def _model_p_value(fit: Fit, resamples: Resamples) -> float:
    """The F test that no driver is linked with the outcome: the lower of the textbook statistic
    and the Wald statistic from the resamples, as for one driver."""
    base, link = fit.base, fit.matrix[:-1, -1]
    columns = max(int(np.linalg.matrix_rank(fit.matrix[:-1, :-1], tol=1e-9, hermitian=True)), 1)
    freedom = max(base.effective_n - base.fixed - columns - 1, 1.0)
    statistic = (fit.matrix[-1, -1] / fit.unexplained - 1) * freedom
    moved = resamples.link - link
    if (spare := len(moved) - columns - 1) > 0:
        # The inverse of an estimated variance is too large by resamples / spare.
        variance = moved.T @ moved / spare + 1e-18 * np.eye(len(link))
        statistic = min(statistic, link @ np.linalg.pinv(variance, hermitian=True) @ link)
    return float(fdtrc(columns, min(freedom, base.effective_people), max(statistic, 0) / columns))
