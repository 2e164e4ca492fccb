"""The part of a result that says how we are doing, and what to do about it.

A change of label, focus or benchmark makes a new `Advice`. Whatever is costly is kept with the
base, so that it is done once for them all.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np
import pandas as pd

from shapley_core.analysis.actions import priorities
from shapley_core.analysis.actions.direction import Directions
from shapley_core.analysis.actions.penalty_reward import EVEN, PenaltyReward
from shapley_core.analysis.actions.priorities import Priorities
from shapley_core.analysis.actions.scope import Scope
from shapley_core.analysis.actions.scoreboard import Scoreboard
from shapley_core.analysis.actions.what_if import Prediction, Predictor
from shapley_core.analysis.diagnostics import findings
from shapley_core.analysis.diagnostics.checks import run_checks
from shapley_core.analysis.diagnostics.findings import Finding
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.level import Metric
from shapley_core.analysis.roles import Roles
from shapley_core.analysis.spec import Spec
from shapley_core.analysis.spec.advice import Measure
from shapley_core.analysis.uncertainty import LEVEL, Uncertainty
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.errors import ChoiceError

MIN_RESAMPLES = 200
"""Advice is always tested, so it draws this many where the shares were given fewer."""


@dataclass(frozen=True, eq=False)
class Advice:
    fit: Fit
    spec: Spec
    roles: Roles
    """With the labels to show."""

    @cached_property
    def scope(self) -> Scope:
        return Scope.of(self.fit.base, self.spec)

    @cached_property
    def metric(self) -> Metric:
        return Metric.of(self.roles.outcome, self.spec.level)

    @cached_property
    def directions(self) -> Directions:
        return Directions.of(self.fit, self.spec)

    @cached_property
    def checks(self) -> list[Finding]:
        found = self.fit.base.kept("checks", lambda: run_checks(self.fit))
        real = self._names[self._among(self.spec.real_drivers)]
        return [
            finding.labelled(self.roles)
            for finding in found
            if not (finding.kind is findings.TWIN and finding.columns[0] in real)
        ]

    @cached_property
    def doubts(self) -> pd.DataFrame:
        found = {"noise": self._tested.p_value >= LEVEL}
        for kind in (findings.TWIN, findings.BORROWED, findings.OPPOSITE):
            names = [name for one in self.checks if one.kind is kind for name in one.columns]
            found[kind.name] = self._names.isin(names)
        return pd.DataFrame(found, self._names)

    @property
    def is_noise(self) -> bool:
        return self._tested.model_p_value >= LEVEL or bool((self._tested.p_value >= LEVEL).all())

    @cached_property
    def priorities(self) -> Priorities:
        barred = self.doubts.assign(noise=self.doubts["noise"] | self.is_noise)
        barred[priorities.NOT_ACTIONABLE] = self._among(self.spec.not_actionable)
        shares, resampled = self._comparable_shares()
        return Priorities(
            self.fit, self.roles, shares, resampled, self.directions, self.board, self.predictor,
            barred,
        )  # fmt: skip

    def measured(self, measure: Measure) -> "Advice":
        """The same, with performance measured in another way."""
        if measure not in get_args(Measure):
            raise ChoiceError(f"Performance is “mean” or “top_box”, and not “{measure}”.")
        return replace(self, spec=self.spec.with_(performance=measure))

    @cached_property
    def board(self) -> Scoreboard:
        base, spec, better = self.fit.base, self.spec, self.directions.better
        waves = spec.segments if spec.focus or self.scope.wave else None
        key = ("scores", spec.focus, waves, spec.performance, better.tobytes())
        return base.kept(
            key, lambda: Scoreboard.of(base, self.scope, spec.focus, better, spec.performance)
        )

    @cached_property
    def means(self) -> dict[str, float]:
        """Today's mean score of each driver that has one."""
        pairs = zip(self.spec.drivers, self.board.mean.tolist(), strict=True)
        return {name: mean for name, mean in pairs if not np.isnan(mean)}

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.fit, self.scope.rows, self.means, self.metric)

    def what_if(self, scores: Mapping[str, float]) -> Prediction:
        """A driver may be named as it was chosen, by its column or by its wording."""
        survey = self.fit.base.survey
        chosen = {survey.resolve(name): name for name in self.spec.drivers}
        return self.predictor.predict(
            {chosen.get(survey.resolve(name), name): score for name, score in scores.items()}
        )

    @cached_property
    def matched(self) -> Prediction | None:
        """With every driver that trails its benchmark brought level, but for those that cannot be
        acted on. None without rivals."""
        if not self.board.has_rivals:
            return None
        found = self.priorities
        fixed = found.barred[[priorities.NOT_ACTIONABLE, priorities.TWIN]].any(axis=1).to_numpy()
        moved = [
            at for at in found.order if found.targets[at] != self.board.mean[at] and not fixed[at]
        ]
        return found.closing(1.0, moved)

    @cached_property
    def penalty_reward(self) -> PenaltyReward:
        directions = self.directions
        key = ("penalty and reward", directions.lower_is_better, directions.better.tobytes())
        return self.fit.base.kept(key, lambda: PenaltyReward(self.fit, directions))

    @cached_property
    def bends(self) -> dict[str, str]:
        """The must-haves and delighters. A driver with no clear link, or a twin, is neither."""
        tested, doubts = self.penalty_reward, self.doubts
        sound = ~(doubts["noise"].to_numpy() | doubts["twin"].to_numpy() | self.is_noise)
        pairs = zip(tested.places, tested.kinds.tolist(), strict=True)
        return {self.spec.drivers[at]: kind for at, kind in pairs if sound[at] and kind != EVEN}

    @cached_property
    def _names(self) -> pd.Index:
        return pd.Index(self.spec.drivers, name="driver")

    def _among(self, names: Iterable[str]) -> Flags:
        """Which drivers are among these columns."""
        survey = self.fit.base.survey
        wanted = {survey.resolve(name) for name in names}
        return np.array([term.column.name in wanted for term in self.roles.drivers])

    @property
    def _resamples(self) -> int:
        return max(self.spec.resamples, MIN_RESAMPLES)

    @property
    def _tested(self) -> Uncertainty:
        return Uncertainty.of(self.fit, self._resamples, self.spec.seed)

    def _comparable_shares(self) -> tuple[Floats, Floats]:
        """The shares and their resamples, themes aside: an item's part of its theme depends on
        how many items the theme has."""
        base = self.fit.base
        if base.game.is_plain:
            return self.fit.shares, self._tested.resamples.shares

        def without_themes() -> tuple[Floats, Floats]:
            plain = Fit(replace(base, game=Game.plain(base.game.widths)))
            return plain.shares, plain.resample(self._resamples, self.spec.seed).shares

        return base.kept("shares without themes", without_themes)
