"""What was done to a file or a column, kept as a record and worded only where it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from shapley_core.common.words import counted


@dataclass(frozen=True)
class NoteKind:
    """One sort of note. Screens gather notes by their kind, and never read the sentences."""

    name: str
    wording: str
    """A format string over the note's facts and `count`. Users' text only ever fills it in."""
    unit: str = "answer"
    """What `count` counts."""

    def __call__(self, *columns: str, count: int = 0, **facts: object) -> "Note":
        """
        >>> MISSING = NoteKind("missing", "{count} of {answer} treated as missing")
        >>> str(MISSING("Q1", count=12, answer="99"))
        '12 answers of 99 treated as missing'
        """
        return Note(self, columns, count, facts)


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    columns: tuple[str, ...] = ()
    count: int = 0
    facts: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.kind.wording.format(count=counted(self.count, self.kind.unit), **self.facts)
