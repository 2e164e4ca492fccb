"""Why the level differs between two groups, as a waterfall from one to the other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.level import Level
from shapley_core.analysis.segments.gap import Gap, Part
from shapley_core.analysis.segments.rivals import Rivalry
from shapley_core.analysis.segments.standings import THE_REST
from shapley_core.analysis.uncertainty import LEVEL
from shapley_core.common.words import listed
from shapley_core.report.exhibit import Bar, Cell, Table, Tone, Waterfall
from shapley_core.report.story.numbers import cell
from shapley_core.report.story.segments.levels import LevelStory
from shapley_core.report.story.segments.phrases import (
    Phrases,
    level_axis,
    level_name,
    short,
)
from shapley_core.report.story.wording import fitted, quote

MAX_PARTS = 8
_MOST = 0.6
"""A driver with this much of a gap is named alone."""
_MIX, _UNEXPLAINED = -2, -1


def asked_pair(words: Phrases) -> tuple[int, int] | None:
    """The user's pair, while both groups are there."""
    pair, names = words.comparison.segments.pair, words.comparison.grouping.names
    if not pair or pair[0] == pair[1] or not {*pair} <= {None, *names}:
        return None
    return THE_REST if pair[0] is None else names.index(pair[0]), names.index(pair[1])


def telling_pair(levels: LevelStory, rivalry: Rivalry | None) -> tuple[int, int]:
    """The benchmark and the focus, or else the move or difference in the level's headline."""
    standings, found = levels.standings, levels.words.comparison
    if rivalry and rivalry.comparison is found:
        return rivalry.main_rival, rivalry.focus
    sound = np.flatnonzero(~standings.low_base).tolist()
    groups = sound if len(sound) > 1 else list(range(len(found.groups)))
    if not found.waves:
        sizes = np.abs(standings.level.difference[0]).round(9)
        widest = max(levels.differing or groups, key=lambda g: (sizes[g], g))
        return THE_REST if len(found.groups) > 2 else 1 - widest, widest
    if found.focus is not None:
        return max(found.focus - 1, 0), max(found.focus, 1)
    if levels.drifts and groups[-1] not in levels.differing:
        return groups[0], groups[-1]
    if levels.differing:
        return levels.differing[-1] - 1, levels.differing[-1]
    return groups[-2], groups[-1]


@dataclass(frozen=True)
class _Step:
    label: str
    drivers: list[int]
    part: Part


