"""Whose scores the advice starts from: the latest wave and, with a focus, that group's own."""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.segments.grouping import Grouping
from shapley_core.analysis.spec import MIN_TO_SHOW, Segments, Spec
from shapley_core.common.words import nearest, spelling
from shapley_core.engine.kernels import Flags, Ints
from shapley_core.errors import ChoiceError, DataError

LOW_BASE = 30
"""Fewer people than this are too few to be the latest wave, or to be chosen as the best rival."""


@dataclass(frozen=True, eq=False)
class Scope:
    """Selections are of the prepared survey's rows, as `Topline` takes them."""

    market: Flags
    """Everyone, or everyone in the latest wave."""
    wave: str | None
    rows: Flags
    """The market, or the focus's part of it."""
    group: str | None = None
    rivals: tuple[str, ...] = ()
    """The other groups that are large enough to show."""
    codes: Ints | None = None
    """With a focus, each row's place in `rivals`; -1 for any other row."""

    def rival(self, name: str) -> Flags:
        return np.asarray(self.codes == self.rivals.index(name))

    @classmethod
    def of(cls, base: Base, spec: Spec) -> "Scope":
        market, wave = _latest(base, spec)
        focus = spec.focus
        if focus is None:
            return cls(market, wave, market)
        grouping = groups(base, spec, focus.column)
        names, least = grouping.names, spec.segments.min_to_show if spec.segments else MIN_TO_SHOW
        code = place(names, focus.group, focus.column)
        codes = np.where(market, grouping.codes, -1)
        people = _people(base, codes, len(names))
        if people[code] < least:
            raise DataError(
                f"Fewer than {least} people in “{names[code]}” answered the outcome"
                f"{f' in {wave}' if wave else ''}, too few to show. Choose another focus."
            )
        others = [at for at in range(len(names)) if at != code and people[at] >= least]
        places = np.full(len(names) + 1, -1)
        places[others] = np.arange(len(others))
        rivals = tuple(names[at] for at in others)
        return cls(market, wave, codes == code, names[code], rivals, places[codes])


def groups(base: Base, spec: Spec, column: str) -> Grouping:
    """A column's groups, as a comparison by it would name them."""
    segments = spec.segments
    if segments is None or base.survey.resolve(segments.by) != base.survey.resolve(column):
        segments = Segments(by=column)
    asked = segments
    return base.kept(
        ("groups", asked.model_dump_json()), lambda: Grouping.of(base.survey[column], asked)
    )


def place(names: list[str] | tuple[str, ...], wanted: str, column: str) -> int:
    """Of a group, whatever its case and spacing."""
    if wanted in names:
        return names.index(wanted)
    for at, name in enumerate(names):
        if spelling(name) == spelling(wanted):
            return at
    raise ChoiceError(f"“{column}” has no group “{wanted}”.{nearest(wanted, names)}")


def _people(base: Base, codes: Ints, count: int) -> Ints:
    """How many in each group answered the outcome."""
    topline = base.topline
    rows = topline.counted(base.roles.outcome.column.scores(), codes >= 0)
    pairs = np.unique(codes[rows] * topline.people + topline.person[rows])
    return np.bincount(pairs // topline.people, minlength=count)


def _latest(base: Base, spec: Spec) -> tuple[Flags, str | None]:
    """Of the waves being compared, or else of those added as files. A wave that is itself the
    focus is not narrowed further."""
    survey, everyone = base.survey, np.ones(base.survey.n_rows, dtype=bool)
    compared = spec.segments and groups(base, spec, spec.segments.by).waves
    column = spec.segments.by if spec.segments and compared else base.source.wave_column
    if column is None or column not in survey:
        return everyone, None
    if spec.focus and survey.resolve(spec.focus.column) == survey.resolve(column):
        return everyone, None
    grouping = groups(base, spec, column)
    people = _people(base, grouping.codes, len(grouping.names))
    large = np.flatnonzero(people >= LOW_BASE)
    if np.count_nonzero(people) < 2 or not len(large):
        return everyone, None
    return grouping.codes == large[-1], grouping.names[large[-1]]
