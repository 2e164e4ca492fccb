"""The columns' roles, and the method."""

from typing import Literal

from pydantic import Field

from shapley_core.common.record import Record

Model = Literal["linear", "logistic", "ordinal"]
Missing = Literal["listwise", "em", "pairwise"]

MAX_RESAMPLES = 20_000


class Cut(Record):
    """Makes the outcome a yes or no: promoters are `at_least=9`, and detractors `at_most=6`."""

    at_least: float | None = None
    at_most: float | None = None


class Modelling(Record):
    outcome: str | None = None
    cut: Cut | None = None
    """It belongs to the outcome's role: the same column as a driver keeps its whole scale."""
    drivers: tuple[str, ...] = ()
    weight: str | None = None
    controls: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    themes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    routed: dict[str, bool] = Field(default_factory=dict)
    """Whether a driver's blanks are people who were not asked it. Otherwise: by the evidence."""
    respondent: str | None = None
    model: Literal["auto"] | Model = "auto"
    missing: Literal["auto"] | Missing = "auto"
    drop_straightliners: bool = False
    max_weight: float | None = Field(default=None, gt=1)
    """Cap weights at this many times their mean."""
    resamples: int = Field(default=1000, ge=0, le=MAX_RESAMPLES)
    seed: int = Field(default=0, ge=0)
    lower_is_better: bool | None = None
    """Whether priorities aim for a lower outcome, as for churn. None: go by the evidence."""
