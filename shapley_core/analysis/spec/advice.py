"""How scores are measured and what is advised. Changing any of this refits nothing."""

from typing import Literal

from pydantic import Field

from shapley_core.common.record import Record


class AdviceOptions(Record):
    performance: Literal["mean", "top_box"] = "mean"
    what_if: dict[str, float] = Field(default_factory=dict)
    """The mean score that each moved driver is given."""
