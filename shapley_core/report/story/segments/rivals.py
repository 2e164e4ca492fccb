"""Where the focus leads and trails its benchmark, in order of importance."""

from functools import cached_property

import numpy as np

from shapley_core.analysis.numbers import number
from shapley_core.analysis.segments.brand_mix import brand_column
from shapley_core.analysis.segments.rivals import Lead, Rivalry
from shapley_core.analysis.segments.standings import THE_REST
from shapley_core.report.exhibit import Rivals, Standing
from shapley_core.report.story.numbers import BLANK, NEGATIVE
from shapley_core.report.story.segments.phrases import LOW, Phrases, short
from shapley_core.report.story.segments.scores import TURNED, score_units
from shapley_core.report.story.wording import fitted

KEY, NAME = "rivals", "Against the rivals"
MAX_ROWS = 12


class RivalStory:
    def __init__(self, words: Phrases, rivalry: Rivalry) -> None:
        self.words, self.rivalry, self.result = words, rivalry, words.result
        self.units, self.focus = score_units(self.result), words.names[rivalry.focus]

    def _real(self, way: int) -> list[Lead]:
        """The leads (1) or lags (−1) on sound bases, the largest on what matters most first."""
        real = (one for one in self.rivalry.leads if one.significant and not one.low_base)
        own = [one for one in real if one.lead * way > 0]
        return sorted(own, key=lambda one: -one.share * abs(one.lead))

    @property
    def found(self) -> bool:
        return bool(self._real(1) or self._real(-1))

    @property
    def _is_best(self) -> bool:
        """Whether the benchmark changes from driver to driver."""
        return self.rivalry.benchmark is None and len(self.words.names) > 2

    @property
    def _benchmark(self) -> str:
        if self._is_best:
            return "the best rival" if brand_column(self.result.base) else "the best of the others"
        rival = self.rivalry.benchmark
        return self.words.other(THE_REST if rival is None else rival, self.rivalry.focus)

    @cached_property
    def headline(self) -> str:
        every, lags, leads = self.rivalry.leads, self._real(-1), self._real(1)
        if all(one.low_base for one in every):
            return f"The bases are too low to set {self.focus} against {self._benchmark}"
        if not self.found:
            aside = ", low bases aside" * any(one.significant for one in every)
            return f"{self.focus} has no lead or lag beyond chance against {self._benchmark}{aside}"
        own, verb, side = (lags, "trails", "behind") if lags else (leads, "leads", "ahead")
        top = own[0]
        rival = top.rival if self._is_best else self._benchmark
        scores = f"{self.units.text(top.focus)} against {self.units.text(top.benchmark)}"
        main = f"{self.focus} {verb} {rival} on {short(top.label)}, {scores}"
        if lags and leads:
            return fitted(f"{main}, and leads on {short(leads[0].label)}", main)
        side += " the best" * (self._is_best and bool(lags))
        count = f"{main}, and is {side} on {len(own)} of {len(every)} drivers"
        return fitted(count, main) if len(own) > 1 else main

    def _is_turned(self, lead: Lead) -> bool:
        return bool(self.result.directions.better[lead.driver] < 0)

    def _standing(self, one: Lead, rivals: list[int]) -> Standing:
        """The gap that is printed is that between the printed scores."""
        units, scores = self.units, self.words.standings.scores.value[one.driver]

        def point(score: float) -> float | None:
            return None if np.isnan(score) else float(units.value(score))

        texts = BLANK, BLANK
        if not np.isnan(one.lead):
            own, other = (round(units.value(v), units.decimals) for v in (one.focus, one.benchmark))
            gap = number(own - other, f"+.{units.decimals}f") + LOW * one.low_base
            texts = units.text(one.benchmark) + f" {one.rival}" * self._is_best, gap
        return Standing(
            label=one.label + f" {NEGATIVE}" * self._is_turned(one),
            focus=point(one.focus),
            benchmark=point(one.benchmark),
            rivals=tuple(map(point, scores[rivals])),
            texts=(units.text(one.focus), *texts),
            verdict=("lead" if one.lead > 0 else "lag") if one.significant else None,
        )

    def chart(self) -> Rivals:
        words, every, benchmark = self.words, self.rivalry.leads, self._benchmark
        first = (one.driver for one in (*self._real(-1)[:1], *self._real(1)[:1], *every))
        picked = list(dict.fromkeys(first))[:MAX_ROWS]
        shown = [one for one in every if one.driver in picked]
        others = () if words.comparison.alone else range(len(words.names))
        rivals = [g for g in others if g != self.rivalry.focus]
        own = words.standings.levels[self.rivalry.focus].n
        heading = (benchmark.removeprefix("the ") if self._is_best else benchmark).capitalize()
        return Rivals(
            key=KEY,
            name=NAME,
            headline=self.headline,
            footnote=words.footnote(
                f"{own:,} of them for {self.focus}." * (own < words.people),
                "Most important first.",
                "▲▼ A lead or lag beyond chance." * any(one.significant for one in shown),
                TURNED * any(map(self._is_turned, shown)),
                words.low_bases(any(one.low_base and not np.isnan(one.lead) for one in shown)),
                words.part((shown, every, "driver")),
            ),
            how_to_read=f"Each row sets the score of {self.focus} against {benchmark}. "
            "Importance is everyone’s. Only a marked gap is beyond chance.",
            measure=self.units.name,
            focus=self.focus,
            benchmark=benchmark if benchmark in words.names else heading,
            rivals=tuple(words.names[g] for g in rivals),
            rows=tuple(self._standing(one, rivals) for one in shown),
            bounds=(self.units.low, self.units.high),
        )
