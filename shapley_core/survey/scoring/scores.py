"""One reading of a column: its kind, a score for each distinct answer, and how likely it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from shapley_core.common.notes import Note
from shapley_core.survey.cells import Floats, Mask, Value
from shapley_core.survey.scoring.thresholds import OUT_OF_REACH

Kind = Literal["scale", "number", "binary", "category", "id", "date", "text", "empty"]


@dataclass(frozen=True, eq=False)
class Scoring:
    """Arrays run parallel to the column's `Cells.values`."""

    kind: Kind
    missing: Mask
    scores: Floats | None = None
    """NaN where missing. None for answers with no known order."""
    scale: tuple[float, float] | None = None
    blank: float = np.nan
    """The score of an empty cell: 0 for a tick-box saved as label-or-blank."""
    remarks: tuple[Note, ...] = ()
    """What was done, other than leaving out answers."""
    wordings: Mapping[int, str] = field(default_factory=dict)
    """The wording to show for a value, by its place, where it is not the value's own."""
    from_words: bool = False
    """The scores come from the wording, and are not the numbers in the file."""
    boxes: tuple[str, str] | None = None
    """After a top-box or bottom-box recode, what 0 and 1 stand for."""
    surprise: float = 0.0
    reason: str = ""
    """What speaks for this reading, in a sentence."""
    find_rivals: Callable[[], Iterable["Scoring"]] = tuple
    ranks: Floats | None = None
    """For an order that is only proposed: what is known of it, with NaN for an unknown place."""
    order: tuple[Value, ...] = ()
    """The user's own order, where the proposal adds to it."""
    sure_way: bool = False
    """The wording says which end is the high one."""
    settled: bool = False
    """The user has confirmed, ordered or reversed it."""
    needs_consent: bool = False
    """This reading is only ever offered in a question."""

    @cached_property
    def rivals(self) -> tuple["Scoring", ...]:
        """The readings that came near this one, the runner-up first."""
        near = (one for one in self.find_rivals() if one.surprise < self.surprise + OUT_OF_REACH)
        scales = (one for one in near if one.kind not in ("category", "empty"))
        return tuple(sorted(scales, key=lambda one: one.surprise))

    def hiding(self, missing: Mask) -> "Scoring":
        """The same scale with these values missing, as well as those that have no score."""
        assert self.scores is not None
        scores = np.where(missing, np.nan, self.scores)
        return replace(self, missing=np.isnan(scores), scores=scores, find_rivals=tuple)

    def with_(self, **changes: Any) -> "Scoring":
        """A copy with some fields changed."""
        return replace(self, **changes)


def best_of(readings: Sequence[Scoring], more: Callable[[Scoring], Iterable[Scoring]]) -> Scoring:
    """The least surprising reading that may be acted on. `more` gives further rivals to it, which
    are worked out only if a question is looked for."""
    best = min((one for one in readings if not one.needs_consent), key=lambda one: one.surprise)
    return best.with_(find_rivals=lambda: (*(r for r in readings if r is not best), *more(best)))
