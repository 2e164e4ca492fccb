"""How each group is doing, and how the level has moved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.level import Level
from shapley_core.analysis.segments.standings import THE_REST, Standings
from shapley_core.analysis.uncertainty import LEVEL
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Bar, Bars, Exhibit, Series, SeriesChart, Tone
from shapley_core.report.story.numbers import descending
from shapley_core.report.story.segments.phrases import (
    LOW,
    Phrases,
    arrow,
    level_axis,
    level_name,
)
from shapley_core.report.story.wording import fitted
from shapley_core.survey.language.bands import band_starts

MAX_BARS = 13


def _ordinal(rank: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < rank % 100 < 14 else rank % 10, "th")
    return f"{rank}{ending}"


class LevelStory:
    def __init__(self, words: Phrases, key: str, name: str) -> None:
        self.words, self.key, self.name = words, key, name
        self.standings, self.result = words.standings, words.result
        self.what = level_name(self.result)

    @cached_property
    def _texts(self) -> list[str]:
        return [self.result.metric.text(level.value) for level in self.standings.levels]

    @cached_property
    def differing(self) -> list[int]:
        """The groups that differ beyond chance, on sound bases."""
        tests = self.standings.level
        return np.flatnonzero(tests.significant & self.standings.sound(tests)).tolist()

    @property
    def drifts(self) -> bool:
        """A headline looks at each step as well, so a drift must be twice as clear."""
        tests = self.standings.level
        clear = tests.slope_p_value[0] < LEVEL / 2
        return bool(clear and self.words.drifts(tests, self.standings.low_base)[0])

    @property
    def found(self) -> bool:
        return bool(self.differing) or self.drifts

    @cached_property
    def headline(self) -> str:
        words, what = self.words, self.what + self.words.whose
        if not self.standings.sound(self.standings.level).any():
            return fitted(f"The bases are too low to compare {what} {words.by_words}")
        if words.comparison.waves:
            return self._over_time(what)
        if words.comparison.focus is not None:
            return self._of_focus(words.comparison.focus)
        return self._by_group(what)

    def _within_chance(self) -> str:
        """A marked low base is not denied, and is not a finding either."""
        return ", low bases aside" * bool(self.standings.level.significant.any())

    def _by_group(self, what: str) -> str:
        tests, names, texts = self.standings.level, self.words.names, self._texts
        if not self.differing:
            by = self.words.by_words
            return fitted(f"{what} differs {by} by no more than chance{self._within_chance()}")
        order = descending(tests.value[0])
        top, bottom = (f"{names[g]} ({texts[g]})" for g in (order[0], order[-1]))
        if len(names) == 2:
            return fitted(f"{what} is higher for {top} than for {bottom}")
        above = [g for g in order if g in self.differing and tests.difference[0, g] > 0][:1]
        below = [g for g in order if g in self.differing and tests.difference[0, g] < 0][-1:]
        parts = [
            f"{end if g == extreme else f'{side} the rest'} for {names[g]} ({texts[g]})"
            for found, extreme, end, side in (
                (above, order[0], "highest", "above"),
                (below, order[-1], "lowest", "below"),
            )
            for g in found
        ]
        [group, *_] = above or below
        rest = self.result.metric.text(tests.value[0, group] - tests.difference[0, group])
        end = {order[0]: "highest", order[-1]: "lowest"}.get(group, "higher" if above else "lower")
        one = f"{what} is {end} for {names[group]}, at {texts[group]} against {rest} for the rest"
        return fitted(*[f"{what} is {' and '.join(parts)}"] * (len(parts) > 1), one)

    def _of_focus(self, focus: int) -> str:
        tests, names, texts = self.standings.level, self.words.names, self._texts
        aim = -1 if self.result.directions.lower_is_better else 1
        rivals = [g for g in descending(aim * tests.value[0]) if g != focus]
        ahead = [g for g in rivals if g in self.differing and aim * tests.difference[0, g] > 0]
        behind = [g for g in rivals if g in self.differing and g not in ahead]
        own, on = f"{names[focus]} ({texts[focus]})", f"on {self.what}"
        others = f"of the other {len(rivals)}"
        if ahead:
            rank = 1 + descending(aim * tests.value[0]).index(focus)
            stands = f"{names[focus]} is {_ordinal(rank)} of {len(names)}"
            leaders = [f"{names[g]} ({texts[g]})" for g in ahead]
            more = f" and {counted(len(ahead) - 1, 'other')}" * (len(ahead) > 1)
            whom = [*[listed(leaders)] * (len(ahead) == 2), leaders[0] + more]
            return fitted(
                *(
                    f"{stands}{what} at {texts[focus]}, clearly behind {named}"
                    for what in (f" {on}", "")
                    for named in whom
                )
            )
        if len(behind) == len(rivals):
            return fitted(f"{own} leads {on}, ahead of {names[rivals[0]]} ({texts[rivals[0]]})")
        if behind:
            return fitted(f"{own} is ahead of {len(behind)} {others} {on}, and clearly trails none")
        rest = self.result.metric.text(tests.value[0, focus] - tests.difference[0, focus])
        if focus in self.differing:
            side = "ahead of" if aim * tests.difference[0, focus] > 0 else "behind"
            return fitted(f"{own} is {side} the rest ({rest}) {on}")
        return fitted(
            f"{own} and the rest ({rest}) differ {on} by no more than chance{self._within_chance()}"
        )

    def _over_time(self, what: str) -> str:
        words, tests, texts = self.words, self.standings.level, self._texts
        sound = ~self.standings.low_base
        latest = int(np.flatnonzero(sound)[-1])
        if self.drifts and latest not in self.differing:
            step = self.result.metric.change(float(tests.slope[0]))
            return fitted(f"{what} has drifted {words.drift(tests, 0, texts, sound, step)}")
        if self.differing:
            wave = self.differing[-1]
            verb = "rose" if tests.difference[0, wave] > 0 else "fell"
            before = texts[tests.against[0, wave]]
            moved = f"{what} {verb} from {before} to {texts[wave]} in {words.names[wave]}"
            return fitted(f"{moved}, and is now {texts[latest]}" if wave < latest else moved)
        return fitted(
            f"{what} is {texts[latest]} in {words.names[latest]}, with no change beyond chance"
            f"{self._within_chance()}"
        )

    def exhibit(self) -> Exhibit:
        return self._lines() if self.words.comparison.waves else self._bars(self._shown)

    def in_full(self) -> Bars:
        everyone = self._bars(list(range(len(self.words.names))))
        return replace(everyone, key=f"{self.key}_all", name=f"{self.name}, in full")

    @property
    def is_large(self) -> bool:
        found = self.words.comparison
        return not (found.waves or found.alone) and len(found.groups) > MAX_BARS

    @property
    def _shown(self) -> list[int]:
        """One slide's worth: the focus, the real differences and the two ends, then the largest."""
        found, tests = self.words.comparison, self.standings.level
        focus = [] if found.focus is None else [found.focus]
        if found.alone:
            return focus
        order = descending(tests.value[0])
        sound = [g for g in order if not self.standings.low_base[g]]
        differing = [g for g in order if g in self.differing]
        ends = [*differing[:1], *differing[-1:], *sound[:1], *sound[-1:]]
        widest = sorted(differing, key=lambda g: -abs(tests.difference[0, g]))
        by_size = sorted(order, key=lambda g: -found.groups[g].people)
        return list(dict.fromkeys([*focus, *ends, *widest, *by_size]))[:MAX_BARS]

    def _footnote(self, groups: Sequence[int], *notes: str) -> str:
        words, standings = self.words, self.standings
        low = words.low_bases(standings.low_base[list(groups)].any())
        return words.footnote(words.marks(standings.level), low, *notes)

    @property
    def _keeps_order(self) -> bool:
        """Bands, scale points and the user's own order mean more than a ranking does."""
        column = self.words.comparison.column
        own = self.result.spec.groups.get(column.name)
        banded = band_starts(self.words.comparison.grouping.names)
        return bool((own and own.order) or banded) or column.kind in ("scale", "number", "date")

    def _bars(self, groups: list[int]) -> Bars:
        words, tests, found = self.words, self.standings.level, self.words.comparison

        def bar(label: str, level: Level, mark: str, tone: Tone) -> Bar:
            ends = None if np.isnan(level.low) else (level.low, level.high)
            text = self.result.metric.text(level.value) + mark
            return Bar(f"{label} (n\u00a0=\u00a0{level.n:,})", level.value, text, tone, ends)

        bars = [
            bar(
                words.marked_names[g],
                self.standings.levels[g],
                arrow(tests.significant[0, g], tests.difference[0, g]),
                "focus" if g == found.focus else "muted" if self.standings.low_base[g] else "main",
            )
            for g in (
                sorted(groups)
                if len(groups) == 1 or self._keeps_order
                else descending(tests.value[0])
            )
            if g in groups
        ]
        part = words.part((groups, words.names, "group"))
        if found.alone:
            rows = found.sides(THE_REST, groups[0])[0][found.grouping.codes]
            rest = self.standings.topline.mean(self.result.outcome_values, rows)
            bars, part = (
                [*bars, bar("The rest", Level.of(rest, self.result.metric), "", "main")],
                "",
            )
        return Bars(
            key=self.key,
            name=self.name,
            subject=words.by,
            headline=self.headline,
            caution=self._caution(),
            footnote=self._footnote(groups, "Whiskers: 95% intervals.", part),
            how_to_read="Each bar is one group’s level, among everyone in it who answered. Only a "
            "marked figure differs by more than chance would explain.",
            measure=level_axis(self.result),
            bars=tuple(bars),
        )

    def _series(self, standings: Standings, name: str, *, own: bool) -> Series:
        at = [standings.grouping.names.index(group.name) for group in self.words.comparison.groups]
        tests, levels = standings.level, [standings.levels[g] for g in at]
        marks = [arrow(tests.significant[0, g], tests.difference[0, g]) for g in at]
        low = [LOW * bool(standings.low_base[g]) for g in at]
        return Series(
            name,
            tuple(level.value for level in levels),
            tuple(
                self.result.metric.text(level.value) + star + mark
                for level, star, mark in zip(levels, low, marks, strict=True)
            ),
            tuple(None if np.isnan(one.low) else (one.low, one.high) for one in levels) * own,
            tuple(map(bool, marks)),
            focus=own and bool(self.words.comparison.within),
            faint=not own,
        )

    def _caution(self) -> str:
        """A client's drift may only be the market's."""
        found, market = self.words.comparison, self.words.comparison.market
        if found.passed_over:
            only = f"{found.passed_over} is in only one {self.words.unit}"
            return f"{only}, so these are everyone’s figures."
        if not (market and self.drifts and market.level.drifts[0]):
            return ""
        if market.level.slope[0] * self.standings.level.slope[0] < 0:
            return "The market drifted the other way." if market.mix else ""
        return "The market drifted the same way." if market.mix else "So did everyone’s."

    def _lines(self) -> SeriesChart:
        words, found = self.words, self.words.comparison
        name = found.within or ("Market" if self.standings.mix else "All")
        series = [self._series(self.standings, name, own=True)]
        people = [level.n for level in self.standings.levels]
        notes = [f"{min(people):,} to {max(people):,} people a {words.unit}, with 95% intervals."]
        if min(people) == max(people):
            notes = [f"{people[0]:,} people a {words.unit}, with 95% intervals."]
        if found.market:
            series.append(
                self._series(found.market, "Market" if found.market.mix else "All", own=False)
            )
            notes += (
                [f"Market: {mix[0].lower()}{mix[1:]}"] if (mix := words.mix(found.market)) else []
            )
        return SeriesChart(
            key=self.key,
            name=self.name,
            subject="Group",
            headline=self.headline,
            caution=self._caution(),
            footnote=self._footnote(range(len(people)), *notes),
            how_to_read=f"The level in each {words.unit}, among everyone who answered. A marked "
            "point moved by more than chance. The drift is tested across all the points.",
            form="lines",
            measure=level_axis(self.result),
            categories=tuple(words.names),
            series=tuple(series),
            bounds=self.result.metric.bounds,
        )
