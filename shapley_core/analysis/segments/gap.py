"""Why two groups' levels differ: a pooled Oaxaca–Blinder decomposition.

One weighted regression of the outcome, in the level's units, on the drivers, the controls and an
indicator for each group gives the coefficients. A driver's contribution is its coefficient times
the change in its mean. The controls' is the mix, and what is left of the gap is unexplained.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from shapley_core.analysis.base import model_columns, standardise
from shapley_core.analysis.level import Level
from shapley_core.analysis.models.sample import estimator
from shapley_core.analysis.result import Result
from shapley_core.analysis.roles import Roles
from shapley_core.analysis.segments.grouping import Grouping
from shapley_core.analysis.segments.means import ratio
from shapley_core.analysis.segments.standings import Standings
from shapley_core.analysis.uncertainty import LEVEL, false_discovery, interval
from shapley_core.engine import pool, regression
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.moments import Draws
from shapley_core.errors import DataError

RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class PooledModel:
    """One regression serves every pair of a column's groups, so the steps between them add up.

    Arrays whose first axis is the resample have the sample itself first.
    """

    rows: Ints
    """Everyone with a weight."""
    columns: Floats
    """[column, row]: the controls, drivers and outcome, in standard deviations."""
    spread: Floats
    starts: Ints
    """Where each driver's columns start, and then the outcome's."""
    draws: Draws
    coefficients: Floats
    """[resample, column]"""

    @classmethod
    def of(cls, result: Result, grouping: Grouping) -> "PooledModel":
        key = "pooled model", grouping, result.metric.kind
        return result.base.kept(key, lambda: cls._fitted(result, grouping))

    @classmethod
    def _fitted(cls, result: Result, grouping: Grouping) -> "PooledModel":
        base, topline = result.base, result.base.topline
        rows = np.flatnonzero(topline.weights > 0)
        columns, widths = model_columns(base.roles.terms, rows)
        columns[-1] = result.outcome_values[rows]
        spread = standardise(columns)[1]
        person = np.unique(topline.person[rows], return_inverse=True)[1]
        count, width = min(base.spec.resamples, RESAMPLES), len(columns) + len(grouping.names)
        draws = Draws.of(person, count, base.spec.seed, width)

        group = grouping.codes[rows]
        used = np.flatnonzero((group >= 0) & np.isin(rows, base.rows))
        present = np.unique(group[used])
        if len(used) <= len(columns) + len(present):
            raise DataError(
                "Too few people in these groups answered every question to say why they differ."
            )
        indicators = group[used] == present[1:, None]
        design = np.concatenate([columns[:1, used], indicators, columns[1:, used]])
        weights = topline.weights[rows[used]]
        method = estimator(base.missing, np.ascontiguousarray(design), weights / weights.mean())

        def solved(covariances: Floats) -> Floats:
            """What never varies within a group, as Brand among brands, has no coefficient."""
            within = _within_groups(covariances, len(indicators))
            varies = np.diagonal(within, axis1=1, axis2=2)[:, :-1] > 1e-9
            return np.asarray(regression.coefficients(within) * varies)

        found = [solved(method.covariance[None])]
        if len(draws.counts):
            with pool.one_blas_thread:
                found += map(solved, method.resampled(Draws(draws.place[used], draws.counts)))
        starts = np.cumsum((0, *widths))[len(base.roles.controls) : -1]
        return cls(rows, columns[1:], spread[1:], starts, draws, np.concatenate(found))

    def means(self, weights: Floats) -> Floats:
        """[resample, column], among those who answered. The weights are the whole survey's."""
        from scipy import sparse

        weights = weights[self.rows]
        own, counts = np.flatnonzero(weights), self.draws.counts
        values = self.columns[:, own].T
        at = self.draws.unit[own], np.arange(len(own))
        units = sparse.csr_array((weights[own], at), shape=(counts.shape[1], len(own)))
        totals = units @ np.hstack([np.nan_to_num(values), ~np.isnan(values)])
        found = ratio(*np.hsplit(np.vstack([totals.sum(axis=0), counts @ totals]), 2))
        return np.where(np.isnan(found), found[0], found)


def _within_groups(covariances: Floats, count: int) -> Floats:
    """Given the first `count` columns, in one solve. The ridge serves a resample with no rows in
    some group."""
    groups, links = covariances[:, :count, :count], covariances[:, :count, count:]
    explained = links.swapaxes(1, 2) @ np.linalg.solve(groups + 1e-13 * np.eye(count), links)
    return np.asarray(covariances[:, count:, count:] - explained)


