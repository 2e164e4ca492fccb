"""Each group's level and scores, from everyone who answered, with tests of what differs."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.actions.scores import performance
from shapley_core.analysis.level import Level
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.brand_mix import BrandMix
from shapley_core.analysis.segments.grouping import Grouping
from shapley_core.analysis.segments.means import Means, ratio
from shapley_core.analysis.topline import Topline
from shapley_core.analysis.uncertainty import LEVEL, false_discovery
from shapley_core.engine.kernels import Flags, Floats, Ints

T = TypeVar("T")

THE_REST = -1


@dataclass(frozen=True, eq=False)
class Figures:
    """One family of tests. The p-values are adjusted for false discovery, and NaN for no test."""

    value: Floats
    """[question, group]; NaN where there is no figure."""
    against: Ints
    """The group that each figure was tested against, or THE_REST."""
    difference: Floats
    p_value: Floats
    slope: Floats
    """Per question: the drift from wave to wave, across all of them."""
    slope_p_value: Floats

    @property
    def significant(self) -> Flags:
        return self.p_value < LEVEL

    @property
    def drifts(self) -> Flags:
        return self.slope_p_value < LEVEL


def references(known: Flags, waves: bool, focus: int | None) -> Ints:
    """For each of [question, group]: the last wave before it with a figure, or else the focus.

    The first wave is set against itself, which is no test, and the focus against the rest.
    """
    places = np.broadcast_to(np.arange(known.shape[1]), known.shape)
    if not waves:
        return np.where(places == focus, THE_REST, THE_REST if focus is None else focus)
    latest = np.maximum.accumulate(np.where(known, places, -1), axis=1)
    before = np.hstack([np.full((len(known), 1), -1), latest[:, :-1]])
    return np.where(before < 0, places, before)


@dataclass(frozen=True, eq=False)
class Standings:
    """Nothing here waits for a model to be fitted to any group."""

    result: Result
    grouping: Grouping
    focus: int | None = None
    """The group that the others are tested against, where they are not waves."""
    mix: BrandMix | None = None
    alone: bool = False
    """Test only the focus, against the rest."""

    def _kept(self, name: Hashable, make: Callable[[], T]) -> T:
        """Shared with any other presentation that has the same units and better ends."""
        result = self.result
        units = result.metric.kind, result.spec.performance, result.directions.better.tobytes()
        return result.base.kept((name, self.grouping, self.mix, *units), make)

    @cached_property
    def topline(self) -> Topline:
        whole = self.result.base.topline
        weights = self.mix.weights if self.mix else whole.weights
        return replace(whole, weights=weights * self.grouping.inside)

    @property
    def _against(self) -> tuple[int | None, bool]:
        return self.focus, self.alone

    def rows(self, group: int) -> Flags:
        return np.asarray(self.grouping.codes == group)

    @cached_property
    def levels(self) -> list[Level]:
        values, metric = self.result.outcome_values, self.result.metric
        means = (self.topline.mean(values, self.rows(g)) for g in range(len(self.grouping.names)))
        return self._kept("levels", lambda: [Level.of(mean, metric) for mean in means])

    @cached_property
    def low_base(self) -> Flags:
        return np.array([level.n < LOW_BASE for level in self.levels])

    @property
    def low_bases(self) -> Flags:
        """[driver, group]"""
        return (self.grouping.people[:-1] < LOW_BASE) | self.low_base

    def sound(self, figures: Figures, low: Flags | None = None) -> Flags:
        """The tests in which neither side has a low base. `low` is by [question, group]."""
        low = np.broadcast_to(self.low_base if low is None else low, figures.value.shape)
        people = self.grouping.people[-1] * ~np.isnan(figures.value)
        low_rest = people.sum(axis=1, keepdims=True) - people < LOW_BASE
        other = np.take_along_axis(low, figures.against, axis=1)
        tested = ~np.isnan(figures.p_value)
        return np.asarray(tested & ~low & ~np.where(figures.against == THE_REST, low_rest, other))

    @cached_property
    def level_means(self) -> Means:
        return self._kept("level means", lambda: self._means([self.result.outcome_values]))

    @cached_property
    def level(self) -> Figures:
        return self._kept(("level", *self._against), lambda: self._tested(self.level_means))

    @cached_property
    def level_table(self) -> pd.DataFrame:
        found = {
            name: [getattr(level, name) for level in self.levels]
            for name in ("value", "low", "high", "n")
        }
        tests = {
            "difference": self.level.difference[0],
            "p_value": self.level.p_value[0],
            "significant": self.level.significant[0],
            "low_base": self.low_base,
        }
        index = pd.Index(self.grouping.names, name="segment")
        return pd.DataFrame({"label": self.grouping.labels, **found, **tests}, index)

    def _performances(self) -> Iterator[Floats]:
        """Each row's score on each driver, from 0 (worst) to 100; none for a categorical one."""
        measure = self.result.spec.performance
        for term, end in zip(self.result.roles.drivers, self.result.directions.better, strict=True):
            yield performance(term, end, measure) if end else self.topline.weights * np.nan

    @cached_property
    def score_means(self) -> Means:
        return self._kept("score means", lambda: self._means(self._performances()))

    @cached_property
    def scores(self) -> Figures:
        means = self._shown(self.score_means, self.grouping.blank[:-1])
        return self._kept(("scores", *self._against), lambda: self._tested(means))

    def _theme_means(self) -> Means:
        """A theme's score is the mean of its items' scores. Each row is given that score plus its
        own pull on it, so that the rows' mean is the score and their spread is its error."""
        items, group = self.score_means, self.grouping.codes
        total = np.bincount(group % items.mean.shape[1], self.topline.weights, items.mean.shape[1])
        stretch, centre = (
            np.nan_to_num(ratio(total.astype(float), items.weight)),
            np.nan_to_num(items.mean),
        )
        rows = [
            centre[d, group] + np.nan_to_num(values - centre[d, group]) * stretch[d, group]
            for d, values in enumerate(self._performances())
        ]
        return self._means(
            np.mean([rows[d] for d in own], axis=0) if own else self.topline.weights * np.nan
            for own in self._themes
        )

    @cached_property
    def _themes(self) -> list[list[int]]:
        better = self.result.directions.better
        return [[d for d in own if better[d]] for _, own in self.result.roles.groups]

    @cached_property
    def themes(self) -> Figures:
        """A group that lacks an item has no score for its theme."""
        lacking = np.isnan(self.scores.value)
        blank = np.array([lacking[own].any(axis=0) for own in self._themes])
        means = self._shown(self._kept("theme means", self._theme_means), blank)
        return self._kept(("themes", *self._against), lambda: self._tested(means))

    def everyone(self, *, by_theme: bool = False) -> Floats:
        """Each driver's or theme's score among all these rows, in a group or not."""
        scores = self.score_means.across(np.ones(len(self.grouping.names) + 1, dtype=bool))
        if not by_theme:
            return scores
        return np.array([scores[own].mean() if own else np.nan for own in self._themes])

    def _means(self, questions: Iterable[Floats]) -> Means:
        """The rows in no group make a last group."""
        topline, count = self.topline, len(self.grouping.names) + 1
        rows = np.flatnonzero(topline.weights > 0)
        return Means.of(
            (values[rows] for values in questions),
            self.grouping.codes[rows] % count,
            count,
            topline.weights[rows],
            topline.person[rows],
        )

    @staticmethod
    def _shown(means: Means, blank: Flags) -> Means:
        return means.blanked(np.pad(blank, ((0, 0), (0, 1))))

    def _tested(self, means: Means) -> Figures:
        times, places = self.grouping.times, np.arange(means.mean.shape[1])
        means = means.blanked(places == places[-1])
        value = means.mean[:, :-1]
        against = references(~np.isnan(value), self.grouping.waves, self.focus)
        difference, p_value = np.full((2, *value.shape), np.nan)
        for group in range(value.shape[1]):
            if group == self.focus or not self.alone:
                other = against[:, group, None]
                others = ((other == THE_REST) | (places == other)) & (places != group)
                test = means.difference(places == group, others)
                difference[:, group], p_value[:, group] = test.value, test.p_value
        slope = slope_p_value = np.full(len(value), np.nan)
        if times is not None:
            drift = means.slope(np.append(times, 0))
            slope, slope_p_value = drift.value, false_discovery(drift.p_value)
        return Figures(value, against, difference, false_discovery(p_value), slope, slope_p_value)
