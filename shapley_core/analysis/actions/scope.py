"""Whose scores the advice starts from: the latest wave and, with a focus, that group's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.segments.grouping import Grouping, grouped
from shapley_core.analysis.spec import Segments, Spec
from shapley_core.common.words import nearest, spelling
from shapley_core.engine.kernels import Flags
from shapley_core.errors import ChoiceError, DataError

LOW_BASE = 30
"""Fewer people than this are too few to be the latest wave, or to be picked as the best rival."""


@dataclass(frozen=True, eq=False)
class Scope:
    """Selections are of the prepared survey's rows, as `Topline` takes them."""

    market: Flags
    """Everyone, or everyone in the latest wave."""
    wave: str | None
    rows: Flags
    """The market, or the focus's part of it."""
    grouping: Grouping | None = None
    """The market's groups in the focus's column."""
    place: int = 0
    """The focus's, among those."""

    @property
    def group(self) -> str | None:
        return self.grouping.names[self.place] if self.grouping else None

    @property
    def label(self) -> str | None:
        """The focus's name, with a word on any few people who are counted with it."""
        return self.grouping.labels[self.place] if self.grouping else None

    @classmethod
    def of(cls, base: Base, spec: Spec) -> "Scope":
        focus = spec.focus
        market, wave = _latest(base, spec, focus.column if focus else None)
        if focus is None:
            return cls(market, wave, market)
        grouping = groups(base, spec, focus.column)
        every = grouping.everyone.names
        name = every[place(every, focus.group, focus.column)]
        if name not in grouping.names:
            least = _segments(base, spec, focus.column).min_to_show
            raise DataError(
                f"Fewer than {least} people in “{name}” answered the outcome"
                f"{f' in {wave}' if wave else ''}, too few to show. Choose another focus."
            )
        at = grouping.names.index(name)
        return cls(market, wave, grouping.codes == at, grouping, at)


def groups(base: Base, spec: Spec, column: str) -> Grouping:
    """The groups in a column that can be the focus, as a comparison by it would show them."""
    return grouped(base, _segments(base, spec, column), _latest(base, spec, column)[0])


def place(names: Sequence[str], wanted: str, column: str) -> int:
    """Of a group, whatever its case and spacing."""
    if wanted in names:
        return names.index(wanted)
    for at, name in enumerate(names):
        if spelling(name) == spelling(wanted):
            return at
    raise ChoiceError(f"“{column}” has no group “{wanted}”.{nearest(wanted, names)}")


def _is_same(base: Base, first: str, second: str) -> bool:
    return base.survey.resolve(first) == base.survey.resolve(second)


def _segments(base: Base, spec: Spec, column: str) -> Segments:
    asked = spec.segments
    if asked is None:
        return Segments(by=column)
    if _is_same(base, asked.by, column):
        return asked
    return Segments(by=column, min_to_show=asked.min_to_show)


def _latest(base: Base, spec: Spec, focus_column: str | None) -> tuple[Flags, str | None]:
    """Of the waves being compared, or else of those added as files. Where the focus is itself a
    wave, every wave stays."""
    everyone, asked = np.ones(base.survey.n_rows, dtype=bool), spec.segments
    column = base.source.wave_column
    if asked and grouped(base, asked).waves:
        column = asked.by
    if column is None or (focus_column and _is_same(base, focus_column, column)):
        return everyone, None
    waves = grouped(base, _segments(base, spec, column))
    large = np.flatnonzero(waves.people[-1] >= LOW_BASE)
    if len(waves.names) < 2 or not len(large):
        return everyone, None
    return waves.codes == large[-1], waves.names[large[-1]]
