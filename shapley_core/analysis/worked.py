"""Shapley values from a table of R² values, and the working behind one of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

import numpy as np
import pandas as pd

from shapley_core.engine.game import Game, all_subsets, entry_weights, exact_design
from shapley_core.engine.kernels import Floats
from shapley_core.errors import DataError

MAX_PREDICTORS = 5
"""The most whose table can be read on a screen."""
_ROUNDING = 1e-9

Table = Mapping[tuple[str, ...], float]


@dataclass(frozen=True)
class _Checked:
    names: tuple[str, ...]
    r2: Floats
    """Indexed by the subset's bits."""

    @classmethod
    def of(cls, table: Table) -> "_Checked":
        if not isinstance(table, Mapping):
            raise DataError("The table must map each tuple of predictors to its R².")
        models = [
            (tuple(k) if isinstance(k, tuple | frozenset) else (k,), v) for k, v in table.items()
        ]
        names = tuple(
            dict.fromkeys(n for key, _ in sorted(models, key=lambda m: len(m[0])) for n in key)
        )
        if not names:
            raise DataError("The table needs at least one predictor.")
        given = {0: 0.0}
        for key, r2 in models:
            if not isinstance(r2, Real) or not 0 <= float(r2) <= 1:
                raise DataError(
                    f"The R² for {_named(key)} is {r2}, but an R² lies between 0 and 1."
                )
            bits = sum(1 << names.index(name) for name in set(key))
            if bits and given.get(bits, r2) != r2:
                raise DataError(f"The table has two different R² values for {_named(key)}.")
            given[bits] = float(r2)
        checked = cls(names, np.array([given.get(bits, np.nan) for bits in range(len(given) + 1)]))
        if len(given) < 2 ** len(names):
            absent = checked.members(int(np.isnan(checked.r2).argmax()))
            raise DataError(
                f"The table has no R² for {_named(absent)}. It needs every combination."
            )
        checked = cls(names, checked.r2[:-1])
        checked._never_falls()
        return checked

    def members(self, bits: int) -> tuple[str, ...]:
        return tuple(name for i, name in enumerate(self.names) if bits >> i & 1)

    def _never_falls(self) -> None:
        for i, name in enumerate(self.names):
            after = self.r2[np.arange(len(self.r2)) | 1 << i]
            for bits in np.flatnonzero(after < self.r2 - _ROUNDING)[:1].tolist():
                raise DataError(
                    f"R² falls from {self.r2[bits]:g} to {after[bits]:g} when {name} is added to "
                    f"{_named(self.members(bits))}. That is impossible: a model can always ignore "
                    "a new predictor, so its R² can only rise or stay."
                )


def _named(model: Iterable[str]) -> str:
    return " + ".join(map(str, model)) or "no predictor"


def shapley_values(table: Table) -> pd.DataFrame:
    """Each predictor's importance and share, from the R² of every combination of predictors.

    >>> shapley_values({(): 0, ("A",): 0.4, ("B",): 0.2, ("A", "B"): 0.5})["share"].round().tolist()
    [70.0, 30.0]
    """
    checked = _Checked.of(table)
    design = exact_design(Game.plain([1] * len(checked.names)))
    fits = checked.r2[design.subsets @ (1 << np.arange(len(checked.names)))]
    importance = np.maximum(fits @ design.credit, 0.0)
    if importance.sum() < _ROUNDING:
        raise DataError("No predictor adds any R², so there is nothing to share out.")
    shares = 100 * importance / importance.sum()
    return pd.DataFrame({"importance": importance, "share": shares}, pd.Index(checked.names))


def gains(table: Table, name: str) -> pd.DataFrame:
    """One row per set of the other predictors: R² without and with this one, and the weight."""
    checked = _Checked.of(table)
    size, own = len(checked.names), checked.names.index(name)
    subsets = all_subsets(size)
    before = sorted(np.flatnonzero(~subsets[:, own]), key=lambda bits: subsets[bits].sum())
    without, with_ = checked.r2[before], checked.r2[np.array(before) | 1 << own]
    weights = entry_weights(size)[subsets[before].sum(axis=1)]
    return pd.DataFrame(
        {
            "before": [checked.members(int(bits)) for bits in before],
            "without": without,
            "with_": with_,
            "gain": with_ - without,
            "weight": [Fraction(1, round(1 / weight)) for weight in weights],
        }
    )
