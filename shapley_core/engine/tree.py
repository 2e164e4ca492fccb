"""Exact Shapley and Owen values of R², by one walk of a binary tree over the drivers.

Leaving a driver out drops its rows from the matrix; taking it in is a rank-one update per column.
The matrices shrink with depth, so a subset costs about one division and ten multiplications, and
only sums by subset size are kept. LANES matrices are walked side by side, as the innermost axis,
so that the compiler emits vector instructions. Lanes are resamples, or branches of one large tree.

A matrix is stored as its lower triangle, counted from the outcome backwards: entry (a, b) is at
a(a+1)/2 + b, the outcome is 0, and dropping the next driver is just reading less of the buffer.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from math import comb

import numpy as np

from shapley_core.common import progress
from shapley_core.engine import pool
from shapley_core.engine.game import Game, all_subsets
from shapley_core.engine.kernels import Floats, Ints, kernel, reciprocal, step, submatrices
from shapley_core.engine.kernels import unsigned as u

LANES = 32
TAIL = 4
"""The last levels are finished in registers, where they are single columns."""
JOB_LEVELS = 20
"""Trees deeper than this are cut into branches: a job then takes about 20 ms."""
_TAIL_HOLDS = np.array(
    [
        [all_subsets(TAIL).T[::-1] & (all_subsets(TAIL).sum(axis=1) == size)]
        for size in (1, 2, 3, 4)
    ],
    dtype=float,
)
"""[size − 1, ·, level, leaf]: whether that leaf of the tail has that size and holds that level."""


@step
def _two(yy: float, ay: float, aa: float, by: float, ba: float, bb: float) -> tuple[float, ...]:
    """What is left of the outcome's variance after none, a, b, and both."""
    inverse = reciprocal(bb)
    y_given_b, a_given_b = yy - by * inverse * by, aa - ba * inverse * ba
    return (
        yy,
        yy - ay * ay * reciprocal(aa),
        y_given_b,
        y_given_b - (ay - ba * inverse * by) ** 2 * reciprocal(a_given_b),
    )


@step
def _three(
    yy: float, ay: float, aa: float, by: float, ba: float,
    bb: float, cy: float, ca: float, cb: float, cc: float,
) -> tuple[float, ...]:  # fmt: skip
    inverse = reciprocal(cc)
    y, a, b = cy * inverse, ca * inverse, cb * inverse
    return _two(yy, ay, aa, by, ba, bb) + _two(
        yy - y * cy, ay - a * cy, aa - a * ca, by - b * cy, ba - b * ca, bb - b * cb
    )


@step
def _add_four(leaves: Floats, at: int, a: float, b: float, c: float, d: float) -> None:
    leaves[at] += a
    leaves[at + u(LANES)] += b
    leaves[at + u(2 * LANES)] += c
    leaves[at + u(3 * LANES)] += d


@step
def _finish(
    m: Floats, at: int, leaves: Floats, into: int, sums: Floats, up: int, lanes: int
) -> None:
    """The 16 subsets of the last four drivers: each added to `leaves`, and by size to `sums`."""
    for lane in range(lanes):
        i, j, k = u(at) + lane, u(into) + lane, u(up) + lane
        yy, ay, aa = m[i], m[i + u(LANES)], m[i + u(2 * LANES)]
        by, ba, bb = m[i + u(3 * LANES)], m[i + u(4 * LANES)], m[i + u(5 * LANES)]
        cy, ca, cb = m[i + u(6 * LANES)], m[i + u(7 * LANES)], m[i + u(8 * LANES)]
        cc, dy, da = m[i + u(9 * LANES)], m[i + u(10 * LANES)], m[i + u(11 * LANES)]
        db, dc, inverse = (
            m[i + u(12 * LANES)],
            m[i + u(13 * LANES)],
            reciprocal(m[i + u(14 * LANES)]),
        )
        y, a, b, c = dy * inverse, da * inverse, db * inverse, dc * inverse
        v = _three(yy, ay, aa, by, ba, bb, cy, ca, cb, cc) + _three(
            yy - y * dy, ay - a * dy, aa - a * da, by - b * dy, ba - b * da,
            bb - b * db, cy - c * dy, ca - c * da, cb - c * db, cc - c * dc,
        )  # fmt: skip
        _add_four(leaves, j, v[0], v[1], v[2], v[3])
        _add_four(leaves, j + u(4 * LANES), v[4], v[5], v[6], v[7])
        _add_four(leaves, j + u(8 * LANES), v[8], v[9], v[10], v[11])
        _add_four(leaves, j + u(12 * LANES), v[12], v[13], v[14], v[15])
        sums[k] = v[0]
        sums[k + u(LANES)] = v[1] + v[2] + v[4] + v[8]
        sums[k + u(2 * LANES)] = v[3] + v[5] + v[6] + v[9] + v[10] + v[12]
        sums[k + u(3 * LANES)] = v[7] + v[11] + v[13] + v[14]
        sums[k + u(4 * LANES)] = v[15]


