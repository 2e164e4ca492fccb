"""What every synthetic survey is made of: correlated opinions, cut into scale points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def opinions(rng: np.random.Generator, n: int, topics: Sequence[str], halo: float = 0.5) -> Floats:
    """One standard normal column per item, sharing a general halo and a factor per topic."""
    kinship = 0.45
    factors = {topic: rng.normal(size=n) for topic in dict.fromkeys(topics)}
    shared = halo * rng.normal(size=(n, 1)) + kinship * np.column_stack(
        [factors[t] for t in topics]
    )
    return shared + np.sqrt(1 - halo**2 - kinship**2) * rng.normal(size=shared.shape)


def standard(values: Floats) -> Floats:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def rating(values: ArrayLike, low: int, high: int) -> NDArray[np.int64]:
    return np.clip(np.rint(values), low, high).astype(np.int64)


def words(scores: NDArray[np.int64], scale: Sequence[str]) -> NDArray[np.object_]:
    """Scores from 1 upwards, as the text of their scale points."""
    return np.array(scale, dtype=object)[scores - 1]


def weights(rng: np.random.Generator, targets: ArrayLike) -> Floats:
    """Survey weights with a mean of 1: each person's cell weight, with some spread from raking."""
    raw = np.asarray(targets) * rng.lognormal(0, 0.25, np.shape(targets))
    return np.round(raw / raw.mean(), 3)
