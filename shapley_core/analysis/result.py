"""The answer to one analysis. The costlier tables are computed when first asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from shapley_core.analysis.actions import penalty_reward, priorities
from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.scope import Scope
from shapley_core.analysis.actions.what_if import Prediction, Predictor
from shapley_core.analysis.base import Base
from shapley_core.analysis.diagnostics import findings
from shapley_core.analysis.diagnostics.checks import run_checks
from shapley_core.analysis.diagnostics.dominance import Details
from shapley_core.analysis.diagnostics.findings import Finding
from shapley_core.analysis.diagnostics.robustness import Robustness, rerun
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.level import Level, Metric
from shapley_core.analysis.roles import Roles
from shapley_core.analysis.spec import Missing, Model, Spec
from shapley_core.analysis.spec.advice import Measure
from shapley_core.analysis.uncertainty import LEVEL, Uncertainty, interval, leads
from shapley_core.analysis.worked import MAX_PREDICTORS
from shapley_core.engine.game import all_subsets
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.errors import LimitError
from shapley_core.survey import Survey

MIN_RESAMPLES = 200


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    fit: Fit
    spec: Spec
    """The fit depends on its preparation and model alone, and serves any presentation."""
    uncertainty: Uncertainty | None = None

    @classmethod
    def of(cls, survey: Survey, spec: Spec) -> "Result":
        """The shares alone, for a survey as it was read."""
        return cls(Fit(Base.of(survey, spec.fitted)), spec)

    def with_intervals(self) -> "Result":
        spec = self.spec
        if not spec.resamples or self.uncertainty:
            return self
        return replace(self, uncertainty=self._resampled(spec.resamples))

    def __repr__(self) -> str:
        return f"<Result: {self.model} model, n = {self.n:,}, R² = {self.r2:.3f}>\n{self.table}"

    @property
    def base(self) -> Base:
        return self.fit.base

    @cached_property
    def roles(self) -> Roles:
        """The columns, with the labels to show."""
        return self.base.roles.labelled(self.spec.labels)

    def label(self, name: str) -> str:
        """The wording to show for any column, such as a filter's or a segment's."""
        column = self.base.survey[name]
        return self.spec.labels.get(column.name, column.short_label)

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(label=self.table["label"].reindex(table.index))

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
    def scope(self) -> Scope:
        """Whose scores the level and the advice start from."""
        return Scope.of(self.base, self.spec)

    @cached_property
    def metric(self) -> Metric:
        return Metric.of(self.roles.outcome, self.spec.level)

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

    @cached_property
    def directions(self) -> Directions:
        return Directions.of(self.fit, self.spec)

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

    @cached_property
    def theme_ties(self) -> pd.DataFrame:
        names = self.themes.index
        return pd.DataFrame(
            _tied(self.roles.by_theme(self._resampled_shares)), names, names.rename(None)
        )

    @cached_property
    def checks(self) -> list[Finding]:
        found = self.base.kept("checks", lambda: run_checks(self.fit))
        real = {name for name in self.spec.drivers if self.is_among(name, self.spec.real_drivers)}
        return [
            finding.labelled(self.roles)
            for finding in found
            if not (finding.kind is findings.TWIN and finding.columns[0] in real)
        ]

    def is_among(self, driver: str, names: Iterable[str]) -> bool:
        """Whether a driver is one of these columns, which may be named by their wording."""
        survey = self.base.survey
        return survey.resolve(driver) in [survey.resolve(name) for name in names]

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """Per driver, what undermines a claim about it: `noise`, `twin`, `borrowed`, `opposite`."""
        index = pd.Index(self.spec.drivers, name="driver")
        found = {"noise": self._tested.p_value >= LEVEL}
        for kind in (findings.TWIN, findings.BORROWED, findings.OPPOSITE):
            names = [name for one in self.checks if one.kind is kind for name in one.columns]
            found[kind.name] = index.isin(names)
        return pd.DataFrame(found, index)

    @property
    def is_noise(self) -> bool:
        """Whether chance alone could explain the link between all the drivers and the outcome."""
        return self._tested.model_p_value >= LEVEL or bool(self.doubts["noise"].all())

    @property
    def _tested(self) -> Uncertainty:
        """Advice is always tested, so it has resamples of its own where the shares have few."""
        if self.uncertainty and self.spec.resamples >= MIN_RESAMPLES:
            return self.uncertainty
        return self._resampled(max(self.spec.resamples, MIN_RESAMPLES))

    def _resampled(self, count: int) -> Uncertainty:
        return self.base.kept(
            ("uncertainty", count), lambda: Uncertainty.of(self.fit, count, self.spec.seed)
        )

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
        """Importance against performance, in the order in which to act."""
        measure = performance or self.spec.performance
        return self._labelled(priorities.table(self.fit, self.base, measure))

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.fit)

    def what_if(self, scores: Mapping[str, float] | None = None) -> Prediction:
        """The outcome that goes with these mean scores on some of the drivers."""
        spec = self.spec if scores is None else self.spec.with_(what_if=scores)
        return self.predictor.predict(spec.what_if)

    @cached_property
    def has_penalty_reward(self) -> bool:
        """Whether that table would have rows, without the work of making it."""
        return bool(penalty_reward.bases(self.fit))

    @cached_property
    def penalty_reward(self) -> pd.DataFrame:
        return self._labelled(penalty_reward.table(self.fit))

    @cached_property
    def robustness(self) -> Robustness:
        return rerun(self.fit, self.roles)


def _tied(resampled: Floats) -> Flags:
    ahead = leads(resampled)
    return ~(ahead | ahead.T)
