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
def gather(matrix: Floats, columns: Ints, size: int, out: Floats) -> None:
    """Copy the upper triangle of the first `size` of `columns` into a flat matrix."""
    for row in range(size):
        for column in range(row, size):
            out[unsigned(row * size + column)] = matrix[
                unsigned(columns[row]), unsigned(columns[column])
            ]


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
