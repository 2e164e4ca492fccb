"""An exhibit that an analysis can put in its deck, and the line that it gives the summary."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from shapley_core.analysis.spec import Deck
from shapley_core.report.exhibit import Exhibit

Chapter = Literal["level", "importance", "action", "difference", "why", "method"]
"""The client's five questions, in the deck's order, and then how they were answered."""
Place = Literal["story", "appendix", "extra"]
"""An extra is in the deck only when the user asks for it."""


@dataclass(frozen=True)
class Offer:
    """The exhibit is only made when it is wanted."""

    key: str
    """The same as the exhibit's."""
    name: str
    make: Callable[[], Exhibit]
    chapter: Chapter
    place: Place | Callable[[], Place] = "story"
    """A function, where it takes work to know whether there is a finding."""
    in_workbook: bool = True
    """False for a chart whose figures another exhibit already has as a table."""

    @property
    def usual_place(self) -> Place:
        return self.place() if callable(self.place) else self.place

    def is_in(self, deck: Deck) -> bool:
        chosen = deck.exhibits.get(self.key)
        return self.usual_place != "extra" if chosen is None else chosen


@dataclass(frozen=True)
class Line:
    """One finding on the summary slide. A null result has a line, and no slide."""

    key: str
    chapter: Chapter
    lead: str
    """Two or three words: "What to do"."""
    text: str
