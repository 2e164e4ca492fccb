"""Shapley and Owen values of R² from sampled orders of entry, for games too large to enumerate.

One elimination along an order gives far more than its p gains: after every step, each driver that
is still out would add (partial covariance)² / (partial variance). Those are averaged by driver and
model size. Orders come in Latin squares, so every size has its fair count, and sizes 0, 1 and p−1
are exact. Each order is paired with its reverse.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import stdtrit

from shapley_core.engine import pool, tree
from shapley_core.engine.game import Game, latin_square
from shapley_core.engine.kernels import (
    Floats,
    Ints,
    block_gain,
    copy_block,
    eliminate,
    gather,
    kernel,
    submatrices,
)

_SMALL_THEME = tree.work(Game.plain([1] * 10))


@kernel
def _walk(
    matrices: Floats, orders: Ints, starts: Ints, places: Ints,
    gains: Floats, entries: Floats, columns: Ints, matrix: Floats, block: Floats,
) -> None:  # fmt: skip
    """Add to gains[matrix, player, size], and keep in `entries` what themes meet as they enter."""
    size, players = matrices.shape[1], orders.shape[1]
    for row in range(len(orders)):
        order, count = orders[row], 0
        for player in order:
            for column in range(starts[player], starts[player + 1]):
                columns[count] = column
                count += 1
        columns[count] = count
        for which in range(len(matrices)):
            gather(matrices[which], columns, size, matrix)
            start = 0
            for entered in range(players):
                later = start
                for player in order[entered:]:
                    width = starts[player + 1] - starts[player]
                    gains[which, player, entered] += block_gain(matrix, size, later, width, block)
                    later += width
                player = order[entered]
                width = starts[player + 1] - starts[player]
                if places[player] >= 0:
                    copy_block(matrix, size, start, width, entries[which, row, places[player] :])
                eliminate(matrix, size, start, start + width)
                start += width


def _mean_gains(
    matrices: Floats, game: Game, orders: Ints, themes: dict[int, int]
) -> tuple[Floats, dict[int, Floats]]:
    """Mean gains by size; and for the players in `themes`, their matrices as they enter."""
    count, size = matrices.shape[:2]
    places, length = np.full(game.size, -1, dtype=np.int64), 0
    for player, side in themes.items():
        places[player], length = length, length + side * side
    gains, entries = np.zeros((count, game.size, game.size)), np.empty((count, len(orders), length))
    columns, scratch = np.empty(size, dtype=np.int64), np.empty((2, size * size))
    _walk(matrices, orders, game.starts, places, gains, entries, columns, scratch[0], scratch[1])
    seen = np.zeros((game.size, game.size), dtype=np.int64)
    np.add.at(seen, (orders, np.arange(game.size)), 1)
    seen = np.cumsum(seen[:, ::-1], axis=1)[:, ::-1]
    # With part of a square, a driver may never be that late: its latest mean stands in.
    latest = np.minimum(np.arange(game.size), (seen > 0).sum(axis=1, keepdims=True) - 1)
    means = np.take_along_axis(gains / np.maximum(seen, 1), latest[None], axis=2)
    return means, {
        player: entries[:, :, places[player] :][:, :, : side * side].reshape(-1, side, side)
        for player, side in themes.items()
    }


def _orders(players: int, rng: np.random.Generator, most: int | None) -> Ints:
    square = latin_square(players, rng)[:most]
    return np.concatenate([square, square[:, ::-1]])


def gains_by_size(matrices: Floats, game: Game, seed: int, most: int | None = None) -> Floats:
    """One estimate of [matrix, driver, size], themes aside, from up to `most` pairs of orders."""
    orders = _orders(game.size, np.random.default_rng(seed), most)
    return _mean_gains(matrices, game, orders, {})[0]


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
    sides = {t: between.widths[t] + 1 for t, theme in enumerate(game.themes) if len(theme) > 1}
    gains, entries = _mean_gains(submatrices(matrices, game.theme_columns), between, orders, sides)
    found = np.empty((len(matrices), game.size))
    for index, theme in enumerate(game.themes):
        split = np.ones((len(matrices), 1))
        if index in entries:
            inner, entry = game.within(theme), np.ascontiguousarray(entries[index])
            if tree.work(inner) <= _SMALL_THEME:
                split = tree.values(entry, inner)
            else:
                split = values(entry, inner, int(rng.integers(2**63)), most)
            split = proportions(split.reshape(len(matrices), -1, len(theme)).sum(axis=1))
        found[:, theme] = gains[:, index].mean(axis=1, keepdims=True) * split
    return found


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
