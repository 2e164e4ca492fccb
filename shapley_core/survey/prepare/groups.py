"""A column's groups, for segments and categorical drivers: cut, merged, ordered and hidden."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain

import numpy as np

from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import quoted, spelling
from shapley_core.errors import ChoiceError
from shapley_core.survey.cells import Mask, Rows, Value, written
from shapley_core.survey.column import Column
from shapley_core.survey.prepare.periods import in_periods, sensible_period
from shapley_core.survey.prepare.preparation import MAX_GROUPS, Groups, Period
from shapley_core.survey.prepare.ranges import banded, days_of, even_bands, in_ranges
from shapley_core.survey.prepare.time_order import wave_order

UNKNOWN = NoteKind("unknown group", "“{name}” has no {names} to merge, order or hide.")

_MOST_UNBANDED = 40
"""A number with more values than this is an amount, such as age, rather than a set of codes."""


@dataclass(frozen=True, eq=False)
class Grouped:
    """The rows of a column, divided into groups."""

    codes: Rows
    """Each row's place in `names`; -1 for a missing answer or a hidden group."""
    names: tuple[str, ...]
    """The groups that have rows, in the order to show."""
    in_time: bool = False
    """Whether they are waves or periods, from first to last."""
    period: Period | None = None
    """The unit by which dates were cut."""
    steps: Mapping[str, float] = field(default_factory=dict)
    """For periods, how many came before each, counting those with no interviews."""

    @property
    def times(self) -> list[float]:
        """Each group's position in time: Jan, Feb and Apr are at 0, 1 and 3."""
        steps = [self.steps[name] for name in self.names if name in self.steps]
        rising = len(steps) == len(self.names) and steps == sorted(steps)
        return steps if rising else list(map(float, range(len(self.names))))

    def rearranged(self, places: Sequence[int]) -> "Grouped":
        """Only these groups, in this order."""
        moved = np.full(len(self.names) + 1, -1)
        moved[list(places)] = np.arange(len(places))
        return replace(self, codes=moved[self.codes], names=tuple(self.names[i] for i in places))

    @property
    def counts(self) -> Rows:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]


@dataclass(frozen=True, eq=False, repr=False)
class GroupedColumn(Column):
    """A column with the user's own groups. Its answers and scores are as they were."""

    grouping: Groups

    def groups(self) -> tuple[Rows, tuple[str, ...]]:
        return self._grouped.codes, self._grouped.names

    @cached_property
    def _grouped(self) -> Grouped:
        return groups_of(self)


def with_groups(column: Column, groups: Groups) -> Column:
    own = {one.name: getattr(column, one.name) for one in fields(Column) if one.init}
    return GroupedColumn(**own, grouping=groups)


def grouping_of(column: Column) -> Groups:
    return column.grouping if isinstance(column, GroupedColumn) else Groups()


def unhidden(column: Column) -> Column:
    """The column with its hidden groups back, as when it is held constant."""
    groups = grouping_of(column)
    return with_groups(column, groups.with_(hide=())) if groups.hide else column


def groups_of(column: Column, *, period: Period = "auto", waves: bool | None = None) -> Grouped:
    """Any column's groups in order, with the changes that its survey was prepared with.

    Dates are cut into periods, by `period` where that is given, and an amount into bands.
    `waves` says whether the groups follow one another in time; None goes by names and labels.
    """
    groups = grouping_of(column)
    if period != "auto" and column.kind == "date":
        groups = groups.with_(period=period, ranges={})
    found = _merged(column, cut(column, groups, waves), groups)
    first = places_of(column, found.names, groups.order)
    hidden = places_of(column, found.names, groups.hide)
    order = dict.fromkeys([*first, *range(len(found.names))])
    return found.rearranged([place for place in order if place not in hidden])


