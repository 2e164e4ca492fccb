"""The user's decisions on how a file becomes scored answers. They are part of the Spec."""

from pydantic import Field

from shapley_core.common.record import Record
from shapley_core.survey.prepare.recodes import Recode
from shapley_core.survey.read.options import ReadOptions


class Stack(Record):
    """A brand grid turned into one row per person and brand."""

    brands: tuple[str, ...]
    questions: dict[str, tuple[str | None, ...]]
    """Each new column's source columns, one per brand; None where a brand has none."""


class Preparation(Record):
    """Applied in this order: read, stack, recodes, averages, filters."""

    read: ReadOptions = ReadOptions()
    stack: Stack | None = None
    recodes: dict[str, Recode] = Field(default_factory=dict)
    averages: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """New columns, each the mean of some items."""
    filters: dict[str, tuple[str | float, ...]] = Field(default_factory=dict)
    """Keep the respondents who gave one of these answers, in every column named."""
