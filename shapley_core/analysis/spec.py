"""The one record of everything that was asked."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import Field

from shapley_core.record import Record
from shapley_core.survey.preparation import Preparation, Recode

Model = Literal["linear", "logistic", "ordinal"]
Missing = Literal["listwise", "em", "pairwise"]

MAX_RESAMPLES = 20_000
MIN_TO_SHOW = 5

# The Spec's fields that hold one column, several, and a value for each of several.
_ONE = ("outcome", "weight", "respondent")
_MANY = ("drivers", "controls", "categorical")
_KEYED = ("recodes", "filters", "what_if")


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


class Headline(Record):
    """A user's own headline. It stands for as long as the finding that it rewords does."""

    text: str
    rewords: str | None = None
    """The automatic headline at the time of writing. None: use `text` whatever the numbers."""


class Deck(Record):
    """What goes into the deck. Exhibits are named by their keys."""

    title: str | None = None
    exhibits: dict[str, bool] = Field(default_factory=dict)
    """Ticked or unticked by the user. Any other exhibit is in if it is one of the usual ones."""
    headlines: dict[str, Headline] = Field(default_factory=dict)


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
    lower_is_better: bool | None = None
    """Whether priorities aim for a lower outcome, as for churn. None: go by the evidence."""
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

    @property
    def columns(self) -> list[str]:
        """Every column that a choice refers to, in the survey as stacked."""
        names = (
            *(getattr(self, field) for field in _ONE),
            *(name for field in (*_MANY, *_KEYED) for name in getattr(self, field)),
            self.segments.by if self.segments else None,
            *(item for items in self.averages.values() for item in items),
        )
        return [name for name in dict.fromkeys(names) if name is not None]

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        """A copy with these columns under other names. None drops every choice about a column,
        and any average that it is part of."""

        def those(old: Iterable[str]) -> list[str]:
            return [new for name in old if (new := names.get(name, name)) is not None]

        averages = {name: those(items) for name, items in self.averages.items()}
        broken = {name for name, items in self.averages.items() if len(averages[name]) < len(items)}
        names = {**names, **dict.fromkeys(broken)}
        by = those([self.segments.by] if self.segments else [])
        return self.with_(
            **{field: names.get(getattr(self, field), getattr(self, field)) for field in _ONE},
            **{field: those(getattr(self, field)) for field in _MANY},
            **{
                field: {new: v for name, v in getattr(self, field).items() for new in those([name])}
                for field in _KEYED
            },
            averages={name: items for name, items in averages.items() if name not in broken},
            themes={theme: kept for theme, items in self.themes.items() if (kept := those(items))},
            segments=self.segments.with_(by=by[0]) if self.segments and by else None,
        )

    def without(self, drivers: Collection[str]) -> Self:
        """A copy in which these are no longer drivers. Their recodes stay."""
        gone = self.renamed(dict.fromkeys(drivers))
        return self.with_(drivers=gone.drivers, themes=gone.themes, what_if=gone.what_if)
