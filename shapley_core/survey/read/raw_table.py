"""What every reader hands back: headed columns of raw answers, before any is scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from shapley_core.common.notes import Note
from shapley_core.survey.cells import Cells, Rows


@dataclass(frozen=True)
class RawColumn:
    """A column as the file has it. Its name may be blank or repeated."""

    name: str
    label: str
    load: Callable[[], Cells]
    may_be_text: bool = True
    """False spares loading a column only to learn that it holds numbers."""
    question: str = ""
    """The heading above it, in a file that has questions over items."""

    @classmethod
    def of(cls, name: str, label: str, cells: Cells, question: str = "") -> "RawColumn":
        return cls(name, label, lambda: cells, question=question)


@dataclass(frozen=True)
class RawTable:
    """The responses in a file."""

    columns: Sequence[RawColumn]
    n_rows: int
    log: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()

    def keep(self, rows: Rows, *notes: Note) -> "RawTable":
        """Only these rows, as if the others had never been in the file."""

        def load(column: RawColumn) -> Cells:
            return column.load().take(rows).compact()

        columns = [replace(column, load=cache(partial(load, column))) for column in self.columns]
        return replace(self, columns=columns, n_rows=len(rows), log=(*self.log, *notes))
