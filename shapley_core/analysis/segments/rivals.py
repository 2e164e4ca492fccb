"""The focus against its benchmark: on each driver, and on the level."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.scope import place
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.brand_mix import brand_column
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.segments.grouping import grouped
from shapley_core.analysis.segments.standings import THE_REST
from shapley_core.analysis.spec import MIN_TO_SHOW, Segments
from shapley_core.analysis.spec.advice import BEST, REST, TOP
from shapley_core.engine.kernels import Flags, Floats, Ints


@dataclass(frozen=True)
class Lead:
    """The focus against its benchmark on one driver. Scores run from 0 to 100."""

    driver: int
    label: str
    share: float
    focus: float
    lead: float
    """Below zero for a lag; NaN where the benchmark has no score."""
    rival: str
    """Empty where the benchmark is the rest."""
    p_value: float
    significant: bool
    low_base: bool

    @property
    def benchmark(self) -> float:
        return self.focus - self.lead


@dataclass(frozen=True, eq=False)
class Rivalry:
    """Every rival is tested against the focus on every driver, as one family. So picking out the
    best rival afterwards makes no false lag."""

    comparison: Comparison
    """By the focus's column, in the latest wave."""
    focus: int
    benchmark: int | None
    """One rival's place, or THE_REST; None for the best on each driver."""

    @classmethod
    def of(cls, result: Result, comparison: Comparison | None = None) -> "Rivalry | None":
        """None with no focus, or no rival to show, or where the focus is a wave."""
        focus, segments = result.spec.focus, result.spec.segments
        if focus is None:
            return None
        if comparison is None or comparison.focus is None:
            resolve = result.base.survey.resolve
            if segments is None or resolve(segments.by) != resolve(focus.column):
                least = segments.min_to_show if segments else MIN_TO_SHOW
                segments = Segments(by=focus.column, min_to_show=least)
            if len(grouped(result.base, segments, result.scope.market).names) < 2:
                return None
            # One department has no business with another's scores, as a brand has with a rival's.
            alone = focus.benchmark in (REST, TOP) and brand_column(result.base) is None
            comparison = Comparison(result, segments, alone=alone)
        if comparison.waves or comparison.focus is None:
            return None
        if focus.benchmark in (BEST, REST, TOP):
            return cls(comparison, comparison.focus, None if focus.benchmark == BEST else THE_REST)
        rival = place(comparison.grouping.names, focus.benchmark, focus.column)
        return cls(comparison, comparison.focus, rival)

    def _against(self, values: Floats, low_base: Flags) -> Ints:
        """For each of [question, group]. A low base is the best only where all the rivals' are."""
        if self.benchmark is not None:
            return np.full(len(values), self.benchmark)
        rivals = ~np.isnan(values) & (np.arange(values.shape[1]) != self.focus)
        sound = rivals & ~low_base
        eligible = np.where(sound.any(axis=1, keepdims=True), sound, rivals)
        best = np.where(eligible, values, -np.inf).argmax(axis=1)
        return np.where(rivals.any(axis=1), best, THE_REST)

    @cached_property
    def main_rival(self) -> int:
        """Whose level the focus's is set against: the benchmark, or the rival with the best."""
        standings = self.comparison.standings
        aim = -1 if self.comparison.overall.directions.lower_is_better else 1
        return int(self._against(aim * standings.level.value, standings.low_base[None])[0])

    @cached_property
    def leads(self) -> list[Lead]:
        """For the drivers that the focus has a score on, most important first."""
        overall, standings = self.comparison.overall, self.comparison.standings
        scores, low = standings.scores, standings.low_bases
        sound, shares, found = standings.sound(scores, low), overall.fit.shares, []
        for driver, rival in enumerate(self._against(scores.value, low).tolist()):
            at = driver, self.focus if rival == THE_REST else rival
            lead = Lead(
                driver,
                overall.roles.drivers[driver].label,
                float(shares[driver]),
                float(scores.value[driver, self.focus]),
                float(scores.difference[at] if rival == THE_REST else -scores.difference[at]),
                "" if rival == THE_REST else self.comparison.grouping.labels[rival],
                float(scores.p_value[at]),
                bool(scores.significant[at]),
                not sound[at],
            )
            found += [] if np.isnan(lead.focus) else [lead]
        return sorted(found, key=lambda lead: -lead.share)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The leads, by driver."""
        rows = [asdict(lead) | {"benchmark": lead.benchmark} for lead in self.leads]
        table = pd.DataFrame(rows, columns=[*(one.name for one in fields(Lead)), "benchmark"])
        return table.set_index(self.comparison.overall.table.index[list(table.pop("driver"))])
