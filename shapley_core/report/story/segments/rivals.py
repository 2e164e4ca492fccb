"""Where the focus leads and trails its benchmark, in order of importance."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from shapley_core.analysis.numbers import number
from shapley_core.analysis.segments.rivals import Rivalry
from shapley_core.analysis.segments.standings import THE_REST
from shapley_core.report.exhibit import Rivals, Standing
from shapley_core.report.story.numbers import BLANK, NEGATIVE
from shapley_core.report.story.segments.phrases import LOW, Phrases, fitting, short
from shapley_core.report.story.segments.scores import TURNED, score_units

KEY, NAME = "rivals", "Against the rivals"
MAX_ROWS = 12


class RivalStory:
    def __init__(self, words: Phrases, rivalry: Rivalry) -> None:
        self.words, self.rivalry, self.result = words, rivalry, words.result
        self.units, self.focus = score_units(self.result), words.names[rivalry.focus]

    @cached_property
    def _scored(self) -> pd.DataFrame:
        table = self.rivalry.table.assign(
            at=self.result.table.index.get_indexer(self.rivalry.table.index)
        )
        return table[table["focus"].notna()]

    @cached_property
    def _real(self) -> pd.DataFrame:
        """The leads and lags on sound bases, the largest on what matters most first."""
        table = self._scored[self._scored["significant"] & ~self._scored["low_base"]]
        return table.iloc[
            np.argsort(-(table["share"] * table["lead"].abs()).to_numpy(), kind="stable")
        ]

    @property
    def found(self) -> bool:
        return not self._real.empty

    @property
    def _benchmark(self) -> str:
        rival = self.rivalry.benchmark
        if rival is None and len(self.words.names) > 2:
            return "the best rival" if self._of_brands else "the best of the others"
        return self.words.other(THE_REST if rival is None else rival, self.rivalry.focus)

    @property
    def _of_brands(self) -> bool:
        topline = self.result.base.topline
        return topline.people < len(topline.person)

    @cached_property
    def headline(self) -> str:
        if self._scored["low_base"].all():
            return f"The bases are too low to set {self.focus} against {self._benchmark}"
        lags, leads = (self._real[self._real["lead"] * way > 0] for way in (-1, 1))
        if self._real.empty:
            aside = ", low bases aside" * bool(self._scored["significant"].any())
            level = f"{self.focus} is level with {self._benchmark} on every driver"
            return f"{level}, within chance{aside}"
        own, verb = (leads, "leads") if lags.empty else (lags, "trails")
        top = own.iloc[0]
        rival = top["rival"] if self.rivalry.benchmark is None else self._benchmark
        scores = f"{self.units.text(top['focus'])} against {self.units.text(top['benchmark'])}"
        main = f"{self.focus} {verb} {rival} on {short(top['label'])}, {scores}"
        if not lags.empty and not leads.empty:
            return fitting(f"{main}, and leads on {short(leads['label'].iloc[0])}", main)
        if len(own) > 1:
            count = f"{len(own)} of {len(self._scored)} drivers"
            return fitting(f"{main}, and is {'ahead' if lags.empty else 'behind'} on {count}", main)
        return main

    def chart(self) -> Rivals:
        words, units, table = self.words, self.units, self._scored
        headed = [own.index[0] for _, own in self._real.groupby(self._real["lead"] > 0)]
        shown = table[table.index.isin(list(dict.fromkeys([*headed, *table.index]))[:MAX_ROWS])]
        values, best = words.standings.scores.value, self.rivalry.benchmark is None
        others = () if words.comparison.alone else range(len(words.names))
        rivals = [g for g in others if g != self.rivalry.focus]
        turned = self.result.directions.better < 0

        def point(score: float) -> float | None:
            return None if np.isnan(score) else float(units.value(score))

        def standing(row: dict[Hashable, Any]) -> Standing:
            known, star = not np.isnan(row["lead"]), LOW * bool(row["low_base"])
            own, other = (
                round(units.value(row[k]), units.decimals) for k in ("focus", "benchmark")
            )
            name = f" {row['rival']}" * (best and len(rivals) > 1)
            return Standing(
                label=row["label"] + f" {NEGATIVE}" * bool(turned[row["at"]]),
                focus=point(row["focus"]),
                benchmark=point(row["benchmark"]),
                rivals=tuple(point(values[row["at"], g]) for g in rivals),
                texts=(
                    units.text(row["focus"]),
                    units.text(row["benchmark"]) + name if known else BLANK,
                    number(own - other, f"+.{units.decimals}f") + star if known else BLANK,
                ),
                verdict=("lead" if row["lead"] > 0 else "lag") if row["significant"] else None,
            )

        own = words.standings.levels[self.rivalry.focus].n
        part = words.part((shown, table, "driver"))
        benchmark = self._benchmark.removeprefix("the ") if best else self._benchmark
        return Rivals(
            key=KEY,
            name=NAME,
            headline=self.headline,
            footnote=words.footnote(
                f"{own:,} of them for {self.focus}." * (own < words.people),
                "Most important first.",
                "▲▼ A lead or lag beyond chance." * bool(shown["significant"].any()),
                TURNED * bool(turned[shown["at"]].any()),
                words.low_bases((shown["low_base"] & shown["lead"].notna()).any()),
                part,
            ),
            how_to_read=f"Each row sets the score of {self.focus} against {self._benchmark}. "
            "Importance is everyone’s. Only a marked gap is beyond chance.",
            measure=units.name,
            focus=self.focus,
            benchmark=benchmark if benchmark in words.names else benchmark.capitalize(),
            rivals=tuple(words.names[g] for g in rivals),
            rows=tuple(map(standing, shown.to_dict("records"))),
            bounds=(units.low, units.high),
        )