@step
def _take_in(m: Floats, source: int, target: int, column: int, factor: Floats) -> None:
    """Write the matrix at `source`, given `column`, to `target`."""
    lanes = u(len(factor) // 2)  # Not the constant: that would unroll these loops unvectorised.
    pivot = source + column * (column + 1) // 2 * LANES
    for lane in range(lanes):
        factor[u(LANES) + lane] = reciprocal(m[u(pivot + column * LANES) + lane])
    cell = 0
    for a in range(column):
        for lane in range(lanes):
            factor[lane] = m[u(pivot + a * LANES) + lane] * factor[u(LANES) + lane]
        for b in range(a + 1):
            for lane in range(lanes):
                m[u(target + cell) + lane] = (
                    m[u(source + cell) + lane] - factor[lane] * m[u(pivot + b * LANES) + lane]
                )
            cell += LANES


@kernel
def _walk(
    m: Floats, lead: int, left: Ints, spans: Ints, tail: bool,
    holding: Floats, leaves: Floats, sums: Floats, factor: Floats, path: Ints,
) -> None:  # fmt: skip
    """Sum the outcome's remaining variance by subset size, in all and per level taken in.

    `left[d]` columns and a size of `spans[d]` remain at depth d. Taking in level d writes to
    buffer d + 1 of `m` and `sums`, and `path` lists the buffers in use. A binary counter goes from
    leaf to leaf: it closes its trailing ones, and takes in the level above them.
    """
    depth, lanes = len(left) - 1, u(len(factor) // 2)
    matrix, row = len(m) // (depth + 2), (spans[0] + 1) * LANES
    spare = (depth + 1) * matrix
    top, size, level, first, last = 0, 0, -1, left[0] + lead, left[0]
    for count in range(1, 2**depth + 1):
        source = path[max(top - 1, 0)] * matrix if level >= 0 else (lead % 2) * spare
        for column in range(first, last, -1):
            # Source and target never coincide, and the last update lands in the level's buffer.
            target = (level + 1) * matrix if (column - last) % 2 else spare
            _take_in(m, source, target, column, factor)
            source = target
        if tail:
            _finish(m, source, leaves, size * 16 * LANES, sums, (level + 1) * row, lanes)
        else:
            for lane in range(lanes):
                sums[u((level + 1) * row) + lane] = m[u(source) + lane]
        level, rest = depth - 1, count
        while level >= 0 and rest % 2 == 0:
            top -= 1
            stride = spans[level] - spans[level + 1]
            own, held = u((level + 1) * row), u(level * row + size * LANES)
            parent = u(path[top] * row + stride * LANES)
            for i in range(u((spans[level + 1] + 1) * LANES)):
                holding[held + i] += sums[own + i]
                sums[parent + i] += sums[own + i]
                sums[own + i] = 0.0
            level, rest, size = level - 1, rest // 2, size - stride
        if level >= 0:
            top += 1
            path[top] = level + 1
            size += spans[level] - spans[level + 1]
            first, last = left[level], left[level + 1]


@cache
def _packed(size: int) -> Ints:
    """Where each stored entry is in a flat matrix."""
    rows, columns = np.tril_indices(size)
    return np.asarray(size * size - 1 - rows * size - columns)


@dataclass(frozen=True)
class _Tree:
    """The levels from the top. A subset's size is the sum of its levels' strides."""

    widths: tuple[int, ...]
    strides: tuple[int, ...]

    @property
    def has_tail(self) -> bool:
        return self.widths[-TAIL:] == self.strides[-TAIL:] == (1,) * TAIL

    @property
    def depth(self) -> int:
        return len(self.widths) - TAIL * self.has_tail

    @property
    def work(self) -> float:
        """About how many matrix entries a walk updates."""
        left = np.cumsum(self.widths[::-1])[::-1]
        updates = (left * (left + 1) * (left + 2)).astype(float) / 6
        updates -= np.append(updates[1:], 0)
        walked = 2.0 ** np.arange(self.depth) @ updates[: self.depth]
        return float(walked + 2.0**self.depth * (48 if self.has_tail else 8))

    def walk(self, matrices: Floats, lead: int = 0) -> Floats:
        """Sums of R² as [matrix, level or all, size], for up to LANES matrices.

        The first `lead` columns are in every subset.
        """
        count, depth = len(matrices), self.depth
        left, spans = (
            np.cumsum((0, *sizes[::-1]), dtype=np.int64)[::-1][: depth + 1].copy()
            for sizes in (self.widths, self.strides)
        )
        cells = _packed(matrices.shape[1])
        m = np.empty((depth + 2, len(cells), LANES))
        root = m[-(lead % 2)]
        root[:, :count] = matrices.reshape(count, -1).T[cells]
        root[0] = root[:, count:] = 0.0
        sizes = spans[0] + 1
        holding = np.zeros((len(self.widths) + 1, sizes, LANES))
        leaves, sums = np.zeros((sizes, 16, LANES)), np.zeros((depth + 1, sizes, LANES))
        _walk(
            m.ravel(), lead, left, spans, self.has_tail, holding.ravel(), leaves.ravel(),
            sums.ravel(), np.zeros(2 * LANES), np.zeros(depth + 2, dtype=np.int64),
        )  # fmt: skip
        holding[-1] = sums[0]
        if self.has_tail:
            for taken, held in enumerate(_TAIL_HOLDS @ leaves, start=1):
                holding[depth:-1, taken:] += held[:-taken].swapaxes(0, 1)
        return -holding[:, :, :count].transpose(2, 0, 1)

    def sums(self, matrices: Floats) -> Floats:
        """As `walk`, for any number of matrices."""
        levels = len(self.widths)
        if len(matrices) == 1 and self.depth > 6:
            top = max(levels - JOB_LEVELS, 6 if levels > 17 else 5)
            return self._branched(matrices[0], top)[None]
        batches = pool.slices(len(matrices), LANES)
        return np.concatenate(list(pool.run(lambda batch: self.walk(matrices[batch]), batches)))

    def _branched(self, matrix: Floats, top: int) -> Floats:
        """Give each subset of the top levels a lane. A column left out is a column of zeros."""
        below, lead = _Tree(self.widths[top:], self.strides[top:]), sum(self.widths[:top])
        total = np.zeros((len(self.widths) + 1, sum(self.strides) + 1))

        def branch(batch: slice) -> Floats:
            taken = all_subsets(top, batch.start, batch.stop)
            keep = np.ones((len(taken), len(matrix)))
            keep[:, :lead] = np.repeat(taken, self.widths[:top], axis=1)
            sums = below.walk(matrix * keep[:, :, None] * keep[:, None, :], lead)
            sums = np.concatenate([taken[:, :, None] * sums[:, -1:], sums], axis=1)
            placed = np.zeros_like(total)
            for lane, size in enumerate(taken @ self.strides[:top]):
                placed[:, size : size + sums.shape[2]] += sums[lane]
            return placed

        return np.asarray(sum(pool.run(branch, pool.slices(2**top, LANES)), total))


def _mean_gains(
    matrices: Floats, game: Game, inner: tuple[int, ...], outer: list[tuple[int, ...]]
) -> Floats:
    """Mean gains as [matrix, inner driver, outer themes in the model, inner drivers in it].

    With H the sum of R² over the subsets of a size that hold a driver, and A the sum over all of
    that size, the driver's gains on subsets of size s add up to H(s + 1) − (A(s) − H(s)).
    """
    order = sorted(range(len(inner)), key=lambda i: -game.widths[inner[i]])
    players = [*outer, *((inner[i],) for i in order)]
    columns = game.columns(driver for player in players for driver in player)
    sums = _tree(game, inner, outer).sums(submatrices(matrices, columns))
    sums = sums[:, len(outer) :].reshape(len(matrices), -1, len(outer) + 1, len(inner) + 1)
    holding, every = sums[:, :-1], sums[:, -1:]
    subsets = np.outer(
        [float(comb(len(outer), q)) for q in range(len(outer) + 1)],
        [float(comb(len(inner) - 1, s)) for s in range(len(inner))],
    )
    gains = (holding[..., 1:] - (every - holding)[..., :-1]) / subsets
    return np.asarray(gains[:, np.argsort(order)].clip(0.0))


def _tree(game: Game, inner: tuple[int, ...], outer: list[tuple[int, ...]]) -> _Tree:
    widths = [sum(game.widths[driver] for driver in theme) for theme in outer]
    widths += sorted((game.widths[driver] for driver in inner), reverse=True)
    return _Tree(tuple(widths), (len(inner) + 1,) * len(outer) + (1,) * len(inner))


def _splits(game: Game) -> list[tuple[tuple[int, ...], list[tuple[int, ...]]]]:
    """Each theme of several drivers, with the other themes: the widest first, where it is cheap."""
    themes = sorted(game.themes, key=lambda theme: -len(game.columns(theme)))
    return [(theme, [t for t in themes if t != theme]) for theme in themes if len(theme) > 1]


def gains_by_size(matrices: Floats, game: Game) -> Floats:
    """Mean gains as [matrix, driver, drivers already in the model], themes aside."""
    return _mean_gains(matrices, game, tuple(range(game.size)), [])[:, :, 0]


def values(matrices: Floats, game: Game) -> Floats:
    """Each driver's Shapley value, or Owen value where there are themes, as [matrix, driver]."""
    if game.is_plain:
        return np.asarray(gains_by_size(matrices, game).mean(axis=2))
    found = np.zeros((len(matrices), game.size))
    if any(len(theme) == 1 for theme in game.themes):
        between = values(submatrices(matrices, game.theme_columns), game.between)
        found[:, [theme[0] for theme in game.themes]] = between
    for theme, others in progress.stages(_splits(game)):
        found[:, theme] = _mean_gains(matrices, game, theme, others).mean(axis=(2, 3))
    return found


@lru_cache
def work(game: Game) -> float:
    """The cost of `values` for one matrix, in updates of an entry."""
    if game.is_plain:
        return _tree(game, tuple(range(game.size)), []).work
    return work(game.between) + sum(_tree(game, *split).work for split in _splits(game))
