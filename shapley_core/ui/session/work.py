"""One visitor's work: what they have chosen, every step back to the start, and their drafts."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from shapley_core.analysis.study.study import Study
from shapley_core.ui.session.cache import Cache

if TYPE_CHECKING:
    from shapley_core.analysis.spec import Spec
    from shapley_core.report.template import Template
    from shapley_core.survey import Survey
    from shapley_core.ui.session.source import Source

MOST_STEPS = 200
MOST_SURVEYS = 4
"""Surveys that the steps may hold between them. Undo goes back no further than the oldest."""


class ClientTemplate(NamedTuple):
    name: str
    design: Template


@dataclass(frozen=True)
class Step:
    """Everything that undo brings back."""

    source: Source | None = None
    study: Study = field(default_factory=Study)
    template: ClientTemplate | None = None

    @property
    def has_choices(self) -> bool:
        return any(spec.columns or spec.stack for spec in self.study.analyses)


@dataclass(eq=False)
class Work:
    now: Step = field(default_factory=Step)
    past: list[Step] = field(default_factory=list)
    future: list[Step] = field(default_factory=list)
    drafts: dict[type, Any] = field(default_factory=dict)
    """What each screen holds that is not yet a choice, by its class."""
    notices: list[str] = field(default_factory=list)
    """Sentences to show once."""
    uploads: int = 0
    """Files taken so far. As part of a widget's key, it resets the widget after each."""
    cache: Cache = field(default_factory=Cache)
    _step_is_open: bool = False

    @property
    def survey(self) -> Survey | None:
        return self.now.source.survey if self.now.source else None

    @property
    def spec(self) -> Spec:
        return self.now.study.spec

    def change(self, **changes: Any) -> None:
        """Change parts of the present step. Changes until `end_step` are undone together."""
        new = replace(self.now, **changes)
        if new == self.now:
            return
        only_looked_elsewhere = replace(new, study=self.now.study) == self.now and (
            new.study.analyses == self.now.study.analyses
        )
        if not only_looked_elsewhere:
            if not self._step_is_open:
                self.past.append(self.now)
            self.future, self._step_is_open = [], True
        self._move_to(new)

    def end_step(self) -> None:
        self._step_is_open = False

    def clear(self) -> None:
        """Forget everything, with no way back."""
        vars(self).update(vars(Work(uploads=self.uploads + 1)))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def undo_to(self, step: Step) -> None:
        while any(earlier is step for earlier in self.past):
            self.undo()

    def left_behind(self) -> Step | None:
        """The last step with any choices, if all that came after it is files that none fitted."""
        later = self.now
        for step in reversed(self.past):
            if later.has_choices or step.source is later.source:
                break
            if step.has_choices:
                return step
            later = step
        return None

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, to: list[Step], away: list[Step]) -> None:
        if to:
            away.append(self.now)
            self._move_to(to.pop())
            self.end_step()

    def _move_to(self, step: Step) -> None:
        if step.source is not self.now.source:
            self.drafts = {}
        self.now = step
        del self.past[:-MOST_STEPS]
        while self.past and len(self._sources() - {None}) > MOST_SURVEYS:
            del self.past[0]
        self.cache.keep_only(self._sources())

    def _sources(self) -> set[Source | None]:
        return {step.source for step in (*self.past, self.now, *self.future)}
