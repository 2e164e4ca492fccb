"""How are we doing? The outcome as the client's topline gives it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapley_core.analysis.actions import scores
from shapley_core.analysis.numbers import number
from shapley_core.analysis.roles import Term
from shapley_core.analysis.spec.advice import LevelKind
from shapley_core.analysis.topline import Mean
from shapley_core.engine.kernels import Floats
from shapley_core.errors import ChoiceError
from shapley_core.survey import language

PROMOTER, DETRACTOR = 9, 6


@dataclass(frozen=True)
class Metric:
    """The units of a level."""

    kind: Literal["nps", "percent", "top_box", "mean"]
    scale: tuple[float, float] | None
    """The outcome's own."""
    top: float = np.nan
    """Where a top box starts."""
    decimals: int = 2

    @classmethod
    def of(cls, outcome: Term, asked: LevelKind) -> "Metric":
        """A yes/no outcome is a percent whatever is asked, so a cut never leaves a choice stale."""
        column = outcome.column
        if column.kind == "binary":
            return cls("percent", scores.ends(outcome), decimals=1)
        if asked == "auto":
            recommends = language.says("recommend", f"{column.name} {column.label}")
            asked = "nps" if recommends and "nps" in kinds(outcome) else "mean"
        if asked not in kinds(outcome):
            needs = (
                "NPS needs answers from 0 to 10" if asked == "nps" else "A top box needs a scale"
            )
            raise ChoiceError(f"{needs}, which {outcome.mention} lacks. Show its mean instead.")
        low, high = scores.ends(outcome)
        top = scores.top_box(low, high) if asked == "top_box" else np.nan
        decimals = 1 if asked != "mean" else 2 if high - low <= 20 else int(high - low <= 200)
        return cls(asked, column.scale, top, decimals)

    def values(self, answers: Floats) -> Floats:
        """Each score in these units, so that their mean is the level: for NPS, 100, 0 or −100."""
        if self.kind == "mean":
            return answers
        if self.kind == "nps":
            points = 100.0 * (answers >= PROMOTER) - 100.0 * (answers <= DETRACTOR)
        elif self.kind == "top_box":
            points = 100.0 * (answers >= self.top)
        else:
            points = 100.0 * (answers == (self.scale or (0, 1))[1])
        return np.where(np.isnan(answers), np.nan, points)

    @property
    def name(self) -> str:
        names = {"nps": "NPS", "percent": "Percent", "top_box": "Top box", "mean": "Mean"}
        return names[self.kind]

    @property
    def bounds(self) -> tuple[float, float] | None:
        return {"nps": (-100.0, 100.0), "mean": self.scale}.get(self.kind, (0.0, 100.0))

    @property
    def unit(self) -> str:
        """What a change is counted in."""
        units = {"nps": "points of NPS", "mean": "points" if self.scale else "units"}
        return units.get(self.kind, "percentage points")

    def text(self, value: float) -> str:
        """ "+34.2", "48.4%" or "7.41"."""
        form = f"{'+' * (self.kind == 'nps')},.{self.decimals}f"
        return number(value, form) + "%" * (self.kind in ("percent", "top_box"))

    def change(self, value: float) -> str:
        """ "+3.1" or "−0.25"."""
        return number(value, f"+,.{self.decimals}f")


def kinds(outcome: Term) -> list[LevelKind]:
    """The levels that the user can choose for this outcome. A yes/no outcome has no choice."""
    column = outcome.column
    if column.kind == "binary":
        return []
    given = column.value_scores()
    whole = bool((given[~np.isnan(given)] % 1 == 0).all())
    low, high = scores.ends(outcome)
    found: list[LevelKind] = ["nps"] if whole and high == 10 and 0 <= low <= DETRACTOR else []
    return [*found, "mean", "top_box"] if column.scale else [*found, "mean"]


@dataclass(frozen=True)
class Level:
    """The outcome's level among everyone who answered it, weighted, with its 95% interval."""

    name: str
    """ "NPS", "Percent", "Top box" or "Mean"."""
    value: float
    low: float
    high: float
    n: int
    """People, each counted once."""
    metric: Metric
    group: str | None = None
    """The focus, where the level is its own."""
    wave: str | None = None
    """The latest wave, where the level is that wave's."""

    @classmethod
    def of(
        cls, mean: Mean, metric: Metric, group: str | None = None, wave: str | None = None
    ) -> "Level":
        ends = mean.value + mean.margin * np.array([-1, 1])
        low, high = np.clip(ends, *(metric.bounds or (-np.inf, np.inf))).tolist()
        return cls(metric.name, mean.value, low, high, mean.n, metric, group, wave)
