"""The user's decisions on how a file becomes scored answers. They are part of the Spec."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from shapley_core.common.record import Record
from shapley_core.errors import ChoiceError
from shapley_core.survey.prepare.recodes import Recode
from shapley_core.survey.read.options import ReadOptions

Period = Literal["auto", "day", "week", "month", "quarter", "year"]
Answers = tuple[str | float, ...]
"""Answers as the file has them, or their labels."""

MAX_GROUPS = 100


class Guess(Record):
    """A name taken for a brand's, as "Coca Cola" for "Coke", until the user confirms it."""

    name: str
    likely: bool = True


class Stack(Record):
    """A brand grid turned into one row per person and brand."""

    brands: tuple[str, ...]
    questions: dict[str, tuple[str | None, ...]]
    """Each new column's source columns, one per brand; None where a brand has none."""
    choices: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For a question whose source is one single-choice column: the answer that means each brand."""
    guesses: dict[str, dict[str, Guess]] = Field(default_factory=dict)
    """By question and brand: the sources that go by another name than the brand's."""
    shown_by: tuple[str, ...] = ()
    """A person has a row only for the brands that these questions asked them about."""
    left_out: tuple[str, ...] = ()
    """Names that some of the questions' lists have, but that are not among the brands."""


class Range(Record):
    """Numbers or days from `low` to `high`, both included. One end may be left open.

    >>> Range(low="2026-03-02").low
    datetime.date(2026, 3, 2)
    """

    low: float | date | None = None
    high: float | date | None = None

    @model_validator(mode="after")
    def _runs_upwards(self) -> Self:
        ends = [end for end in (self.low, self.high) if end is not None]
        if len({isinstance(end, date) for end in ends}) != 1:
            raise ChoiceError("A range needs one or two numbers, or one or two dates.")
        if ends != sorted(ends):
            raise ChoiceError("A range must start at or before its end. Swap the two.")
        return self

    @property
    def of_dates(self) -> bool:
        return isinstance(self.low, date) or isinstance(self.high, date)


class Groups(Record):
    """How a column divides people, as a segment or a categorical driver. Its scores stay the same.

    The column is cut (by `ranges`, or else `bands` or `period`), then merged, ordered and hidden.
    """

    ranges: dict[str, Range] = Field(default_factory=dict, max_length=MAX_GROUPS)
    """Named ranges of numbers or dates, such as before and after a campaign."""
    bands: tuple[float, ...] | None = Field(default=None, max_length=MAX_GROUPS - 1)
    """Where each band but the first starts. None: bands are chosen if there are many values."""
    period: Period = "auto"
    rolling: int | None = Field(default=None, ge=1, le=366)
    """Take so many periods at a time, counted back from the latest."""
    merge: dict[str, Answers] = Field(default_factory=dict)
    """Each new group's answers. A group of one answer renames it."""
    order: Answers = ()
    """These groups come first, in this order."""
    hide: Answers = ()
    """Groups to leave out. As segments they still count towards the total."""


class Preparation(Record):
    """Applied in this order: read, stack, recodes, averages, groups, filters."""

    read: ReadOptions = ReadOptions()
    stack: Stack | None = None
    same_brands: dict[str, str] = Field(default_factory=dict)
    """The stack's guesses that the user has confirmed: {"Coca Cola": "Coke"}."""
    brands_with_gaps: tuple[str, ...] = ()
    """Brands to keep although they lack the outcome or a driver."""
    recodes: dict[str, Recode] = Field(default_factory=dict)
    averages: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """New columns, each the mean of some items."""
    groups: dict[str, Groups] = Field(default_factory=dict)
    weight_use: dict[str, Literal["as_is", "fill_blanks"]] = Field(default_factory=dict)
    """Doubtful weights that the user has confirmed: as they are, or with the mean for a blank."""
    filters: dict[str, Answers | Range] = Field(default_factory=dict)
    """Keep the respondents who gave one of these answers, or one in this range, in every column."""

    @field_validator("filters", mode="before")
    @classmethod
    def _ranges(cls, filters: Any) -> Any:
        """So that a slip in {"low": 95} is refused as a range, and not as a list of answers."""
        if not isinstance(filters, Mapping):
            return filters
        try:
            return {
                name: Range.model_validate(one) if isinstance(one, Mapping) else one
                for name, one in filters.items()
            }
        except ValidationError:
            raise ChoiceError(
                "A filter's range takes a low end, a high end or both: numbers, or dates such as "
                "2026-03-02."
            ) from None

    def unboxed(self) -> Self:
        """With no filter and no top or bottom box: the scores that a range is about."""
        recodes = self.recodes.items()
        plain = {name: recode.with_(at_least=None, at_most=None) for name, recode in recodes}
        return self.with_(recodes=plain, filters={})
