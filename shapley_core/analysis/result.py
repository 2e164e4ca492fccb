"""The answer to one analysis. The costlier tables are computed when first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions.advice import Advice
from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.penalty_reward import EVEN
from shapley_core.analysis.actions.scope import Scope
from shapley_core.analysis.actions.what_if import Prediction
from shapley_core.analysis.base import Base
from shapley_core.analysis.diagnostics.dominance import Details
from shapley_core.analysis.diagnostics.findings import Finding
from shapley_core.analysis.diagnostics.robustness import Robustness, rerun
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.level import Level, Metric
from shapley_core.analysis.roles import Roles
from shapley_core.analysis.short_labels import short_labels
from shapley_core.analysis.spec import Missing, Model, Spec
from shapley_core.analysis.spec.advice import Measure
from shapley_core.analysis.uncertainty import LEVEL, Uncertainty, interval, leads
from shapley_core.analysis.worked import MAX_PREDICTORS
from shapley_core.engine.game import all_subsets
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.errors import ChoiceError, LimitError
from shapley_core.survey import Survey


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    fit: Fit
    spec: Spec
    """The fit depends on its preparation and model alone, and serves any presentation."""
    uncertainty: Uncertainty | None = None

    @classmethod
    def of(cls, survey: Survey, spec: Spec) -> "Result":
        """The shares alone, for a survey as it was read."""
        if spec.stack and spec.outcome:
            spec = spec.with_(outcome=survey.prepare(spec).as_outcome(spec.outcome))
        return cls(Fit(Base.of(survey, spec.fitted)), spec)

    def with_intervals(self) -> "Result":
        spec = self.spec
        if not spec.resamples or self.uncertainty:
            return self
        return replace(self, uncertainty=Uncertainty.of(self.fit, spec.resamples, spec.seed))

    def __repr__(self) -> str:
        return f"<Result: {self.model} model, n = {self.n:,}, R² = {self.r2:.3f}>\n{self.table}"

    @property
    def base(self) -> Base:
        return self.fit.base

    @cached_property
    def roles(self) -> Roles:
        """The columns, with the labels to show."""
        base = self.base
        short = base.kept("short labels", lambda: short_labels(base.survey, self.spec.drivers))
        return base.roles.labelled(short | self.spec.labels)

    def label(self, name: str) -> str:
        """The wording to show for any column, such as a filter's or a segment's."""
        column = self.base.survey[name]
        return self.spec.labels.get(column.name, column.short_label)

    @property
    def r2(self) -> float:
        return self.fit.r2

    @property
    def r2_controls(self) -> float:
        return self.fit.r2_controls

    @property
    def n(self) -> int:
        return self.base.n

    @property
    def people(self) -> int:
        return self.base.people

    @property
    def model(self) -> Model:
        return self.base.model

    @property
    def missing(self) -> Missing:
        return self.base.missing

    @property
    def exact(self) -> bool:
        return self.fit.solution.exact

    @property
    def error(self) -> float:
        return self.fit.solution.error

    def settled(self, spec: Spec) -> Spec:
        """`spec` with this result's method in place of "auto", so that a later wave keeps it."""
        return spec.with_(model=self.model, missing=self.missing)

    @cached_property
    def advice(self) -> Advice:
        return Advice(self.fit, self.spec, self.roles)

    @property
    def scope(self) -> Scope:
        """Whose scores the level and the advice start from."""
        return self.advice.scope

    @property
    def metric(self) -> Metric:
        """The level's units."""
        return self.advice.metric

    @cached_property
    def outcome_values(self) -> Floats:
        """The outcome in the level's units, for every row of the prepared survey."""
        return self.metric.values(self.roles.outcome.column.scores())

    @cached_property
    def level(self) -> Level:
        """The outcome's level: in the latest wave of a tracker, and the focus's own."""
        scope = self.scope
        mean = self.base.topline.mean(self.outcome_values, scope.rows)
        return Level.of(mean, self.metric, scope.group, scope.wave)

    @property
    def directions(self) -> Directions:
        return self.advice.directions

    @cached_property
    def table(self) -> pd.DataFrame:
        blank, found = np.full(len(self.fit.shares), np.nan), self.uncertainty
        columns = {
            "label": [driver.label for driver in self.roles.drivers],
            "importance": self.fit.solution.importance,
            "share": self.fit.shares,
            "direction": self.directions.sign,
            "share_low": found.shares[0] if found else blank,
            "share_high": found.shares[1] if found else blank,
            "answered": self.base.answered,
        }
        if found:
            columns |= {
                "rank_low": found.ranks[0],
                "rank_high": found.ranks[1],
                "top_three": found.top_three,
                "p_value": found.p_value,
                "noise": found.p_value >= LEVEL,
            }
        return pd.DataFrame(columns, pd.Index(self.spec.drivers, name="driver"))

    @cached_property
    def ties(self) -> pd.DataFrame:
        """Drivers × drivers: True where the data cannot say which share is larger."""
        names = self.table.index
        return pd.DataFrame(_tied(self._resampled_shares), names, names.rename(None))

    @property
    def _resampled_shares(self) -> Floats:
        return self.uncertainty.resamples.shares if self.uncertainty else self.fit.shares[None]

    @cached_property
    def themes(self) -> pd.DataFrame:
        roles = self.roles
        shares = roles.by_theme(self.fit.shares)
        ends = interval(roles.by_theme(self._resampled_shares), shares)
        low, high = ends if self.uncertainty else ends * np.nan
        table = {"importance": roles.by_theme(self.fit.solution.importance), "share": shares}
        return pd.DataFrame(table | {"share_low": low, "share_high": high}, roles.group_names)

    @property
    def checks(self) -> list[Finding]:
        """The checks that fired, as records."""
        return self.advice.checks

    @property
    def doubts(self) -> pd.DataFrame:
        """Per driver, what undermines a claim about it: `noise`, `twin`, `borrowed`, `opposite`."""
        return self.advice.doubts

    @property
    def is_noise(self) -> bool:
        """Whether chance alone could explain the link between all the drivers and the outcome."""
        return self.advice.is_noise

    @property
    def findings(self) -> list[str]:
        return [finding.sentence for finding in self.checks]

    @cached_property
    def details(self) -> Details:
        return Details(self.fit)

    @property
    def gain_by_size(self) -> pd.DataFrame:
        return self.details.gain_by_size

    @property
    def coefficient_by_size(self) -> pd.DataFrame:
        return self.details.coefficient_by_size

    @property
    def r2_by_size(self) -> pd.DataFrame:
        return self.details.r2_by_size

    @property
    def dominance(self) -> pd.DataFrame:
        return self.details.dominance

    @property
    def dominance_levels(self) -> pd.DataFrame:
        return self.details.dominance_levels

    @property
    def cross_checks(self) -> pd.DataFrame:
        return self.details.cross_checks

    def r2_table(self) -> dict[tuple[str, ...], float]:
        """The R² of every subset of a few drivers, as `shapley_values` takes it."""
        labels = list(self.table["label"])
        if len(labels) > MAX_PREDICTORS:
            raise LimitError(
                f"A table of every R² takes up to {MAX_PREDICTORS} drivers, and this analysis has "
                f"{len(labels)}."
            )
        names = labels if len(set(labels)) == len(labels) else list(self.spec.drivers)
        models = all_subsets(len(names))
        keys = [tuple(names[i] for i in np.flatnonzero(model)) for model in models]
        return dict(zip(keys, self.details.fits(models).clip(0, 1).tolist(), strict=True))

    def priorities(self, performance: Measure | None = None) -> pd.DataFrame:
        """The drivers with a score, in the order in which to act: by share × room to improve.

        `gain` is the change in the level that goes with closing a fifth of the room. A driver that
        gets no advice comes last, with its `reason`.
        """
        advice = self.advice.measured(performance) if performance else self.advice
        return advice.priorities.table.copy()

    @property
    def start_with(self) -> list[str]:
        """The drivers that the advice names: one, a few that are too close to call, or none."""
        return [self.spec.drivers[at] for at in self.advice.priorities.first]

    def what_if(self, scores: Mapping[str, float] | None = None) -> Prediction:
        """The outcome that goes with these mean scores on some of the drivers."""
        spec = self.spec if scores is None else self.spec.with_(what_if=scores)
        return self.advice.what_if(spec.what_if)

    @cached_property
    def scenarios(self) -> dict[str, Prediction]:
        """Each what-if that was kept under a name."""
        return {name: self.what_if(scores) for name, scores in self.spec.scenarios.items()}

    def match_benchmark(self) -> Prediction:
        """What if the focus matched its benchmark on every driver on which it is behind?"""
        if self.advice.matched is None:
            raise ChoiceError("Choose a focus and a rival for it to match.")
        return self.advice.matched

    @property
    def has_penalty_reward(self) -> bool:
        """Whether that table would have rows, without the work of making it."""
        return bool(self.advice.penalty_reward.places)

    @cached_property
    def penalty_reward(self) -> pd.DataFrame:
        table = self.advice.penalty_reward.table
        kinds = [self.advice.bends.get(name, EVEN) for name in table.index]
        return table.assign(label=self.table["label"].reindex(table.index), kind=kinds)

    @cached_property
    def robustness(self) -> Robustness:
        return rerun(self.fit, self.roles)


def _tied(resampled: Floats) -> Flags:
    ahead = leads(resampled)
    return ~(ahead | ahead.T)