def cut(column: Column, groups: Groups, waves: bool | None = None) -> Grouped:
    """The groups before any is merged, moved or hidden."""
    if column.kind == "date":
        in_time = waves is not False
        if groups.ranges:
            ranges = dict(sorted(groups.ranges.items(), key=lambda one: str(one[1].low or "")))
            return _used(Grouped(in_ranges(column, ranges), tuple(ranges), in_time))
        days = days_of(column)
        period = groups.period
        if period == "auto":
            period = column.cells.period or sensible_period(days)
        codes, steps = in_periods(days, period, groups.rolling)
        return Grouped(codes, tuple(steps), in_time, period, steps)
    if groups.ranges:
        return _used(Grouped(in_ranges(column, groups.ranges), tuple(groups.ranges), bool(waves)))
    if bands := bands_of(column, groups):
        codes, names = banded(column.scores(), bands)
        return _used(Grouped(codes, tuple(names), bool(waves)))
    found = Grouped(*Column.groups(column))
    if waves is False or not 0 < len(found.names) <= MAX_GROUPS:
        return found
    order = wave_order(column, found.names, found.codes, asked=bool(waves))
    return found if order is None else replace(found.rearranged(order), in_time=True)


def bands_of(column: Column, groups: Groups) -> tuple[float, ...]:
    """Where the bands start: as the user chose, or evenly for an amount."""
    if groups.bands is not None or column.kind != "number":
        return groups.bands or ()
    numbers = column.scores()
    many = len(np.unique(numbers[~np.isnan(numbers)])) > _MOST_UNBANDED
    return even_bands(numbers) if many else ()


def _used(found: Grouped) -> Grouped:
    return found.rearranged(np.flatnonzero(found.counts).tolist())


def places_of(column: Column, names: Sequence[str], wanted: Sequence[Value]) -> list[int]:
    """Where the wanted groups are among `names`, by their label or their answer's code.

    One that is not there is passed over, as nobody may have given that answer in this wave.
    """
    return [place for place in _places(column, names, wanted).values() if place is not None]


def _places(
    column: Column, names: Sequence[str], wanted: Sequence[Value]
) -> dict[Value, int | None]:
    exact = {name: place for place, name in enumerate(names)}
    spelt = {spelling(name): place for name, place in exact.items()}
    places = {one: exact.get(written(one), spelt.get(spelling(written(one)))) for one in wanted}
    unplaced = [one for one, place in places.items() if place is None]
    if unplaced and column.kind in ("category", "scale", "binary"):
        own, answers = column.distribution
        for one, found in zip(unplaced, column.find(unplaced), strict=True):
            labels = [answers[i].label for i in own[found] if i >= 0]
            places[one] = next((exact[label] for label in labels if label in exact), None)
    return places


def unknown_groups(column: Column) -> list[Note]:
    """A note, if the user's groups name any that the column lacks: a slip, or gone this wave."""
    groups = grouping_of(column)
    named = [*chain(*groups.merge.values()), *groups.order, *groups.hide]
    if not named:
        return []
    places = _places(column, [*cut(column, groups).names, *groups.merge], named)
    unknown = [written(one) for one, place in places.items() if place is None]
    return [UNKNOWN(column.name, name=column.name, names=quoted(unknown))] if unknown else []


def _merged(column: Column, found: Grouped, groups: Groups) -> Grouped:
    """A merged group stands where its first member stood."""
    if not groups.merge:
        return found
    homes: dict[int, str] = {}
    for name, members in groups.merge.items():
        for place in places_of(column, found.names, members):
            if homes.setdefault(place, name) != name:
                raise ChoiceError(
                    f"In “{column.name}”, “{found.names[place]}” is in two groups, "
                    f"“{homes[place]}” and “{name}”. Keep it in one."
                )
    renamed = [homes.get(place, name) for place, name in enumerate(found.names)]
    places = {name: place for place, name in enumerate(dict.fromkeys(renamed))}
    moved = np.array([*map(places.__getitem__, renamed), -1])
    return replace(found, codes=moved[found.codes], names=tuple(places))


def rows_in_groups(column: Column, wanted: Sequence[Value]) -> tuple[Mask, list[str]]:
    """Which rows are in one of the user's own groups or periods of these names, and those names."""
    groups = grouping_of(column)
    if not (groups.merge or groups.ranges or groups.bands or column.kind == "date"):
        return np.zeros(len(column.cells), bool), []
    found = groups_of(unhidden(column))
    places = [found.names.index(one) for one in wanted if one in found.names]
    return np.isin(found.codes, places), [found.names[place] for place in places]
