"""Slow, plain calculations from the definitions, which share no code with the product."""

from functools import cache
from itertools import permutations, product

import numpy as np


def r2(x, y, weights=None):
    """Weighted least squares on the raw rows."""
    weights = np.ones(len(y)) if weights is None else np.asarray(weights)
    y, root = np.asarray(y, dtype=float), np.sqrt(weights)
    design = np.column_stack([np.ones(len(y)), x]) * root[:, None]
    residual = y * root - design @ np.linalg.lstsq(design, y * root, rcond=1e-9)[0]
    return 1 - residual @ residual / (weights @ (y - np.average(y, weights=weights)) ** 2)


def average_gains(fit, themes):
    """Each player's mean gain over every order that keeps a theme's players together."""
    fit = cache(fit)
    gains = {player: [] for theme in themes for player in theme}
    for outer in permutations(themes):
        for inner in product(*map(permutations, outer)):
            entered = frozenset()
            for player in (player for theme in inner for player in theme):
                gains[player].append(fit(entered | {player}) - fit(entered))
                entered |= {player}
    return {player: np.mean(found) for player, found in gains.items()}


def shapley(table, outcome, drivers, weight=None):
    weights = table[weight] if weight else None

    def fit(subset):
        return r2(table[sorted(subset)], table[outcome], weights)

    found = average_gains(fit, [drivers])
    return np.array([found[driver] for driver in drivers])
