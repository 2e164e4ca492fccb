"""A market figure over time, with the mix of brands held fixed.

Small brands that join a tracker pull its average down although no brand has moved. So only the
brands that every wave asked about are kept, and each wave is weighted to the latest one's mix.
"""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.segments.grouping import Grouping
from shapley_core.analysis.segments.means import ratio
from shapley_core.engine.kernels import Floats
from shapley_core.survey import BRAND, Column
from shapley_core.survey.prepare.groups import unhidden

_SURE_ROWS = 5
"""A brand with no rows in a wave where it would have fewer than this may be absent by chance."""


@dataclass(frozen=True, eq=False)
class BrandMix:
    weights: Floats
    """For every row of the survey; 0 for a brand that is left out."""
    kept: tuple[str, ...]
    """Empty where no brand is in every wave, so that the mix cannot be held."""
    dropped: tuple[str, ...]

    @classmethod
    def of(cls, base: Base, waves: Grouping, latest: int) -> "BrandMix | None":
        """None where these rows are not about several brands."""
        column = brand_column(base)
        if column is None:
            return None
        brand, names = unhidden(column).groups()
        weights, shape = base.topline.weights, (len(waves.names), len(names))
        rows = np.flatnonzero((waves.codes >= 0) & (brand >= 0))
        cell = waves.codes[rows] * len(names) + brand[rows]
        counts, sums = (
            np.bincount(cell, values[rows], shape[0] * shape[1]).reshape(shape).astype(float)
            for values in (base.roles.outcome.answered(), weights)
        )
        rated, sizes = counts.any(axis=0), counts.sum(axis=1, keepdims=True)
        if rated.sum() < 2:
            return None
        expected = sizes * ratio(counts.sum(axis=0), ((counts > 0) * sizes).sum(axis=0))
        steady = rated & ~((counts == 0) & (expected >= _SURE_ROWS)).any(axis=0)
        target = sums[latest] * steady * (sums > 0)
        if not target.any(axis=1).all():
            return cls(weights, (), ())
        target *= ((sums * steady).sum(axis=1) / target.sum(axis=1))[:, None]
        held = np.zeros(len(weights))
        held[rows] = weights[rows] * ratio(target, sums).ravel()[cell]
        kept, dropped = (np.flatnonzero(those) for those in (steady, rated & ~steady))
        return cls(held, tuple(names[i] for i in kept), tuple(names[i] for i in dropped))


def brand_column(base: Base) -> Column | None:
    """The stack's own. In a file that came stacked: a control that changes within a person."""
    if base.survey.person is not None and BRAND in base.survey:
        return base.survey[BRAND]
    person = base.topline.person
    if base.topline.people == len(person):
        return None
    for term in base.roles.controls:
        if term.categorical and term.name in base.spec.controls:
            codes, names = term.column.groups()
            if len(np.unique(person * (len(names) + 1) + codes)) == len(person):
                return term.column
    return None
