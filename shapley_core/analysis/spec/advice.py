"""How scores are measured and what is advised. Changing any of this refits nothing."""

from typing import Literal

from pydantic import Field

from shapley_core.common.record import Record

Measure = Literal["mean", "top_box"]
LevelKind = Literal["auto", "nps", "mean", "top_box"]
BEST, REST, TOP = "best", "rest", "top"


class Focus(Record):
    """Our brand or our department: the group whose own scores the advice is for."""

    column: str
    """Such as the brand. It need not be the column that is being compared."""
    group: str
    benchmark: str = BEST
    """"best": the best rival on each driver. "rest": everyone else. "top": no rival, but the top
    of each scale. Or the name of one rival."""


class AdviceOptions(Record):
    level: LevelKind = "auto"
    """"auto": NPS for a 0–10 recommendation question, otherwise the mean."""
    performance: Measure = "mean"
    better: dict[str, Literal["higher", "lower"]] = Field(default_factory=dict)
    """The better end of a driver's scale, where the user overrules the evidence."""
    not_actionable: tuple[str, ...] = ()
    """Drivers that keep their share, and are never advised on."""
    real_drivers: tuple[str, ...] = ()
    """Drivers that the user vouches for, though they look like another measure of the outcome."""
    focus: Focus | None = None
    what_if: dict[str, float] = Field(default_factory=dict)
    """The mean score that each moved driver is given."""
    scenarios: dict[str, dict[str, float]] = Field(default_factory=dict)
    """What-ifs kept under a name."""
