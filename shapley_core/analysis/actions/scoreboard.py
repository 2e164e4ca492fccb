"""Each driver's score, and its room: to the top of its scale, or to the focus's benchmark."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapley_core.analysis.actions import scores
from shapley_core.analysis.actions.scope import LOW_BASE, Scope, place
from shapley_core.analysis.base import Base
from shapley_core.analysis.spec import MIN_TO_SHOW, Focus
from shapley_core.analysis.spec.advice import BEST, REST, TOP, Measure
from shapley_core.analysis.topline import Mean
from shapley_core.analysis.uncertainty import LEVEL, false_discovery
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.moments import MAX_UNITS
from shapley_core.errors import ChoiceError


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Arrays are by driver, and NaN for one with no score that may be shown."""

    mean: Floats
    """On the questionnaire's scale."""
    performance: Floats
    """From 0 to 100, where higher is better."""
    answered: Ints
    benchmark: Floats
    """Like `performance`. Without rivals, 100."""
    benchmark_mean: Floats
    rival: list[str | None]
    """The one group whose score the benchmark is."""
    covariance: Floats
    """Of the gaps between `benchmark` and `performance`."""
    p_value: Floats
    """Of each gap to a rival. The best of ten rivals has its p-value multiplied by ten."""
    has_rivals: bool

    @property
    def room(self) -> Floats:
        return (self.benchmark - self.performance).clip(0)

    @cached_property
    def is_clear(self) -> Flags:
        """Whether each gap to a rival is beyond chance, with the drivers as one family."""
        return false_discovery(self.p_value) < LEVEL

    def resampled_room(self, count: int, seed: int) -> Floats:
        """[resample, driver], from the normal distribution of the gaps."""
        gap = np.nan_to_num(self.benchmark - self.performance)
        rng = np.random.default_rng(seed)
        found = rng.multivariate_normal(gap, self.covariance, count, "ignore", method="eigh")
        return found.clip(0)

    @classmethod
    def of(
        cls, base: Base, scope: Scope, focus: Focus | None, better: Ints, measure: Measure
    ) -> "Scoreboard":
        topline, count = base.topline, len(better)
        # A filter that leaves only the focus leaves it the top of each scale to aim for.
        others = scope.grouping is not None and len(scope.grouping.names) > 1
        has_rivals = others and focus is not None and focus.benchmark != TOP
        rivals = _Rivals(base, scope, focus) if focus and has_rivals else None
        mean, performance, benchmark, benchmark_mean, p_value = np.full((5, count), np.nan)
        answered, named = np.zeros(count, dtype=np.int64), list[str | None]([None] * count)
        # People are pooled into fewer units, which leaves the covariance unbiased.
        unit = np.arange(topline.people) % MAX_UNITS
        influence = np.zeros((count, min(topline.people, MAX_UNITS)))

        def on_its_scale(at: int, found: Mean, rows: Flags) -> float:
            term = base.roles.drivers[at]
            if measure == "top_box":
                return topline.value(term.column.scores(), rows)
            worst, best = scores.ends(term)[:: better[at]]
            return worst + (best - worst) * min(found.value / 100, 1.0)

        for at, term in enumerate(base.roles.drivers):
            if not better[at] or (scope.grouping and scope.grouping.blank[at, scope.place]):
                continue
            values = scores.performance(term, better[at], measure)
            own = topline.mean(values, scope.rows)
            if own.n < (MIN_TO_SHOW if scope.wave else 1):
                continue
            mean[at], performance[at] = on_its_scale(at, own, scope.rows), own.value
            answered[at], gap = own.n, own
            if rivals is None:
                benchmark[at], benchmark_mean[at] = 100, scores.ends(term)[int(better[at] > 0)]
            else:
                rows, named[at], among = rivals.benchmark(at, values)
                other = topline.mean(values, rows)
                benchmark[at], benchmark_mean[at] = other.value, on_its_scale(at, other, rows)
                gap = other - own
                p_value[at] = min(_p_value(own, other) * (among if gap.value > 0 else 1), 1.0)
            influence[at] = np.bincount(unit, gap.influence)
        return cls(
            mean, performance, answered, benchmark, benchmark_mean, named,
            influence @ influence.T, p_value, has_rivals,
        )  # fmt: skip


def _p_value(own: Mean, other: Mean) -> float:
    """A small group in which nobody ticked a box seems to have no variance. So the gap never has
    less than it would if both sides had their pooled spread."""
    gap = other - own
    if not gap.variance > 0:
        return 1.0 if abs(gap.value) < 1e-9 or gap.n < 2 else 0.0
    sizes = np.array([own.effective, other.effective])
    spread = sizes**2 @ [own.variance, other.variance] / sizes.sum()
    short = max(spread * (1 / sizes).sum() - own.variance - other.variance, 0.0)
    return Mean(gap.value, np.sqrt([gap.variance + short]), gap.n, gap.effective).p_value


class _Rivals:
    def __init__(self, base: Base, scope: Scope, focus: Focus) -> None:
        assert scope.grouping is not None
        self._topline, self._grouping, self._asked = base.topline, scope.grouping, focus.benchmark
        names = scope.grouping.names
        self._candidates = np.arange(len(names)) != scope.place
        if focus.benchmark not in (BEST, REST):
            self._candidates &= np.arange(len(names)) == place(names, focus.benchmark, focus.column)
            if not self._candidates.any():
                raise ChoiceError(f"“{scope.group}” is the focus. Choose another as its benchmark.")

    def benchmark(self, driver: int, values: Floats) -> tuple[Flags, str | None, int]:
        """Its rows, its name if it is one group, and how many groups it was the best of."""
        grouping, people = self._grouping, self._grouping.people[driver]
        open_to = self._candidates & ~grouping.blank[driver]
        if self._asked == REST or not open_to.any():
            return np.append(open_to, False)[grouping.codes], None, 1
        if (open_to & (people >= LOW_BASE)).any():
            open_to &= people >= LOW_BASE
        rows = self._topline.counted(values, grouping.codes >= 0)
        codes, weights = grouping.codes[rows], self._topline.weights[rows]
        sums, sizes = (
            np.bincount(codes, w, len(people)) for w in (weights * values[rows], weights)
        )
        best = int(np.flatnonzero(open_to)[(sums[open_to] / sizes[open_to]).argmax()])
        return grouping.codes == best, grouping.labels[best], int(open_to.sum())
