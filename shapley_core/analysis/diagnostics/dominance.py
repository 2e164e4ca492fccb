"""The tables behind the shares: by model size, pair by pair, and by other measures.

They treat every driver as a player of its own, whatever the themes.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models.linear import linear_subsets
from shapley_core.analysis.spec import Model
from shapley_core.engine import regression, subsets
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Flags, Floats


class Details:
    def __init__(self, fit: Fit) -> None:
        self._fit, self._game = fit, Game.plain(fit.base.game.widths)
        self._names = pd.Index(fit.base.spec.drivers, name="driver")
        own = fit.solved.subset_fits()
        self.model: Model = fit.base.model if own else "linear"
        """A model with too many subsets to fit has the linear model's tables."""
        self._subsets = own or linear_subsets(fit.sample)

    def fits(self, models: Flags) -> Floats:
        """The R² of each subset of the drivers, with the controls."""
        return self._subsets.start + self._subsets.add(models).fit

    @cached_property
    def _pairs(self) -> subsets.Dominance:
        return self._subsets.dominance()

    @property
    def exact(self) -> bool:
        """Whether the pairs and the coefficients come from every subset."""
        return self._game.size <= subsets.EXACT_DRIVERS

    def _by_size(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self._names, pd.RangeIndex(1, len(values) + 1, name="size"))

    def _by_pair(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self._names, self._names.rename(None))

    @cached_property
    def gain_by_size(self) -> pd.DataFrame:
        quick = self._subsets.gains
        return self._by_size(quick() if quick else self._pairs.gain_by_size)

    @cached_property
    def r2_by_size(self) -> pd.DataFrame:
        return self._by_size(subsets.fit_by_size(self.gain_by_size.to_numpy(), self._subsets.start))

    @cached_property
    def coefficient_by_size(self) -> pd.DataFrame:
        """In the columns' own units; blank for a categorical driver, which has several."""
        base, fits = self._fit.base, self._subsets
        outcome = base.spread[-1] if fits.in_outcome_units else 1.0
        scale = (outcome * fits.units / base.spread)[base.first_columns]
        scale[[driver.categorical for driver in base.roles.drivers]] = np.nan
        return self._by_size(self._pairs.coefficient_by_size * scale[:, None])

    @cached_property
    def dominance(self) -> pd.DataFrame:
        return self._by_pair(self._pairs.wins)

    @cached_property
    def dominance_levels(self) -> pd.DataFrame:
        """How strongly the row dominates the column: in every subset ("complete"), on average at
        every size ("conditional"), on average over all ("general"), or not at all ("")."""
        gains = self.gain_by_size.to_numpy()
        margins = np.array(
            [[(own - gains).min(axis=1), (own - gains).mean(axis=1)] for own in gains]
        )
        conditional, general = margins[:, 0] > 1e-12, margins[:, 1] > 1e-12
        tests = [conditional & (self._pairs.wins == 1), conditional, general]
        return self._by_pair(np.select(tests, ["complete", "conditional", "general"], ""))

    @cached_property
    def cross_checks(self) -> pd.DataFrame:
        """From the linear model. A categorical driver has only the measures that its coding
        cannot change."""
        fit = self._fit
        categorical = [driver.categorical for driver in fit.base.roles.drivers]
        table = dict(zip(("first", "last"), fit.alone_and_unique, strict=True))
        for name, values in regression.other_measures(fit.matrix).items():
            summed = np.add.reduceat(values, self._game.starts[:-1])
            table[name] = summed if name == "pratt" else np.where(categorical, np.nan, summed)
        return pd.DataFrame(table, self._names)
