"""Several analyses of one survey, and the one deck that is drawn from them."""

from typing import Any, Self

from pydantic import Field, model_validator

from shapley_core.analysis.spec import Deck, Spec
from shapley_core.common.record import Record
from shapley_core.common.words import distinct_names
from shapley_core.errors import LimitError

SHARED = ("read", "recodes", "averages", "groups", "weight_use", "labels")
"""What describes the survey itself, so that a change in one analysis holds for them all."""
MAX_ANALYSES = 50


class Study(Record):
    analyses: tuple[Spec, ...] = Field(default=(Spec(),), min_length=1, max_length=MAX_ANALYSES)
    active: int = Field(default=0, ge=0)
    """The place of the analysis that the screens show."""

    @model_validator(mode="after")
    def _active_exists(self) -> Self:
        if self.active >= len(self.analyses):
            raise ValueError("there is no such analysis")
        return self

    @property
    def spec(self) -> Spec:
        return self.analyses[self.active]

    def with_spec(self, spec: Spec) -> Self:
        """With this as the active analysis, and its shared choices in all the others."""
        shared = {name: getattr(spec, name) for name in SHARED}
        analyses = [other.model_copy(update=shared) for other in self.analyses]
        analyses[self.active] = spec
        return self.with_(analyses=analyses)

    def with_deck(self, place: int, **changes: Any) -> Self:
        """With these changes to one analysis's part of the deck."""
        analyses, old = list(self.analyses), self.analyses[place]
        analyses[place] = old.with_(deck=old.deck.with_(**changes))
        return self.with_(analyses=analyses)

    @property
    def names(self) -> list[str]:
        return distinct_names(
            spec.name or f"Analysis {number}" for number, spec in enumerate(self.analyses, start=1)
        )

    def added(self, *, copy: bool) -> Self:
        """With a copy of the active analysis, or an empty one, at the end and on the screen."""
        if len(self.analyses) == MAX_ANALYSES:
            raise LimitError(f"A study holds up to {MAX_ANALYSES} analyses. Remove one first.")
        old = self.spec
        kept = {name: getattr(old, name) for name in (*SHARED, "weight")}
        new = old.with_(name=None, deck=Deck()) if copy else Spec(**kept)
        return self.with_(analyses=[*self.analyses, new], active=len(self.analyses))

    def removed(self) -> Self:
        """Without the active analysis. The deck's title, which the first one holds, stays."""
        analyses = [spec for place, spec in enumerate(self.analyses) if place != self.active]
        rest = self.with_(analyses=analyses, active=max(self.active - 1, 0))
        return rest.with_deck(0, title=self.analyses[0].deck.title)
