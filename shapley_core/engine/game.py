"""Who the players are, and the orders and subsets in which they can enter a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from shapley_core.engine.kernels import Flags, Floats, Ints


@dataclass(frozen=True)
class Game:
    """Drivers of one or more adjacent columns each, split into themes."""

    widths: tuple[int, ...]
    themes: tuple[tuple[int, ...], ...]
    """Every driver is in exactly one; a driver in no named theme is a theme of its own."""

    @classmethod
    def plain(cls, widths: Iterable[int]) -> "Game":
        widths = tuple(widths)
        return cls(widths, tuple((driver,) for driver in range(len(widths))))

    @property
    def size(self) -> int:
        return len(self.widths)

    @property
    def is_plain(self) -> bool:
        """Whether the themes make no difference to the order of entry."""
        return len(self.themes) in (1, self.size)

    @cached_property
    def starts(self) -> Ints:
        """Each driver's first column, and then the number of columns."""
        return np.cumsum((0, *self.widths), dtype=np.int64)

    def columns(self, drivers: Iterable[int]) -> Ints:
        starts = self.starts.tolist()
        found = [c for driver in drivers for c in range(starts[driver], starts[driver + 1])]
        return np.array(found, dtype=np.int64)

    def within(self, theme: tuple[int, ...]) -> "Game":
        return Game.plain(self.widths[driver] for driver in theme)

    @cached_property
    def between(self) -> "Game":
        """The game whose players are the themes, on the columns of `theme_columns`."""
        return Game.plain(sum(self.widths[driver] for driver in theme) for theme in self.themes)

    @cached_property
    def theme_columns(self) -> Ints:
        return self.columns(driver for theme in self.themes for driver in theme)


def entry_weights(players: int) -> Floats:
    """w(s) = 1 / (p · C(p−1, s)): the chance that a player enters after a given set of s others."""
    return np.array([1 / (players * comb(players - 1, s)) for s in range(players)])


def all_subsets(players: int, start: int = 0, stop: int | None = None) -> Flags:
    """Row i holds the players whose bits are set in start + i."""
    return _members(np.arange(start, 2**players if stop is None else stop), players)


def _members(numbers: Ints, players: int) -> Flags:
    return np.asarray((numbers[:, None] >> np.arange(players)) & 1 == 1)


def latin_square(players: int, rng: np.random.Generator) -> Ints:
    """p orders, each uniformly random, that between them put every player in every place once."""
    rows, places, names = (rng.permutation(players) for _ in range(3))
    return np.asarray(names[(rows[:, None] + places) % players])


def entry_orders(game: Game, rng: np.random.Generator) -> Ints:
    """One order of entry per driver, in which a theme's drivers enter one after another."""
    if game.is_plain:
        return latin_square(game.size, rng)

    def rows(players: int) -> Ints:
        squares = -(-game.size // players)
        return np.concatenate([latin_square(players, rng) for _ in range(squares)])[: game.size]

    inner = [np.array(theme)[rng.permutation(rows(len(theme)))] for theme in game.themes]
    outer = enumerate(rows(len(game.themes)))
    return np.array([np.concatenate([inner[t][row] for t in order]) for row, order in outer])


@dataclass(frozen=True)
class ExactDesign:
    """Subsets to fit. The drivers' values are `fits @ credit`."""

    subsets: Flags
    credit: Floats


def subset_count(game: Game) -> int:
    """How many subsets the exact values depend on."""
    unions = 2 ** len(game.themes)
    return int(unions + unions // 2 * sum(2 ** len(theme) - 2 for theme in game.themes))


def exact_design(game: Game) -> ExactDesign:
    """Owen's formula, which is Shapley's where there are no themes.

    A driver's value is the sum, over sets Q of other themes and sets K of others in its own theme,
    of w(|Q|) · w(|K|) · (its gain when added to Q and K). Subsets come in Gray-code order, so that
    each differs little from the one before and its fit can start from there.
    """
    bits = np.array([sum(1 << driver for driver in theme) for theme in game.themes])
    outer = all_subsets(len(bits) - 1)
    outer_weight = entry_weights(len(bits))[outer.sum(axis=1)]
    terms = []
    for index, theme in enumerate(game.themes):
        inner = all_subsets(len(theme) - 1)
        weight = np.outer(outer_weight, entry_weights(len(theme))[inner.sum(axis=1)]).ravel()
        for driver in theme:
            others = np.array([1 << other for other in theme if other != driver], dtype=np.int64)
            before = np.add.outer(outer @ np.delete(bits, index), inner @ others).ravel()
            terms += [(before | 1 << driver, driver, weight), (before, driver, -weight)]
    numbers = np.unique(np.concatenate([number for number, _, _ in terms]))
    credit = np.zeros((len(numbers), game.size))
    for number, driver, signed in terms:
        credit[np.searchsorted(numbers, number), driver] = signed
    subsets = _members(numbers, game.size)
    order = np.lexsort(np.logical_xor.accumulate(subsets[:, ::-1], axis=1)[:, ::-1].T)
    return ExactDesign(subsets[order], credit[order])
