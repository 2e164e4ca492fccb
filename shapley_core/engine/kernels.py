"""What the compiled routines share: how they are compiled, and Gaussian elimination.

Eliminating a column from a correlation matrix leaves the partial covariances of the later columns
given that one. The outcome is always last, so its diagonal entry is then 1 − R².
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

NOTHING_LEFT = 1e-10
"""A column with less of its variance left than this adds nothing: it is a twin, or dependent."""

# Unsigned indices spare Numba its test for negative ones, which would stop a loop vectorising.
unsigned: Callable[[Any], int] = cast(Any, np.uint64)

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz"},
    "no_cfunc_wrapper": True,
    "_nrt": False,  # Kernels allocate nothing, so they need no reference counts.
}


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk."""
    return cast(Function, njit(cache=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """A part of a kernel, compiled into its callers."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, njit(**options)(function))


@step
def reciprocal(variance: float) -> float:
    return 1.0 / variance if variance > NOTHING_LEFT else 0.0


@step
def add_scaled(target: Floats, at: int, source: Floats, start: int, count: int, by: float) -> None:
    """target[at:][:count] += by * source[start:][:count], on flat arrays."""
    for i in range(unsigned(count)):
        target[unsigned(at) + i] += by * source[unsigned(start) + i]


@step
def eliminate(matrix: Floats, size: int, start: int, stop: int) -> None:
    """Eliminate columns start..stop from the upper triangle of a flat size × size matrix."""
    for column in range(start, stop):
        pivot = column * size
        inverse = reciprocal(matrix[pivot + column])
        for row in range(column + 1, size):
            factor = -matrix[pivot + row] * inverse
            add_scaled(matrix, row * size + row, matrix, pivot + row, size - row, factor)


@step
def _multipliers(
    matrix: Floats, size: int, inverse: Floats, first: int, row: int
) -> tuple[float, ...]:
    """How much of each of four pivots' rows, from `first` on, comes off `row`."""
    at, down, first = unsigned(first * size + row), unsigned(size), unsigned(first)
    return (
        matrix[at] * inverse[first],
        matrix[at + down] * inverse[first + unsigned(1)],
        matrix[at + down + down] * inverse[first + unsigned(2)],
        matrix[at + down + down + down] * inverse[first + unsigned(3)],
    )


@kernel
def factor(matrix: Floats, size: int, count: int, inverse: Floats) -> None:
    """Leave in the first `count` rows what `eliminate` would, and their pivots' inverses.

    Later rows are not touched. Two rows take four pivots at a time, which saves most of the loads
    and stores.
    """
    down = unsigned(size)
    for row in range(0, count, 2):
        upper, paired = unsigned(row * size + row), 1.0 * (row + 1 < count)
        for first in range(0, row - 3, 4):
            a, b, c, d = _multipliers(matrix, size, inverse, first, row)
            e, f, g, h = _multipliers(matrix, size, inverse, first, row + 1)
            e, f, g, h = e * paired, f * paired, g * paired, h * paired
            at = unsigned(first * size + row)
            for i in range(unsigned(size - row)):
                w, x = matrix[at + i], matrix[at + down + i]
                y, z = matrix[at + down + down + i], matrix[at + down + down + down + i]
                matrix[upper + i] -= a * w + b * x + c * y + d * z
                matrix[upper + down + i] -= e * w + f * x + g * y + h * z
        for own in range(row, min(row + 2, count)):
            for pivot in range(row // 4 * 4, own):
                by = -matrix[pivot * size + own] * inverse[pivot]
                add_scaled(matrix, own * size + own, matrix, pivot * size + own, size - own, by)
            inverse[own] = reciprocal(matrix[own * size + own])


@step
def shared(
    matrix: Floats, size: int, inverse: Floats, start: int, stop: int, a: int, b: int
) -> float:
    """The part of the covariance of columns a and b that factored rows start..stop account for."""
    total = 0.0
    for row in range(unsigned(start), unsigned(stop)):
        at = row * unsigned(size)
        total += matrix[at + unsigned(a)] * matrix[at + unsigned(b)] * inverse[row]
    return total


@step
def gather(matrix: Floats, columns: Ints, size: int, out: Floats) -> None:
    """Copy the upper triangle of the first `size` of `columns` into a flat matrix."""
    for row in range(unsigned(size)):
        source, at = matrix[unsigned(columns[row])], row * unsigned(size)
        for column in range(row, unsigned(size)):
            out[at + column] = source[unsigned(columns[column])]


@step
def block_gain(matrix: Floats, size: int, start: int, width: int, block: Floats) -> float:
    """The R² that columns start..start+width would add to those eliminated so far."""
    if width == 1:
        row = start * size
        return float(matrix[row + size - 1] ** 2 * reciprocal(matrix[row + start]))
    copy_block(matrix, size, start, width, block)
    eliminate(block, width + 1, 0, width)
    return float(-block[(width + 1) ** 2 - 1])


@step
def copy_block(matrix: Floats, size: int, start: int, width: int, block: Floats) -> None:
    """The flat, symmetric matrix of some adjacent columns and the outcome, whose entry is 0."""
    side = width + 1
    for row in range(width):
        for column in range(row, side):
            source = start + column if column < width else size - 1
            value = matrix[(start + row) * size + source]
            block[row * side + column] = value
            block[column * side + row] = value
    block[side * side - 1] = 0.0


def given(matrices: Floats, count: int) -> Floats:
    """The partial covariances of the later columns, given the first `count`."""
    for _ in range(count):
        pivot, row = matrices[..., :1, :1], matrices[..., :1, 1:]
        scaled = np.divide(row, pivot, out=np.zeros_like(row), where=pivot > NOTHING_LEFT)
        matrices = matrices[..., 1:, 1:] - matrices[..., 1:, :1] * scaled
    return np.ascontiguousarray(matrices)


def submatrices(matrices: Floats, columns: Ints) -> Floats:
    """These columns, in this order, and then the outcome."""
    index = np.append(columns, matrices.shape[-1] - 1)
    return np.ascontiguousarray(matrices[..., index[:, None], index])