@dataclass(frozen=True)
class Part:
    """Some of a gap, in the level's units, with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False, repr=False)
class Gap:
    """From group `a` to group `b`: `total` is the contributions plus `mix` plus `unexplained`."""

    a: str
    b: str
    start: Level
    end: Level
    p_value: float
    """Of the gap itself."""
    roles: Roles
    parts: Floats
    """[resample, part]: the drivers, the mix and the unexplained. NaN for a driver that either
    group has no score on, whose part is then unexplained."""
    changes: Floats
    """In each driver's mean among those who answered, on its own scale; NaN for a category."""

    @classmethod
    def of(
        cls, model: PooledModel, standings: Standings, a: Flags, b: Flags, names: tuple[str, str]
    ) -> "Gap":
        """`a` and `b` flag the standings' groups, and last the rows in no group."""
        result, grouping, topline = standings.result, standings.grouping, standings.topline
        sides = a[grouping.codes], b[grouping.codes]
        before, after = (model.means(topline.weights * side) for side in sides)
        change, scale = after - before, model.spread[-1]
        each = np.nan_to_num(model.coefficients * change[:, :-1] * scale)
        parts = np.add.reduceat(each, model.starts[:-1], axis=1)
        blank = np.isnan(change[0, model.starts[:-1]])
        for side in (a, b):
            blank |= grouping.is_secret(side[:-1])[:-1]
        parts[:, blank] = np.nan
        mix = each[:, : model.starts[0]].sum(axis=1)
        left = change[:, -1] * scale - mix - np.nansum(parts, axis=1)
        changes = np.where(blank, np.nan, (change[0] * model.spread)[model.starts[:-1]])
        for place, term in enumerate(result.roles.drivers):
            if term.categorical:
                changes[place] = np.nan
            elif term.route and not blank[place]:
                first, last = (topline.value(term.column.scores(), side) for side in sides)
                changes[place] = last - first
        start, end = (
            Level.of(topline.mean(result.outcome_values, side), result.metric) for side in sides
        )
        return cls(
            *names,
            start,
            end,
            float(standings.level_means.difference(b, a).p_value[0]),
            result.roles,
            np.column_stack([parts, mix, left]),
            changes,
        )

    def __repr__(self) -> str:
        return f"<Gap from {self.a!r} to {self.b!r}: {self.total:+.3g}>\n{self.table}"

    @property
    def total(self) -> float:
        return self.end.value - self.start.value

    @property
    def significant(self) -> bool:
        return self.p_value < LEVEL

    @property
    def mix(self) -> float:
        return float(self.parts[0, -2])

    @property
    def unexplained(self) -> float:
        return float(self.parts[0, -1])

    def together(self, places: Sequence[int]) -> Part:
        """Some drivers' contributions as one. The mix is at -2, and the unexplained at -1."""
        sums = np.nansum(self.parts[:, list(places)], axis=1, keepdims=True)
        return Part(float(sums[0, 0]), *_ends(sums)[:, 0].tolist())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The drivers together, the mix, the unexplained and the total, with their intervals."""
        drivers = list(range(len(self.changes)))
        parts = {"drivers": drivers, "mix": [-2], "unexplained": [-1], "total": [*drivers, -2, -1]}
        return pd.DataFrame([vars(self.together(own)) for own in parts.values()], list(parts))

    @cached_property
    def table(self) -> pd.DataFrame:
        drivers = self.roles.drivers
        about = {"label": [term.label for term in drivers], "change": self.changes}
        index = pd.Index([term.name for term in drivers], name="driver")
        return pd.DataFrame(about | _tested(self.parts[:, :-2]), index)

    @cached_property
    def themes(self) -> pd.DataFrame:
        drivers, by_theme = self.parts[:, :-2], self.roles.by_theme
        known = by_theme((~np.isnan(drivers)).astype(float)) > 0
        sums = np.where(known, by_theme(np.nan_to_num(drivers)), np.nan)
        return pd.DataFrame(_tested(sums), self.roles.group_names)


def _ends(parts: Floats) -> Floats:
    return interval(parts[1:], parts[0]) if len(parts) > 2 else np.full((2, parts.shape[1]), np.nan)


def _tested(parts: Floats) -> dict[str, Floats | Flags]:
    (low, high), p_value = _ends(parts), parts[0] * np.nan
    if len(parts) > 2:
        error = np.maximum(parts[1:].std(axis=0, ddof=1), 1e-12)
        p_value = false_discovery(2 * ndtr(-np.abs(parts[0]) / error))
    return {
        "contribution": parts[0],
        "low": low,
        "high": high,
        "p_value": p_value,
        "significant": (p_value < LEVEL) & (low * high > 0),
    }
