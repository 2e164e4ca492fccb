"""Shapley and Owen values of R² from sampled orders of entry, for games too large to enumerate.

One elimination along an order gives far more than its p gains: after every step, each driver that
is still out would add (partial covariance)² / (partial variance). Those are averaged by driver and
model size. Orders come in Latin squares, so every size has its fair count, and sizes 0, 1 and p−1
are exact. Each order is paired with its reverse.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from shapley_core.engine import pool, tree
from shapley_core.engine.game import Game, latin_square
from shapley_core.engine.kernels import (
    Floats,
    Ints,
    block_gain,
    copy_block,
    factor,
    gather,
    kernel,
    reciprocal,
    shared,
    step,
    submatrices,
)
from shapley_core.engine.kernels import unsigned as u

_SMALL_THEME = tree.work(Game.plain([1] * 10))


@step
def _add_to_block(
    matrix: Floats, size: int, inverse: Floats, start: int, stop: int, at: int, width: int,
    block: Floats,
) -> None:  # fmt: skip
    """Add what rows start..stop account for, among `width` columns from `at` and the outcome."""
    for a in range(width):
        last = min(stop, at + a + 1)
        for b in range(a, width + 1):
            other = at + b if b < width else size - 1
            block[a * (width + 1) + b] += shared(matrix, size, inverse, start, last, at + a, other)


@kernel
def _walk(
    matrices: Floats, orders: Ints, starts: Ints, offsets: Ints,
    gains: Floats, slopes: Floats, steps: Floats, entries: Floats,
    columns: Ints, at: Ints, matrix: Floats, blocks: Floats, spare: Floats, vectors: Floats,
) -> None:  # fmt: skip
    """Fill in a `_Walked`, in sums. `slopes` and `entries` may be empty, and are then skipped.

    Given the first k columns, what is left of a covariance is what the factor's rows from k on
    account for. So the walk goes backwards, and adds one row at a time. A player of several columns
    keeps its covariances in `blocks`, from its offset.
    """
    size, players = matrices.shape[1], orders.shape[1]
    inverse, variance, link, gain = vectors[0], vectors[1], vectors[2], vectors[3]
    for which in range(len(matrices)):
        for row in range(len(orders)):
            order, count = orders[row], 0
            for place in range(players):
                at[place] = count
                for column in range(starts[order[place]], starts[order[place] + 1]):
                    columns[count] = column
                    count += 1
            columns[count] = at[players] = count
            gather(matrices[which], columns, size, matrix)
            factor(matrix, size, count, inverse)
            for i in range(u(size)):
                variance[i] = link[i] = 0.0
            for i in range(u(len(blocks))):
                blocks[i] = 0.0
            for entered in range(players - 1, -1, -1):
                start, stop, sums = at[entered], at[entered + 1], gains[which, entered]
                for pivot in range(start, stop):
                    own, by = matrix[pivot * size :], inverse[pivot]
                    toward = own[size - 1] * by
                    for i in range(u(pivot), u(count)):
                        left, linked = variance[i] + own[i] * own[i] * by, link[i] + own[i] * toward
                        variance[i], link[i] = left, linked
                        gain[i] = linked * linked * reciprocal(left)
                for place in range(entered, players if len(blocks) else 0):
                    width = at[place + 1] - at[place]
                    if width > 1:
                        block = blocks[offsets[order[place]] :]
                        _add_to_block(matrix, size, inverse, start, stop, at[place], width, block)
                        gain[at[place]] = block_gain(block, width + 1, 0, width, spare)
                        if place == entered and entries.shape[2]:
                            kept = entries[which, row, offsets[order[place]] :]
                            copy_block(block, width + 1, 0, width, kept)
                for later in range(u(entered), u(players)):
                    sums[u(order[later])] += gain[u(at[later]) if len(blocks) else later]
                for place in range(entered, players if len(slopes) else 0):
                    slope = link[at[place]] * reciprocal(variance[at[place]])
                    slopes[which, entered, order[place]] += slope
                steps[row, order[entered]] = gain[start]


@dataclass(frozen=True)
class _Walked:
    gains: Floats
    slopes: Floats
    """Means as [matrix, player, players already in]. A slope is the first column's, if added."""
    steps: Floats
    """[order, player]: its gain as it enters, in the last matrix."""
    entries: dict[int, Floats]
    """Per player of several columns, its matrix as it enters, for each matrix and order."""


