"""Arrays in, arrays out: Shapley values, moments, logit fits and resampling."""

import os
from pathlib import Path


def was_compiled() -> bool:
    """Whether Numba has kept the kernels, in its usual place. This imports nothing heavy."""
    return any(Path(os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).parent).rglob("*.nbi"))


def warm_up() -> None:
    """Compile the kernels, or load them from disk, in the order in which a user meets them."""
    import numpy as np

    from shapley_core.engine import missing, regression, sampling, subsets, tree
    from shapley_core.engine.em import EM
    from shapley_core.engine.game import Game, all_subsets
    from shapley_core.engine.logit import Logit
    from shapley_core.engine.moments import Draws

    game, matrix, weights = Game.plain([1, 1]), np.eye(3), np.ones(8)
    columns = np.array([weights, *all_subsets(3).T])
    tree.values(matrix[None], game)
    next(missing.Complete(columns, weights).resampled(Draws.of(np.arange(8), 2, 0)))
    regression.coefficients(matrix)
    subsets.dominance(lambda models: subsets.additions(matrix, game, models), 2)
    sampling.values(matrix[None], game, 0)
    logit = Logit(columns[1:3], np.arange(8) % 2, weights)
    logit.information(logit.full().parameters[0])
    columns[1, 0] = np.nan
    EM(columns, weights).imputed(0)
