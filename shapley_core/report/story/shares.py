"""Shares as bars, waterfall steps and a headline, rounded once for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.result import Result
from shapley_core.common.words import listed
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.report.exhibit import Bar
from shapley_core.report.story import numbers, wording
from shapley_core.report.story.numbers import NEGATIVE, NOISE, descending, percent
from shapley_core.report.story.wording import quote

MAX_STEPS = 15
"""A longer waterfall would not fit a slide, so its smallest steps become one."""
_LONG_HEADLINE = 100


@dataclass(frozen=True)
class Shares:
    """What the bar and the waterfall are drawn from."""

    labels: Sequence[str]
    importance: Floats
    direction: Sequence[int]
    groups: Sequence[Sequence[int]] = ()
    intervals: Floats | None = None
    noise: Flags | None = None
    fixed_decimals: int | None = None
    noun: str = "driver"

    @classmethod
    def of(cls, result: Result) -> "Shares":
        table, known = result.table, result.uncertainty is not None
        return cls(
            list(table["label"]),
            table["importance"].to_numpy(),
            list(table["direction"]),
            result.base.game.themes,
            table[["share_low", "share_high"]].to_numpy() if known else None,
            table["noise"].to_numpy() if known else None,
        )

    @classmethod
    def of_themes(cls, result: Result) -> "Shares":
        """Themes take the items' rounding, so that both charts show the same figures."""
        table, roles = result.themes, result.roles
        alone = [roles.drivers[own[0]].label for _, own in roles.groups[len(roles.themes) :]]
        return cls(
            [*roles.themes, *alone],
            table["importance"].to_numpy(),
            [1] * len(table),
            intervals=table[["share_low", "share_high"]].to_numpy() if result.uncertainty else None,
            noise=np.ones(len(table), dtype=bool) if cls.of(result).all_noise else None,
            fixed_decimals=numbers.places(len(roles.drivers)),
            noun="theme",
        )

    def rounded(self, shares: Floats) -> Floats:
        """These shares, or a segment's, adding up to 100 and to their themes."""
        return numbers.rounded_in_groups(shares, self.groups or [range(len(shares))], self.decimals)

    @property
    def exact(self) -> Floats:
        return 100 * self.importance / float(self.importance.sum())

    @property
    def decimals(self) -> int:
        fixed = self.fixed_decimals
        return numbers.places(len(self.labels)) if fixed is None else fixed

    @cached_property
    def shown(self) -> Floats:
        return self.rounded(self.exact)

    @property
    def order(self) -> list[int]:
        """Largest first, and never against the order of the rounded figures."""
        return descending(self.shown * 1000 + self.exact)

    def bars(self) -> list[Bar]:
        """In the drivers' own order."""
        found = []
        for i, (share, shown) in enumerate(zip(self.exact, self.shown, strict=True)):
            noise = self.noise is not None and bool(self.noise[i])
            negative = self.direction[i] < 0 and not noise
            mark = f" {NEGATIVE}" if negative else f" {NOISE}" if noise else ""
            found.append(
                Bar(
                    self.labels[i],
                    float(share),
                    percent(shown, self.decimals) + mark,
                    "negative" if negative else "muted" if noise else "main",
                    None if self.intervals is None else tuple(self.intervals[i].tolist()),
                )
            )
        return found

    def ranked(self) -> tuple[Bar, ...]:
        bars = self.bars()
        return tuple(bars[i] for i in self.order)

    def steps(self, whole: tuple[float, str] | None = None) -> tuple[Bar, ...]:
        """Up to 100%; or, given the controls' fit and the fit's name, up to the fit and then 1."""
        values, shown, order = self.exact, self.shown, self.order
        decimals, bars = self.decimals, self.bars()
        if whole:
            values, decimals = 100 * np.append(self.importance, whole[0]), 1
            shown = numbers.rounded(values, decimals)

        def step(bar: Bar, own: list[int]) -> Bar:
            text = percent(shown[own].sum(), decimals) + bar.text.partition("%")[2]
            return replace(bar, value=float(values[own].sum()), text=text, interval=None)

        kept = len(order) if len(order) <= MAX_STEPS else MAX_STEPS - 1
        steps = [step(bars[i], [i]) for i in order[:kept]]
        if rest := order[kept:]:
            steps.append(step(Bar(f"The other {len(rest)} drivers", 0, "", "muted"), rest))
        if whole is None:
            return (*steps, Bar(f"All {self.noun}s", 100.0, "100%", "total"))
        if whole[0] > 0:
            steps.insert(0, step(Bar("Held constant", 0, "", "muted"), [len(order)]))
        explained = step(Bar(f"Explained ({whole[1]})", 0, "", "total"), list(range(len(values))))
        left = Bar("Not explained", 100 - explained.value, percent(100 - shown.sum(), 1), "muted")
        return (*steps, explained, left)

    @property
    def all_noise(self) -> bool:
        return self.noise is not None and bool(self.noise.all())

    def notes(self) -> list[str]:
        tones = {bar.tone for bar in self.bars()}
        return [
            *([wording.NEGATIVE_NOTE] if "negative" in tones else []),
            *([f"{NOISE} Cannot be told from noise."] if "muted" in tones else []),
        ]

    def leader(self, ties: Flags | None) -> str:
        """Without `ties`, nothing is known of the uncertainty, so nobody is crowned."""
        order, texts = self.order, [percent(share, self.decimals) for share in self.shown]
        top = order[0]
        tied = order[:1] if ties is None else [i for i in order if ties[top, i]]
        if self.all_noise:
            return self.concentration()
        if len(tied) == 1:
            verb = "has the largest share" if ties is None else "matters most"
            return f"{quote(self.labels[top])} {verb}, at {texts[top]}"
        names = listed(quote(self.labels[i]) for i in tied)
        if len(tied) <= 3 and len(names) <= _LONG_HEADLINE:
            return f"{names} are tied at the top, at {listed(texts[i] for i in tied)}"
        return (
            f"No single {self.noun} leads: {len(tied)} are statistically tied at the top, "
            f"from {texts[top]} down to {texts[tied[-1]]}"
        )

    def concentration(self) -> str:
        """How few drivers make up most of the importance."""
        if self.all_noise:
            return f"No {self.noun} can be told from noise"
        running = np.cumsum(self.shown[self.order])
        count = int(np.argmax(running > 50)) + 1
        who = (
            f"One {self.noun} accounts"
            if count == 1
            else f"{count} of the {len(running)} {self.noun}s account"
        )
        return f"{who} for {percent(running[count - 1], self.decimals)} of the importance"
