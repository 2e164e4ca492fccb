"""Several analyses of one survey, and the one deck that is drawn from them."""

from typing import Self

from pydantic import Field, model_validator

from shapley_core.analysis.spec import Spec
from shapley_core.common.record import Record

SHARED = ("read", "recodes", "averages", "labels")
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
