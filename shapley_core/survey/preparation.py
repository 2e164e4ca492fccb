"""The user's decisions on how a file becomes scored answers. They are part of the Spec."""

from pydantic import Field

from shapley_core.record import Record


class ReadOptions(Record):
    """Overrides for what is otherwise detected. `header_row` counts from 1."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=1)
    encoding: str | None = None


class Recode(Record):
    """Changes to one column's scoring. Answers are named as the file has them, or by label."""

    missing: tuple[str | float, ...] | None = None
    """The answers to treat as missing, in place of the detected ones. Empty keeps every one."""
    order: tuple[str | float, ...] = ()
    """The answers from lowest to highest, scored 1, 2, 3 and so on."""
    reverse: bool = False
    """Turn the scale round from how it would otherwise be scored."""
    at_least: float | None = None
    """Top box: 1 for this score or more, otherwise 0. Applied after `reverse`."""
    at_most: float | None = None
    """Bottom box: 1 for this score or less, otherwise 0."""
    label: str | None = None
    """The wording to show on screens and slides."""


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