class WhyStory:
    def __init__(
        self, levels: LevelStory, key: str, name: str, rivalry: Rivalry | None = None
    ) -> None:
        self.levels, self.key, self.name, self._rivalry = levels, key, name, rivalry
        self.words, self.result = levels.words, levels.result
        self.metric = self.result.metric

    @cached_property
    def pair(self) -> tuple[int, int]:
        return asked_pair(self.words) or telling_pair(self.levels, self._rivalry)

    @cached_property
    def gap(self) -> Gap:
        return self.words.comparison.gap_between(*self.pair)

    @cached_property
    def _names(self) -> tuple[str, str]:
        first, last = self.pair
        return self.words.other(first, last), self.words.names[last]

    @cached_property
    def is_real(self) -> bool:
        """The widest of many gaps is wide by chance. So a pair that the user did not choose must
        pass a test that allows for the choice."""
        standings, (first, last) = self.levels.standings, self.pair
        if not self._asked and not self.words.comparison.waves:
            return bool(standings.level.significant[0, last if first == THE_REST else first])
        sides = self.words.comparison.sides(first, last)
        p_value = standings.level_means.difference(*sides).p_value[0]
        return bool(p_value < LEVEL) and (self._asked or self.levels.found)

    @property
    def _asked(self) -> bool:
        return asked_pair(self.words) is not None

    @property
    def _is_low(self) -> bool:
        people = [level.n for level in self.levels.standings.levels]
        first, last = self.pair
        other = sum(people) - people[last] if first == THE_REST else people[first]
        return min(people[last], other) < LOW_BASE

    @property
    def found(self) -> bool:
        """Known without the regression. A drift with no clear step in it must be very clear to
        earn a slide, or noise would have two chances at one."""
        only_drifts = not (self._asked or self.levels.differing) and self.words.comparison.waves
        faint = only_drifts and self.levels.standings.level.slope_p_value[0] >= LEVEL / 5
        return self.is_real and not (self._is_low or faint)

    @cached_property
    def _steps(self) -> list[_Step]:
        """The drivers or themes that can be told from zero, those that make the gap first."""
        gap, roles = self.gap, self.result.roles
        table = gap.themes if roles.themes else gap.table

        sizes = table["contribution"].to_numpy()
        # Without resamples nothing is tested, and the largest are shown.
        clear = table["significant"] | (table["low"].isna() & table["contribution"].notna())
        kept = sorted(np.flatnonzero(clear).tolist(), key=lambda at: -abs(sizes[at]))[:MAX_PARTS]
        kept.sort(key=lambda at: -sizes[at] * np.sign(gap.total))
        own = (self._members[at] for at in kept)
        return [_Step(label, drivers, gap.together(drivers)) for label, drivers in own]

    @cached_property
    def _members(self) -> list[tuple[str, list[int]]]:
        """Each theme's label and drivers. A driver outside the themes stands for itself."""
        roles = self.result.roles
        return [
            (name if name in roles.themes else roles.drivers[own[0]].label, list(own))
            for name, own in roles.groups
        ]

    def _size(self, value: float) -> str:
        return self.metric.change(value).lstrip("+−")

    def _points(self, value: float) -> str:
        return self._size(value) + " points" * (self.metric.unit != "units")

    def _account(self, value: float) -> str:
        part, whole = np.abs([value, self.gap.total]).round(self.metric.decimals)
        return "all of it" if part >= whole else self._size(value)

    def _credit(self, steps: list[_Step]) -> Iterator[str]:
        labels = listed(short(step.label) for step in steps)
        amount = self._account(sum(step.part.value for step in steps))
        ways = {np.sign(self.gap.changes[step.drivers].sum()) for step in steps}
        if ways in ({1}, {-1}):
            yield f"{'higher' if 1 in ways else 'lower'} scores for {labels} account for {amount}"
        yield f"{labels} account{'s' * (len(steps) == 1)} for {amount}"

    def _reasons(self) -> Iterator[str]:
        """Longest first."""
        gap, way = self.gap, np.sign(self.gap.total)
        named = [step for step in self._steps if step.part.is_clear and step.part.value * way > 0]
        mix, drivers = gap.together([_MIX]), gap.together(range(len(gap.changes)))
        if mix.is_clear and mix.value * way > max((abs(s.part.value) for s in named), default=0):
            yield f"the mix of {self._held} accounts for {self._account(mix.value)}"
            yield f"the mix accounts for {self._account(mix.value)}"
        elif named:
            first, second = np.abs([*(step.part.value for step in named), 0])[:2]
            if first < _MOST * abs(gap.total) and second > first / 3:
                yield from self._credit(named[:2])
            yield from self._credit(named[:1])
        elif drivers.is_clear and drivers.value * way > 0:
            yield f"the drivers together account for {self._account(drivers.value)}"
        elif not np.isnan(drivers.low):
            yield "no driver clearly accounts for it"

    @cached_property
    def headline(self) -> str:
        gap, words, (first, last) = self.gap, self.words, self._names
        what, waves = level_name(self.result) + words.whose, words.comparison.waves
        if not self.is_real:
            span = f"from {first} to {last}" if waves else f"between {first} and {last}"
            size = self.metric.change(gap.total) if waves else self._points(gap.total)
            return f"The {'change' if waves else 'gap'} in {what} {span} ({size}) is within chance"
        points = self._points(gap.total)
        if waves and self.pair[0] < self.pair[1]:
            moved = f"{'rose' if gap.total > 0 else 'fell'} {points}"
            latest = self.pair[1] == len(words.names) - 1
            when = f"since {first}" if latest else f"from {first} to {last}"
            when = f"in {last}" if self.pair[1] - self.pair[0] == 1 else when
            subjects = (what, words.comparison.within or level_name(self.result))
            openings = [f"{subject} {moved} {when}" for subject in subjects]
        else:
            stands = f"{last} is {points} {'above' if gap.total > 0 else 'below'} {first}"
            openings = [f"{stands} on {what}", stands]
        options = [f"{opening}, and {why}" for why in self._reasons() for opening in openings]
        return fitted(*options) if options else fitted(*openings)

    @property
    def _held(self) -> str:
        """The controls, but for the column being compared."""
        column = self.words.comparison.column.name
        controls = [t.label for t in self.result.roles.controls if t.column.name != column]
        return listed(map(quote, controls), 2)

    def _caution(self) -> str:
        left = self.gap.together([_UNEXPLAINED])
        if self._is_low:
            return f"Low base: one of the two has under {LOW_BASE} people."
        if self.gap.significant and not self.is_real:
            return "It is the widest of several gaps, and one as wide often comes by chance."
        if self.is_real and left.is_clear and left.value / self.gap.total > 0.5:
            return f"These drivers leave {self._points(left.value)} of it unexplained."
        return ""

    def _bars(self) -> Iterator[Bar]:
        gap, aim = self.gap, -1 if self.result.directions.lower_is_better else 1

        def bar(label: str, part: Part, *, named: bool = False) -> Bar:
            tone: Tone = "muted" if not named else "main" if aim * part.value > 0 else "negative"
            ends = None if np.isnan(part.low) else (part.low, part.high)
            return Bar(label, part.value, self.metric.change(part.value), tone, ends)

        yield from (bar(step.label, step.part, named=True) for step in self._steps)
        shown = {d for step in self._steps for d in step.drivers}
        known = np.flatnonzero(gap.table["contribution"].notna()).tolist()
        if rest := [d for d in known if d not in shown]:
            own = [label for label, members in self._members if {*members} & {*rest}]
            noun = "themes" if self.result.roles.themes else "drivers"
            label = f"{'The other' if shown else 'All'} {len(own)} {noun}"
            yield bar(label if len(own) > 1 else own[0], gap.together(rest))
        mix = gap.together([_MIX])
        left = [_MIX, _UNEXPLAINED]
        if self._held and round(mix.value, self.metric.decimals):
            yield bar(f"Mix of {self._held}", mix, named=mix.is_clear)
            left = [_UNEXPLAINED]
        yield bar("Unexplained", gap.together(left))

    def _footnote(self, *notes: str) -> str:
        gap, (first, last) = self.gap, self._names
        is_part = min(gap.start.n, gap.end.n) < self.words.people
        lacking = gap.table["label"][gap.table["contribution"].isna()]
        return self.words.base(
            f"{gap.start.n:,} for {first} and {gap.end.n:,} for {last}." * is_part,
            *notes,
            f"Not compared: {listed(map(quote, lacking), 3)}." * bool(len(lacking)),
        )

    def waterfall(self) -> Waterfall:
        gap, decimals, steps = self.gap, self.metric.decimals, list(self._bars())
        found = self.words.comparison

        def total(name: str, level: Level, at: int) -> Bar:
            tone: Tone = "focus" if found.within or at == found.focus else "total"
            label = "The rest" if name == "the rest" else name
            return Bar(label, level.value, self.metric.text(level.value), tone)

        start, end = map(total, self._names, (gap.start, gap.end), self.pair)
        shown = np.round([start.value, *(step.value for step in steps), -end.value], decimals)
        return Waterfall(
            key=self.key,
            name=self.name,
            subject="Step",
            headline=self.headline,
            caution=self._caution(),
            footnote=self._footnote(
                "Whiskers: 95% intervals." * bool(steps[-1].interval),
                "Figures are rounded." * bool(round(shown.sum(), decimals)),
            ),
            how_to_read="Each step is the difference in one driver’s score, times what a point of "
            "it is linked with in the outcome. Drivers whose part cannot be told from zero share "
            "one bar. The steps add up to the difference between the two levels.",
            measure=level_axis(self.result),
            steps=(start, *steps, end),
        )

    def table(self) -> Table:
        gap, form = self.gap, f"+,.{self.metric.decimals}f"
        order = np.argsort(
            -np.nan_to_num(np.abs(gap.table["contribution"].to_numpy())), kind="stable"
        )

        def row(label: str, change: float, part: Part, strong: bool) -> tuple[Cell, ...]:
            value, low, high = (cell(one, form) for one in (part.value, part.low, part.high))
            return Cell(label), cell(change, "+,.2f"), replace(value, strong=strong), low, high

        rows = [
            row(
                one["label"],
                one["change"],
                Part(one["contribution"], one["low"], one["high"]),
                bool(one["significant"]),
            )
            for one in gap.table.iloc[order].to_dict("records")
        ]
        sums = {"Mix": [_MIX]} if self._held else {}
        sums |= {"Unexplained": [_UNEXPLAINED], "Total": list(range(len(order) + 2))}
        rows += [row(name, np.nan, gap.together(own), False) for name, own in sums.items()]
        return Table(
            key=f"{self.key}_table",
            name=f"{self.name}, by driver",
            headline=self.headline,
            caution=self._caution(),
            footnote=self._footnote(f"Parts are in {self.metric.unit}. Bold: clearly not zero."),
            how_to_read="Each driver’s part of the difference between the two levels, with its 95% "
            "interval. The change is in its mean, on the question’s own scale.",
            columns=("Driver", "Change in mean", "Part of the gap", "Low (95%)", "High (95%)"),
            rows=tuple(rows),
            together=((3, 4),),
        )
