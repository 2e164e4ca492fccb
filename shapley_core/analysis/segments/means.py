"""Weighted means by group, and tests of their differences that count each person once.

With s the sum of w · (y − its group's mean) and n the sum of w, for one person in one group, a
mean m over any set of groups moves by Σ (s + n · (group's mean − m)) / Σ w with that person. The
variance of a difference is the sum over people of its movement squared, so the products of s and
n, summed over people once, serve every test.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from shapley_core.engine.kernels import Flags, Floats, Ints


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below > 0, below, np.nan))


def drift_weights(sizes: Floats, times: Floats) -> Floats:
    """Each group's multiplier in the least-squares slope on time, on the last axis."""
    away = times - ratio((sizes * times).sum(axis=-1), sizes.sum(axis=-1))[..., None]
    return ratio(sizes * away, np.round((sizes * away**2).sum(axis=-1, keepdims=True), 12))


@dataclass(frozen=True)
class Difference:
    """One figure per question. NaN where there is no test."""

    value: Floats
    error: Floats
    freedom: Floats

    @property
    def p_value(self) -> Floats:
        statistic = np.abs(np.round(self.value, 10)) / np.maximum(self.error, 1e-12)
        return np.asarray(2 * stdtr(self.freedom, -statistic))


@dataclass(frozen=True)
class Means:
    """Each array is [question, group]."""

    mean: Floats
    weight: Floats
    squared_weight: Floats
    squares: Floats
    """The weighted sum of squares about the group's mean."""
    products: Floats
    """Of the people's s and then n, as [question, 2 × group, 2 × group]. Where nobody is in two
    groups, no two groups have a product, and it is [question, 2, 2, group]."""

    @classmethod
    def of(
        cls, questions: Iterable[Floats], group: Ints, count: int, weights: Floats, person: Ints
    ) -> "Means":
        """Each question has a value per row, NaN for a blank. `group` numbers `count` groups."""
        pairs, pair = np.unique(person * count + group, return_inverse=True)
        own, who = pairs % count, np.unique(pairs // count, return_inverse=True)[1]

        def one(values: Floats) -> tuple[np.ndarray, ...]:
            given = np.where(np.isnan(values), 0.0, weights)
            values = np.nan_to_num(values)
            weight = np.bincount(group, given, count).astype(float)
            mean = ratio(np.bincount(group, given * values, count).astype(float), weight)
            away = values - np.nan_to_num(mean)[group]
            s, n = np.bincount(pair, given * away), np.bincount(pair, given)
            return (
                mean,
                weight,
                np.bincount(group, given**2, count),
                np.bincount(group, given * away**2, count),
                _products(s.astype(float), n.astype(float), who, own, count),
            )

        return cls(*map(np.array, zip(*map(one, questions), strict=True)))

    def blanked(self, hidden: Flags) -> "Means":
        """With these cells given no figure, and no part in any test."""
        return replace(
            self, mean=np.where(hidden, np.nan, self.mean), weight=np.where(hidden, 0, self.weight)
        )

    def across(self, groups: Flags) -> Floats:
        """The mean of some groups taken together. The flags are by group, or like `mean`."""
        weight = self.weight * groups
        return ratio((weight * np.nan_to_num(self.mean)).sum(axis=1), weight.sum(axis=1))

    def effective_people(self, groups: Flags) -> Floats:
        """Kish's effective base of some groups taken together."""
        inside = groups & (self.weight > 0)
        squares = self._variance(np.hstack([0.0 * inside, inside]))
        return ratio((self.weight * inside).sum(axis=1) ** 2, squares)

    def difference(self, own: Flags, other: Flags) -> Difference:
        """The mean of `own` less that of `other`: Welch's test, where people are independent.

        A small group in which nobody ticked a rare box seems to have no variance at all. So the
        two sides are never taken to vary less than they would with one common variance.
        """
        moves = self._movement(own), self._movement(other)
        alone = np.array([self._variance(move) for move in moves])
        sides = np.array([side & (self.weight > 0) for side in (own, other)])
        weight = (self.weight * sides).sum(axis=2)
        rows = ratio(weight**2, (self.squared_weight * sides).sum(axis=2))
        spread = ratio((self.squares * sides).sum(axis=2), weight)
        common = ratio((spread * rows).sum(axis=0), rows.sum(axis=0) - 2) * (1 / rows).sum(axis=0)
        short = np.maximum(common - alone.sum(axis=0), 0.0)
        free = np.array([self.effective_people(side) - 1 for side in (own, other)])
        welch = ratio(alone.sum(axis=0) ** 2, ratio(alone**2, free).sum(axis=0))
        return Difference(
            self.across(own) - self.across(other),
            np.sqrt(self._variance(moves[0] - moves[1]) + short),
            np.where(np.isnan(welch), free.sum(axis=0), welch),
        )

    def slope(self, times: Floats) -> Difference:
        """The drift in a unit of time, from a line through every answer."""
        multiplier = drift_weights(self.weight, times)
        everyone = np.ones(len(times), dtype=bool)
        people = self.effective_people(everyone)
        on_s = np.nan_to_num(ratio(multiplier, self.weight))
        variance = self._variance(np.hstack([on_s, 0 * on_s]))
        free = people - (self.weight > 0).sum(axis=1)
        value = (multiplier * np.nan_to_num(self.mean)).sum(axis=1)
        return Difference(value, np.sqrt(variance * ratio(people, free)), free)

    def _movement(self, groups: Flags) -> Floats:
        """The multipliers of s and n, scaled up for the degree of freedom that the mean takes."""
        inside, people = groups & (self.weight > 0), self.effective_people(groups)
        scale = ratio(np.sqrt(ratio(people, people - 1)), (self.weight * inside).sum(axis=1))
        away = np.nan_to_num(self.mean - self.across(groups)[:, None])
        return np.asarray(np.hstack([inside, inside * away]) * scale[:, None])

    def _variance(self, multipliers: Floats) -> Floats:
        if self.products.ndim == 4:
            halves = multipliers.reshape(len(multipliers), 2, -1)
            squares = np.einsum("qag,qabg,qbg->q", halves, self.products, halves)
        else:
            squares = (multipliers[:, None, :] @ self.products @ multipliers[:, :, None])[:, 0, 0]
        return np.asarray(np.maximum(squares, 0.0))


def _products(s: Floats, n: Floats, person: Ints, group: Ints, count: int) -> Floats:
    if person[-1] == len(person) - 1:
        return np.array([[np.bincount(group, a * b, count) for b in (s, n)] for a in (s, n)])
    from scipy import sparse

    at = np.tile(person, 2), np.concatenate([group, group + count])
    table = sparse.csr_array((np.concatenate([s, n]), at), shape=(person[-1] + 1, 2 * count))
    return np.asarray((table.T @ table).toarray())
