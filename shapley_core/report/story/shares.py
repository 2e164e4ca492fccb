"""Shares as bars, waterfall steps and a headline, rounded once for all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.result import Result
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.report.exhibit import Bar
from shapley_core.report.story import numbers, wording
from shapley_core.report.story.numbers import NEGATIVE, NOISE, descending, percent

MAX_STEPS = 15
"""A longer waterfall would not fit a slide, so its smallest steps become one."""
_LEADERS = 12
_FEW = 0.85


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
    own_bases: Mapping[int, int] = field(default_factory=dict)
    """By place, for each driver that far fewer people answered."""

    @classmethod
    def of(cls, result: Result) -> "Shares":
        table, known = result.table, result.uncertainty is not None
        return cls(
            list(table["label"]),
            table["importance"].to_numpy(),
            np.where(result.directions.negative, -1, 1).tolist(),
            result.base.game.themes,
            table[["share_low", "share_high"]].to_numpy() if known else None,
            (table["noise"].to_numpy() | result.is_noise) if known else None,
            own_bases={
                i: n for i, n in enumerate(table["answered"].tolist()) if n < _FEW * result.people
            },
        )

    @classmethod
    def of_themes(cls, result: Result) -> "Shares":
        """Themes take the items' rounding, so that both charts show the same figures.

        A theme is noise where all its items are, and runs the way of most of its importance.
        """
        table, roles, items = result.themes, result.roles, cls.of(result)
        real = np.ones(len(items.labels), dtype=bool) if items.noise is None else ~items.noise
        leaning = roles.by_theme(items.importance * real * np.array(items.direction))
        alone = [roles.drivers[own[0]].label for _, own in roles.groups[len(roles.themes) :]]
        return cls(
            [*roles.themes, *alone],
            table["importance"].to_numpy(),
            np.where(leaning < 0, -1, 1).tolist(),
            intervals=table[["share_low", "share_high"]].to_numpy() if result.uncertainty else None,
            noise=None if items.noise is None else roles.by_theme(real.astype(np.float64)) == 0,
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
                    self.labels[i]
                    + (f" (n = {self.own_bases[i]:,})" if i in self.own_bases else ""),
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

    def leaders(self) -> tuple[Bar, ...]:
        """The largest, and one bar for the typical other, so that the rest do not dwarf them."""
        rest = self.order[_LEADERS:]
        total, mean = self.shown[rest].sum(), float(self.exact[rest].mean())
        label = f"Average of the other {len(rest)} ({percent(total, self.decimals)} in all)"
        return (*self.ranked()[:_LEADERS], Bar(label, mean, percent(mean, self.decimals), "muted"))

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

        kept = len(order) if len(order) <= MAX_STEPS else _LEADERS
        steps = [step(bars[i], [i]) for i in order[:kept]]
        if rest := order[kept:]:
            steps.append(step(Bar(f"The other {len(rest)} {self.noun}s", 0, "", "muted"), rest))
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

    def notes(self, most: int | None = None) -> list[str]:
        """On the marks and the rounding of the `most` largest."""
        first = self.order[:most]
        tones = {bar.tone for bar in self.ranked()[:most]}
        plain = np.round(self.exact[first], self.decimals)
        is_nudged = ((np.diff(plain) == 0) & (np.abs(np.diff(self.shown[first])) > 1e-9)).any()
        return [
            *([wording.NEGATIVE_NOTE] if "negative" in tones else []),
            *([f"{NOISE} Cannot be told from noise."] if "muted" in tones else []),
            *(
                ["Rounded to add up to 100%, which sets near-equal shares a step apart."]
                if is_nudged
                else []
            ),
        ]

    def concentration(self) -> str:
        """How few drivers make up most of the importance."""
        if self.all_noise:
            return f"No {self.noun} can be told from noise"
        order = self.order
        running = np.cumsum(self.shown[order])
        count = int(np.argmax(running > 50)) + 1
        labels = [self.labels[i] for i in order[:count]]
        verb = "accounts" if count == 1 else "account"
        part = f"{verb} for {percent(running[count - 1], self.decimals)} of the importance"
        some = f"{count} of the {len(order)} {self.noun}s"
        forms = [f"{wording.names(labels)} {part}"] * (count <= 4)
        forms += [f"{some}, led by {wording.named(labels[0])}, {part}", f"{some} {part}"]
        return wording.fitted(*forms)
