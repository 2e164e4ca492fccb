"""The full linear model, and the other measures of importance that come from it.

Matrices hold the drivers' columns and then the outcome. Dependent columns get the coefficients of
least length, so twins have equal ones.
"""

import numpy as np

from shapley_core.engine.kernels import NOTHING_LEFT, Floats, factor, kernel
from shapley_core.engine.kernels import unsigned as u


def power(matrices: Floats, exponent: float) -> Floats:
    """A symmetric matrix to a power, on the directions in which it varies."""
    eigenvalues, vectors = np.linalg.eigh(matrices)
    varies = eigenvalues > NOTHING_LEFT
    scale = np.where(varies, np.where(varies, eigenvalues, 1.0) ** exponent, 0.0)
    return np.asarray((vectors * scale[..., None, :]) @ np.swapaxes(vectors, -1, -2))


@kernel
def _solve_all(matrices: Floats, found: Floats, matrix: Floats, inverse: Floats) -> None:
    size = matrices.shape[1]
    for which in range(len(matrices)):
        source, own = matrices[which], found[which]
        for a in range(size):
            for b in range(u(a), u(size)):
                matrix[u(a * size) + b] = source[a, b]
            matrix[a * size + a] += NOTHING_LEFT
        factor(matrix, size, size - 1, inverse)
        for a in range(size - 2, -1, -1):
            rest = matrix[a * size + size - 1]
            for b in range(u(a + 1), u(size - 1)):
                rest -= matrix[u(a * size) + b] * own[b]
            own[a] = rest * inverse[a]


def coefficients(matrices: Floats) -> Floats:
    """Quick enough for every resample: a vanishing ridge stands in for the pseudo-inverse."""
    size = matrices.shape[-1]
    stacked = np.ascontiguousarray(matrices).reshape(-1, size, size)
    found = np.empty((len(stacked), size - 1))
    _solve_all(stacked, found, np.zeros(size * size), np.empty(size))
    return found.reshape(*matrices.shape[:-2], size - 1)


def other_measures(matrix: Floats) -> dict[str, Floats]:
    """Per column, in R² units.

    With R the drivers' correlations and r their correlations with the outcome, β = R⁻¹r. Pratt's
    measure is β·r, the CAR scores are R^(−1/2) r, and Johnson's relative weights pass the squared
    CAR scores back to the drivers through the squared entries of R^(1/2).
    """
    variance = np.diag(matrix)[:-1]
    scale = np.where(variance > NOTHING_LEFT, 1 / np.sqrt(np.maximum(variance, NOTHING_LEFT)), 0.0)
    among, link = matrix[:-1, :-1] * np.outer(scale, scale), matrix[:-1, -1] * scale
    beta, car = power(among, -1) @ link, power(among, -0.5) @ link
    return {
        "betasq": (beta * scale) ** 2,
        "pratt": beta * link,
        "johnson": power(among, 0.5) ** 2 @ car**2,
        "car": car**2,
    }
