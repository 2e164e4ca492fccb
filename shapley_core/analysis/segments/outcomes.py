"""The same drivers against several outcomes, with tests of where their shares differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.scores import top_box
from shapley_core.analysis.base import Base
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.level import DETRACTOR, PROMOTER
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.group_shares import RESAMPLES, angle
from shapley_core.analysis.segments.means import Difference
from shapley_core.analysis.spec.modelling import Cut
from shapley_core.analysis.uncertainty import LEVEL, false_discovery
from shapley_core.common import progress
from shapley_core.common.words import distinct_names
from shapley_core.engine.kernels import Floats
from shapley_core.engine.moments import Draws
from shapley_core.errors import ChoiceError


def two_ends(result: Result) -> dict[str, Cut]:
    """The outcome's high and low answers, each as a yes or no. Empty where it has no such ends."""
    column = result.base.survey[result.roles.outcome.column.name]
    if column.kind != "scale" or column.scale is None:
        return {}
    if result.metric.kind == "nps" or column.scale == (0, 10):
        names = ("Promoters", "Detractors") if result.metric.kind == "nps" else ("9–10", "0–6")
        return {names[0]: Cut(at_least=PROMOTER), names[1]: Cut(at_most=DETRACTOR)}
    low, high = column.scale
    top = top_box(low, high)
    bottom = low + high - top
    if bottom + 1 >= top:  # On four points, "3 or more" is just the opposite of "2 or less".
        top, bottom = high, low
    return {
        f"Top ({top:g} or more)": Cut(at_least=top),
        f"Bottom ({bottom:g} or less)": Cut(at_most=bottom),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """Other outcomes are tested against the main one, and its low end against its high end."""

    main: Result
    names: list[str]
    results: list[Result]
    against: list[int | None]

    @classmethod
    def of(cls, main: Result) -> "Outcomes":
        spec = main.spec
        ends = two_ends(main) if spec.split_outcome else {}
        if spec.split_outcome and not ends:
            raise ChoiceError(
                f"{main.roles.outcome.mention} is not a rating, so it has no two ends to set apart."
            )
        if not ends and not spec.other_outcomes:
            raise ChoiceError("Choose another outcome to set beside the main one.")
        jobs: list[tuple[str, Cut | None]] = [(name, None) for name in spec.other_outcomes]
        jobs += [(main.roles.outcome.name, cut) for cut in ends.values()]
        results = [_result(main, *job) for job in progress.stages(jobs)]
        names = [one.roles.outcome.label for one in results[: len(spec.other_outcomes)]]
        against: list[int | None] = [0] * len(names)
        if names:
            names, results = [main.roles.outcome.label, *names], [main, *results]
            against.insert(0, None)
        against += [None, len(names)] if ends else []
        return cls(main, distinct_names([*names, *ends]), results, against)

    def __repr__(self) -> str:
        return f"<Outcomes: {', '.join(self.names)}>\n{self.table}"

    def _p_value(self, own: Fit, other: Fit) -> Floats:
        """Both are resampled with the same people, as the same people answered both."""
        people = min(own.base.effective_people, other.base.effective_people)
        count = min(self.main.spec.resamples, RESAMPLES)
        if count < 2:
            return own.shares * np.nan
        moved = _angles(self.main.base, own, count) - _angles(self.main.base, other, count)
        gap = angle(own.shares) - angle(other.shares)
        error = np.sqrt(moved.var(axis=0, ddof=1) + 1e-12)
        # Taking off the resamples' bias may shrink a difference, and never makes one.
        unbiased = np.minimum(np.abs(gap), np.abs(2 * gap - moved.mean(axis=0)))
        return Difference(unbiased, error, np.array(1 / (1 / count + 1 / people))).p_value

    @cached_property
    def table(self) -> pd.DataFrame:
        """By outcome and driver: the share and direction, and the test of its difference."""
        fits = [result.fit for result in self.results]
        difference, p_value = np.full((2, len(fits), len(fits[0].shares)), np.nan)
        for own, other in progress.stages(list(enumerate(self.against))):
            if other is not None:
                difference[own] = fits[own].shares - fits[other].shares
                p_value[own] = self._p_value(fits[own], fits[other])
        p_value = false_discovery(p_value.ravel())
        columns = {
            "share": np.concatenate([fit.shares for fit in fits]),
            "direction": np.concatenate([result.directions.sign for result in self.results]),
            "difference": difference.ravel(),
            "p_value": p_value,
            "significant": p_value < LEVEL,
        }
        levels = [self.names, list(self.main.table.index)]
        return pd.DataFrame(
            columns, pd.MultiIndex.from_product(levels, names=["outcome", "driver"])
        )


def _result(main: Result, outcome: str, cut: Cut | None) -> Result:
    """The main analysis, without the choices that belong to its outcome."""
    fresh = {"model": "auto", "level": "auto", "lower_is_better": None}
    missing = "auto" if main.spec.missing == "pairwise" else main.spec.missing
    spec = main.spec.with_(outcome=outcome, cut=cut, missing=missing, **fresh)
    key = "outcome", outcome, cut
    return Result(main.base.kept(key, lambda: Fit(Base.of(main.base.source, spec.fitted))), spec)


def _angles(main: Base, fit: Fit, count: int) -> Floats:
    def resampled() -> Floats:
        everyone = Draws.of(main.topline.person, count, main.spec.seed, len(main.columns))
        draws = Draws(everyone.place[fit.base.rows], everyone.counts)
        return angle(fit.solved.resample(draws).shares)

    return main.kept(("outcome resamples", fit, count), resampled)
