"""The groups that may be shown, such that nobody's answers can be had by subtraction.

A figure for the whole, less the figures for the groups shown, is the figure for everyone else.
Where those would be only a few people, they are counted with the smallest group, whose label says
so: "West (and 3 others)".
"""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.roles import Term
from shapley_core.analysis.spec import Segments
from shapley_core.common.words import counted
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.errors import LimitError
from shapley_core.survey import Grouped, groups_of
from shapley_core.survey.prepare.preparation import MAX_GROUPS

_SURE_TICKS = 10
"""A wave with no tick at all, where the other waves would give it this many, was not asked."""


@dataclass(frozen=True, eq=False)
class Grouping:
    codes: Ints
    """Each row's place in `names`, for the whole survey; -1 for a row in no group shown."""
    inside: Flags
    """The rows that were divided, whether or not they found a group."""
    names: list[str]
    labels: list[str]
    """The names, with a word on any people who were added to a group."""
    added: int
    """How many those people are."""
    times: Floats | None
    """For waves, each one's place in time."""
    people: Ints
    """[question, group]: how many answered. The drivers come first, and the outcome last."""
    withheld: Flags
    """Like `people`: the figures that exist and may not be shown. Never the outcome's."""
    everyone: Grouped
    """Every group, however small."""
    left_out: dict[str, int]
    """The people in each group that is not shown, whether or not they answered the outcome."""
    ungrouped: int
    """The people who answered the outcome and are in no group at all."""
    least: int
    """The people that any figure needs."""

    @property
    def waves(self) -> bool:
        return self.times is not None

    @property
    def blank(self) -> Flags:
        """Like `people`: where there is no figure to show."""
        return np.asarray(self.withheld | (self.people == 0))

    def is_secret(self, groups: Flags) -> Flags:
        """Per question: whether these groups have no joint figure to show, or one that would give
        a withheld figure away."""
        hidden = (self.people * self.withheld)[:, groups].sum(axis=1)
        return np.asarray(self.blank[:, groups].all(axis=1) | (hidden > 0) & (hidden < self.least))


def grouped(base: Base, segments: Segments, within: Flags | None = None) -> Grouping:
    """`within` keeps to some rows, such as the latest wave's or one brand's."""
    inside = base.topline.weights > 0
    if within is not None:
        inside = inside & within
    asked = base.survey.resolve(segments.by), segments.period, segments.waves, segments.min_to_show
    key = "grouping", *asked, np.packbits(inside).tobytes()
    return base.kept(key, lambda: _grouping(base, segments, inside))


def _grouping(base: Base, segments: Segments, inside: Flags) -> Grouping:
    whole = None if np.array_equal(inside, base.topline.weights > 0) else grouped(base, segments)
    column, period, waves = base.survey[segments.by], segments.period, segments.waves
    found = whole.everyone if whole else groups_of(column, period=period, waves=waves)
    if len(found.names) > MAX_GROUPS:
        unit = f"{found.period}s" if found.period else "groups"
        remedy = "Compare by a column such as region, brand or wave"
        raise LimitError(
            f"“{segments.by}” has {len(found.names):,} {unit}, and the limit is {MAX_GROUPS}. "
            f"{'Cut the dates into longer periods' if found.period else remedy}."
        )
    least, person, own = segments.min_to_show, base.topline.person, found.codes.astype(np.int64)
    if whole:
        # The few stay where the whole put them, or the two could be subtracted from each other.
        homes = np.array([*map(found.names.index, whole.names), -1])
        own = np.where(whole.codes >= 0, homes[whole.codes], own)
    terms = (*base.roles.drivers, base.roles.outcome)
    answered = np.array([_answered(term, found) & inside for term in terms])
    present, sizes = _people(np.array([inside, answered[-1]]), own, len(found.names), person)
    shown = np.flatnonzero(sizes[:-1] >= least)
    places = np.full(len(sizes), -1)
    places[shown] = np.arange(len(shown))
    codes = np.where(inside, places[own], -1)
    names = [found.names[at] for at in shown]
    few = _too_few(answered, np.flatnonzero(inside & (codes < 0)), person, least)
    if len(few) and len(shown):
        codes[few] = sizes[shown].argmin()
    [added] = _people((places[found.codes] != codes)[None], codes, len(shown), person)
    labels = [
        f"{name} (and {counted(count, 'other')})" if count else name
        for name, count in zip(names, added[:-1].tolist(), strict=True)
    ]
    people = _people(answered, codes, len(shown), person)
    withheld = np.array([~_may_show(one, least) for one in people]) & (people[:, :-1] > 0)
    left_out = {found.names[at]: int(present[at]) for at in np.flatnonzero(places[:-1] < 0)}
    return Grouping(
        codes,
        inside,
        names,
        labels,
        int(added[:-1].sum()),
        np.array(found.times)[shown] if found.in_time else None,
        people[:, :-1],
        withheld,
        found,
        {name: count for name, count in left_out.items() if count},
        int(sizes[-1]),
        least,
    )


def _answered(term: Term, groups: Grouped) -> Flags:
    """An empty tick-box is a "no", except throughout a wave that never had the box."""
    answered = term.answered()
    if not groups.in_time or term.categorical or term.column.scoring.blank != 0:
        return answered
    cells = term.column.cells
    marked = cells.spread(np.ones(len(cells.values), dtype=bool), False)
    marks, rows = np.bincount(groups.codes + 1, marked), np.bincount(groups.codes + 1)
    rate = marks.sum() / max(rows[marks > 0].sum(), 1)
    return np.asarray(answered & ~((marks == 0) & (rate * rows >= _SURE_TICKS))[groups.codes + 1])


def _people(answered: Flags, codes: Ints, count: int, person: Ints) -> Ints:
    """[question, group]: the people who answered. The last column is for those in no group."""
    pairs, pair = np.unique(person * (count + 1) + codes % (count + 1), return_inverse=True)
    group = pairs % (count + 1)
    found = [np.bincount(pair[rows], minlength=len(pairs)) > 0 for rows in answered]
    return np.array([np.bincount(group[those], minlength=count + 1) for those in found])


def _too_few(answered: Flags, outside: Ints, person: Ints, least: int) -> Ints:
    """Those of the rows outside every group that must join one.

    A single driver that few of them answered does not call for it: one figure is withheld instead.
    """
    left = outside
    while len(left):
        counts = _people(answered[:, left], np.zeros_like(left), 1, person[left])[:, 0]
        exposed = (counts > 0) & (counts < least)
        if not exposed[-1] and exposed.sum() < 2:
            break
        left = left[~answered[:, left][exposed].any(axis=0)]
    return np.setdiff1d(outside, left)


def _may_show(people: Ints, least: int) -> Flags:
    """For one question. If the figures not shown are for a few people, the smallest joins them."""
    shown = people[:-1] >= least
    if shown.any() and 0 < people[:-1][~shown].sum() + people[-1] < least:
        shown[np.flatnonzero(shown)[people[:-1][shown].argmin()]] = False
    return shown
