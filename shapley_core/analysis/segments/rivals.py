"""The focus against its benchmark: on each driver, and on the level."""

from dataclasses import dataclass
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
    def table(self) -> pd.DataFrame:
        """By driver, most important first: the scores from 0 to 100, and the focus's lead."""
        overall, standings = self.comparison.overall, self.comparison.standings
        scores, low = standings.scores, standings.low_bases
        against = self._against(scores.value, low)
        at = np.arange(len(against)), np.where(against == THE_REST, self.focus, against)
        lead = np.where(against == THE_REST, 1, -1) * scores.difference[at]
        own = scores.value[:, self.focus]
        columns = {
            "label": overall.table["label"],
            "share": overall.table["share"],
            "focus": own,
            "benchmark": own - lead,
            "rival": [self.comparison.grouping.labels[g] if g >= 0 else "" for g in against],
            "lead": lead,
            "p_value": scores.p_value[at],
            "significant": scores.significant[at],
            "low_base": ~standings.sound(scores, low)[at],
        }
        return pd.DataFrame(columns).sort_values("share", ascending=False, kind="stable")
