"""Which groups to compare, and how."""

from typing import Literal

from pydantic import Field

from shapley_core.common.record import Record

MIN_TO_SHOW = 5


class Segments(Record):
    """The groups to compare."""

    by: str
    period: Literal["month", "quarter"] = "quarter"
    """How a date column is cut."""
    waves: bool | None = None
    """Test each group against the one before. None: yes for dates and columns named as waves."""
    min_to_model: int | None = Field(default=None, ge=1)
    """People a group needs for shares of its own. None: 50, or three a driver if that is more."""
    min_to_show: int = Field(default=MIN_TO_SHOW, ge=1)
    """People a group needs to be shown at all."""
