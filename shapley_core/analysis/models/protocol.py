"""What every kind of model provides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from shapley_core.analysis.models.sample import Sample
from shapley_core.analysis.spec.modelling import Model
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.engine.linear import Effort, Solution
from shapley_core.engine.moments import Draws
from shapley_core.engine.sampling import proportions
from shapley_core.engine.subsets import Additions, Dominance


@dataclass(frozen=True)
class Resamples:
    """One row per resample."""

    importance: Floats
    link: Floats
    """Each driver column's covariance with the outcome, controls held fixed."""
    coefficient: Floats

    @cached_property
    def shares(self) -> Floats:
        return 100 * proportions(self.importance)


@dataclass(frozen=True)
class SubsetFits:
    """The models on subsets of the drivers, themes aside."""

    add: Callable[[Flags], Additions]
    dominance: Callable[[], Dominance]
    start: float
    """The fit of the controls alone."""
    units: Floats
    """Per column of the sample: what turns its coefficient into one per unit of that column."""
    in_outcome_units: bool
    """Whether coefficients move the outcome itself, and not its log odds."""
    gains: Callable[[], Floats] | None = None
    """Mean gains as [driver, size], where there is a quicker way than fitting each subset."""


class Solved(Protocol):
    """One sample's fit, shared out."""

    solution: Solution
    r2_controls: float

    def resample(self, draws: Draws) -> Resamples: ...

    def subset_fits(self) -> SubsetFits | None:
        """None where there are too many subsets to fit."""

    def separating(self) -> Flags:
        """Per driver column, whether it predicts some outcomes perfectly."""


class ModelKind(Protocol):
    title: str
    """In a list of choices: "Ordinal"."""
    phrase: str
    """In a sentence: "the ordinal logit model"."""
    fit_name: str
    explains: str
    """What the fit is a part of: "40% of the variation in the outcome"."""
    weak_below: float
    """Drivers that add less fit than this leave nearly all of the outcome unexplained."""
    rarer_per_column: int
    """How many people with the outcome's rarer answer each column needs for steady shares."""
    takes_pairwise: bool

    def is_made_for(self, levels: int) -> bool:
        """Whether it replaces the linear model, unasked, for an outcome with this many values."""

    def check(self, levels: int, outcome: str) -> None:
        """Refuse an outcome that it cannot take."""

    def alternative(self, binary: bool) -> Model:
        """The other reasonable model, against which a ranking is checked."""

    def solve(self, sample: Sample, effort: Effort) -> Solved: ...
