"""The one record of everything that was asked."""

from collections.abc import Collection
from typing import Any, Literal, Self

from pydantic import Field

from shapley_core.record import Record
from shapley_core.survey.preparation import Preparation, Recode

Model = Literal["linear", "logistic", "ordinal"]
Missing = Literal["listwise", "em", "pairwise"]

MAX_RESAMPLES = 20_000


class Segments(Record):
    """The groups to compare."""

    by: str
    period: Literal["month", "quarter"] = "quarter"
    """How a date column is cut."""
    waves: bool | None = None
    """Test each group against the one before. None: yes for dates and columns named as waves."""
    min_to_model: int | None = Field(default=None, ge=1)
    """People a group needs for shares of its own. None: 50, or three a driver if that is more."""
    min_to_show: int = Field(default=5, ge=1)
    """People a group needs to be shown at all."""


class Deck(Record):
    """What goes into the deck. Exhibits are named by their keys."""

    title: str | None = None
    exhibits: tuple[str, ...] | None = None
    """None: the usual ones."""
    headlines: dict[str, str] = Field(default_factory=dict)


class Spec(Preparation):
    """An analysis: how the answers are prepared, the columns' roles, the method and the deck."""

    outcome: str | None = None
    drivers: tuple[str, ...] = ()
    weight: str | None = None
    controls: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    themes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    respondent: str | None = None
    model: Literal["auto"] | Model = "auto"
    missing: Literal["auto"] | Missing = "auto"
    drop_straightliners: bool = False
    max_weight: float | None = Field(default=None, gt=1)
    """Cap weights at this many times their mean."""
    resamples: int = Field(default=1000, ge=0, le=MAX_RESAMPLES)
    seed: int = Field(default=0, ge=0)
    performance: Literal["mean", "top_box"] = "mean"
    what_if: dict[str, float] = Field(default_factory=dict)
    """The mean score that each moved driver is given."""
    segments: Segments | None = None
    deck: Deck = Deck()

    def recode(self, name: str) -> Recode:
        return self.recodes.get(name, Recode())

    def recoded(self, name: str, **changes: Any) -> Self:
        """A copy in which one column's recode has these changes."""
        recodes = self.recodes | {name: self.recode(name).with_(**changes)}
        return self.with_(recodes={key: one for key, one in recodes.items() if one != Recode()})

    def without(self, names: Collection[str]) -> Self:
        """A copy without these drivers."""
        return self.with_(
            drivers=[name for name in self.drivers if name not in names],
            themes={
                theme: [name for name in items if name not in names]
                for theme, items in self.themes.items()
            },
            what_if={name: score for name, score in self.what_if.items() if name not in names},
        )
