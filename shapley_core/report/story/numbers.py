"""Numbers as the reader sees them."""

from collections.abc import Iterable, Sequence

import numpy as np

from shapley_core.analysis.numbers import number
from shapley_core.engine.kernels import Floats
from shapley_core.report.exhibit import Cell

NEGATIVE, NOISE, BLANK = "(−)", "†", "–"


def places(count: int) -> int:
    """Decimals for shares: with many drivers, whole percents would hide the order."""
    return 0 if count <= 15 else 1


def rounded(values: Floats, decimals: int, total: float | None = None) -> Floats:
    """Round so that the parts still add up: the largest remainders are rounded up."""
    scaled = np.round(np.asarray(values) * 10**decimals, 6)
    whole = np.floor(scaled)
    short = round((scaled.sum() if total is None else total * 10**decimals) - whole.sum())
    whole[np.argsort(whole - scaled, kind="stable")[:short]] += 1
    return np.asarray(whole / 10**decimals)


def rounded_in_groups(values: Floats, groups: Iterable[Sequence[int]], decimals: int) -> Floats:
    """Round so that the groups add up to the whole, and each group's members to the group."""
    members = [list(group) for group in groups]
    totals = rounded(np.array([values[own].sum() for own in members]), decimals)
    found = np.empty(len(values))
    for own, total in zip(members, totals, strict=True):
        found[own] = rounded(values[own], decimals, total)
    return found


def percent(value: float, decimals: int = 0) -> str:
    return f"{value:.{decimals}f}%"


def cell(value: float, form: str = ".1f", suffix: str = "", heat: float | None = None) -> Cell:
    if np.isnan(value):
        return Cell(BLANK)
    return Cell(number(value, form) + suffix, float(value), heat)


def descending(values: Floats) -> list[int]:
    return list(np.argsort(-np.round(values, 9), kind="stable").tolist())