def _walked(
    matrices: Floats, game: Game, orders: Ints, *, slopes: bool = False, entries: bool = False
) -> _Walked:
    (count, size), players = matrices.shape[:2], game.size
    sides = {player: width + 1 for player, width in enumerate(game.widths) if width > 1}
    offsets = np.cumsum([0, *(sides.get(player, 0) ** 2 for player in range(players))])
    sums, steps = np.zeros((count * (1 + slopes), players, players)), np.empty(orders.shape)
    kept, scratch = np.empty((count, len(orders), offsets[-1] * entries)), np.zeros((2, size**2))
    columns, at = np.empty((2, size), dtype=np.int64)
    _walk(
        matrices, orders, game.starts, offsets, sums[:count], sums[count:], steps, kept,
        columns, at, scratch[0], np.empty(offsets[-1]), scratch[1],
        np.empty((4, size)),
    )  # fmt: skip
    seen = np.bincount((orders + players * np.arange(players)).ravel(), minlength=players**2)
    seen = np.cumsum(seen.reshape(players, players)[::-1], axis=0)[::-1]
    sums /= np.maximum(seen, 1)
    if not seen.all():
        # With part of a square, a driver may never be that late: its latest mean stands in.
        late, player = np.nonzero(seen == 0)
        sums[:, late, player] = sums[:, np.count_nonzero(seen, axis=0)[player] - 1, player]
    means = sums.swapaxes(1, 2)
    blocks = {
        player: kept[:, :, offsets[player] : offsets[player + 1]].reshape(-1, side, side)
        for player, side in sides.items()
        if entries
    }
    return _Walked(means[:count], means[count:], steps, blocks)


def _orders(players: int, rng: np.random.Generator, most: int | None) -> Ints:
    square = latin_square(players, rng)[:most]
    return np.concatenate([square, square[:, ::-1]])


def gains_by_size(matrices: Floats, game: Game, seed: int, most: int | None = None) -> Floats:
    """One estimate of [matrix, driver, size], themes aside, from up to `most` pairs of orders."""
    orders = _orders(game.size, np.random.default_rng(seed), most)
    return _walked(matrices, game, orders).gains


def means_by_size(matrix: Floats, game: Game, seed: int, squares: int) -> tuple[Floats, Floats]:
    """Each driver's mean gain and coefficient as [driver, size], themes aside."""
    rng = np.random.default_rng(seed)
    orders = np.concatenate([_orders(game.size, rng, None) for _ in range(squares)])
    found = _walked(matrix[None], game, orders, slopes=True)
    return found.gains[0], found.slopes[0]


def values(matrices: Floats, game: Game, seed: int, most: int | None = None) -> Floats:
    """One estimate of [matrix, driver]. The same seed means the same orders for every matrix.

    A theme's value is split as its drivers' Shapley values are, given the themes before it.
    """
    if game.is_plain:
        return np.asarray(gains_by_size(matrices, game, seed, most).mean(axis=2))
    rng = np.random.default_rng(seed)
    between = game.between
    # Whole squares: a theme's split depends most on its place, so it must meet every place.
    orders = _orders(between.size, rng, None)[: between.size if most else None]
    walked = _walked(submatrices(matrices, game.theme_columns), between, orders, entries=True)
    found = np.empty((len(matrices), game.size))
    for index, theme in enumerate(game.themes):
        split = np.ones((len(matrices), 1))
        if len(theme) > 1:
            inner, entry = game.within(theme), np.ascontiguousarray(walked.entries[index])
            if tree.work(inner) <= _SMALL_THEME:
                split = tree.values(entry, inner)
            else:
                split = values(entry, inner, int(rng.integers(2**63)), most)
            split = proportions(split.reshape(len(matrices), -1, len(theme)).sum(axis=1))
        found[:, theme] = walked.gains[:, index].mean(axis=1, keepdims=True) * split
    return found


def gains_along(matrix: Floats, game: Game, orders: Ints) -> Floats:
    """Each driver's gain as it enters, as [order, driver]."""
    return _walked(matrix[None], game, np.ascontiguousarray(orders)).steps


def proportions(amounts: Floats) -> Floats:
    """Each row rebased to 1. A row of zeros is split evenly."""
    total = amounts.sum(axis=-1, keepdims=True)
    even = np.full_like(amounts, 1 / amounts.shape[-1])
    np.divide(amounts, total, out=even, where=total > 0)
    return even


def bound(errors: Floats, freedom: int) -> float:
    """A 95% bound, in points, on the worst of the shares' errors, from their standard errors.

    Student's t is taken at 5% / drivers, so that the bound holds for all drivers at once.
    """
    return float(100 * stdtrit(freedom, 1 - 0.025 / len(errors)) * errors.max())


def _worst_error(estimates: Floats) -> float:
    """The bound for the shares of the mean of independent estimates."""
    mean, totals = estimates.mean(axis=0), estimates.sum(axis=1, keepdims=True)
    residuals = (estimates - proportions(mean) * totals) / max(mean.sum(), 1e-300)
    return bound(residuals.std(axis=0, ddof=1) / np.sqrt(len(estimates)), len(estimates) - 1)


def until_precise(
    estimate: Callable[[int], Floats], seed: int, target: float, least: int, most: int
) -> tuple[Floats, float]:
    """Average independent estimates of [driver, ...] until the error bound is under `target`."""
    rng = np.random.default_rng(seed)
    total: Floats | float = 0.0
    found: list[Floats] = []
    wanted = least
    while True:
        seeds = rng.integers(2**63, size=wanted - len(found)).tolist()
        for one in pool.run(estimate, seeds):
            total = total + one
            found.append(one.reshape(len(one), -1).mean(axis=1))
        error = _worst_error(np.array(found))
        if error < target or wanted >= most:
            return np.asarray(total) / wanted, error
        wanted = min(int(wanted * np.clip(1.2 * (error / target) ** 2, 1.5, 8)), most)
