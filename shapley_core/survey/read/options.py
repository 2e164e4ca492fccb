"""The user's say in how a file is read."""

from pydantic import Field

from shapley_core.common.record import Record


class ReadOptions(Record):
    """Overrides for what is otherwise detected. `header_row` counts from 1."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=1)
    encoding: str | None = None
