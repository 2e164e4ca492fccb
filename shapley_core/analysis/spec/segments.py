"""Which groups and outcomes to compare, and how."""

from pydantic import Field

from shapley_core.common.record import Record
from shapley_core.survey.prepare.preparation import Period

MIN_TO_SHOW = 5
MAX_OTHER_OUTCOMES = 5


class Segments(Record):
    """The groups to compare."""

    by: str
    period: Period = "auto"
    """How a date column is cut. "auto": as the column's own groups say, or else by its span."""
    waves: bool | None = None
    """Test each group against the one before. None: yes for dates and columns named as waves."""
    min_to_model: int | None = Field(default=None, ge=1)
    """People a group needs for shares of its own. None: 50, or three a driver if that is more."""
    min_to_show: int = Field(default=MIN_TO_SHOW, ge=1)
    """People a group needs to be shown at all."""
    hold_mix: bool = True
    """Over time, keep to the brands that every wave asked about, in the latest wave's mix."""
    pair: tuple[str | None, str] | None = None
    """The groups whose gap the deck explains; a first of None is the rest. With no pair, or where
    a group is gone, it is the gap that the level's headline reports."""


class OutcomeOptions(Record):
    """The same drivers against more outcomes. Changing this leaves the main fit as it is."""

    other_outcomes: tuple[str, ...] = Field(default=(), max_length=MAX_OTHER_OUTCOMES)
    split_outcome: bool = False
    """Also model the two ends of the outcome apart, such as promoters and detractors."""
