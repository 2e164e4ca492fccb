"""How the numbers are told. Changing any of this refits nothing."""

from pydantic import Field

from shapley_core.analysis.spec.advice import AdviceOptions
from shapley_core.analysis.spec.segments import OutcomeOptions
from shapley_core.common.record import Record


class Headline(Record):
    """A user's own headline. It stands for as long as the finding that it rewords does."""

    text: str
    rewords: str | None = None
    """The automatic headline at the time of writing. None: use `text` whatever the numbers."""
    figures: str | None = None
    """A digest of the exhibit's figures at that time. Renaming a driver leaves it as it was."""


class Deck(Record):
    """What goes into the deck. Exhibits are named by their keys, and the summary's lines as
    "summary:level"."""

    title: str | None = None
    exhibits: dict[str, bool] = Field(default_factory=dict)
    """Ticked or unticked by the user. Any other exhibit is in if it is one of the usual ones."""
    headlines: dict[str, Headline] = Field(default_factory=dict)
    positions: dict[str, int] = Field(default_factory=dict)
    """Where the user put each slide, counted across all the analyses of the study."""


class Presentation(AdviceOptions, OutcomeOptions):
    name: str | None = None
    """What the analysis is called in a study of several."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The wording to show for a column, on screens and slides."""
    deck: Deck = Deck()
