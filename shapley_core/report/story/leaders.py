"""Which drivers lead, said only as strongly as the resamples and the checks allow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapley_core.analysis.diagnostics.findings import (
    BORROWED,
    RARE_OUTCOME,
    TOO_FEW,
    TWIN,
    FindingKind,
)
from shapley_core.analysis.result import Result
from shapley_core.analysis.uncertainty import LEVEL, leads
from shapley_core.common.words import listed
from shapley_core.engine.kernels import Floats
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import percent
from shapley_core.report.story.shares import Shares

_MOST_NAMED = 3


@dataclass(frozen=True)
class Leaders:
    result: Result
    shares: Shares
    resampled: Floats | None
    """Without it nothing is known of the uncertainty, so nobody is crowned."""
    twins: tuple[int, ...] = ()
    borrowed: tuple[int, ...] = ()

    @classmethod
    def of(cls, result: Result) -> "Leaders":
        """An item's share depends on its theme's size, so none is crowned across themes."""
        known = result.uncertainty if result.base.game.is_plain else None
        twins, borrowed = (_flagged(result, kind) for kind in (TWIN, BORROWED))
        resampled = known.resamples.shares if known else None
        return cls(result, Shares.of(result), resampled, twins, borrowed)

    @classmethod
    def of_themes(cls, result: Result) -> "Leaders":
        known = result.uncertainty
        resampled = result.roles.by_theme(known.resamples.shares) if known else None
        return cls(result, Shares.of_themes(result), resampled)

    @cached_property
    def real(self) -> list[int]:
        """Largest first, without noise and without the outcome under another name."""
        noise = self.shares.noise
        return [
            i for i in self.shares.order if i not in self.twins and (noise is None or not noise[i])
        ]

    @cached_property
    def tied(self) -> list[int]:
        """The first, and those that it cannot be told from."""
        if self.resampled is None or not self.real:
            return self.real[:1]
        ahead = leads(self.resampled)[self.real[0]]
        return [i for i in self.real if not ahead[i]]

    @cached_property
    def all_alike(self) -> bool:
        """Whether no share is further from the average share than the furthest is by chance."""
        if self.resampled is None or len(self.real) <= _MOST_NAMED:
            return len(self.tied) == len(self.shares.labels) > 1
        # The roots' errors depend little on their size, where a small share's own is small too.
        found, drawn = np.sqrt(self.shares.exact[self.real]), np.sqrt(self.resampled[:, self.real])
        found, drawn = found - found.mean(), drawn - drawn.mean(axis=1, keepdims=True)
        error = drawn.std(axis=0) + 1e-12
        by_chance = (np.abs(drawn - found) / error).max(axis=1)
        return bool((np.abs(found) / error).max() <= np.quantile(by_chance, 1 - LEVEL))

    def _labels(self, places: list[int] | tuple[int, ...]) -> list[str]:
        return [self.shares.labels[i] for i in places]

    def _text(self, place: int) -> str:
        return percent(self.shares.shown[place], self.shares.decimals)

    @property
    def headline(self) -> str:
        noun = self.shares.noun
        if not self.real:
            other = " but the outcome’s own twin" * (bool(self.twins) and not self.shares.all_noise)
            return f"No {noun}{other} can be told from noise"
        top, tied = self.real[0], self._labels(self.tied)
        first, share = wording.named(tied[0]), self._text(top)
        aside = f" of the real {noun}s" * any(
            self.shares.exact[i] > self.shares.exact[top] for i in self.twins
        )
        if self.all_alike:
            return wording.fitted(
                f"No {noun} stands out: {first} is largest, at {share}, within chance of the rest",
                f"No {noun} stands out from the rest",
            )
        if len(tied) == 1:
            sure = self.resampled is not None and top not in self.borrowed
            return (
                f"{first} {'matters most' if sure else 'has the largest share'}{aside}, at {share}"
            )

        def lead(names: str, count: int) -> str:
            if count == len(tied):
                return (
                    f"{names} lead{aside and ' the real drivers'}; their order is too close to call"
                )
            if count == 1:
                return f"{names} leads narrowly{aside and ' among the real drivers'}, at {share}"
            return f"{names} lead{aside and ' the real drivers'}, in a close race"

        return wording.naming(tied, lead)

    @property
    def caution(self) -> str:
        """The one thing that most qualifies the headline."""
        if self.twins:
            return (
                f"{wording.names(self._labels(self.twins))} measures the outcome itself, and takes "
                "importance from the real drivers."
            )
        if not self.real:
            return "These shares are what chance alone would give."
        if doubt := model_caution(self.result):
            return doubt
        if borrowed := [i for i in self.tied[:_MOST_NAMED] if i in self.borrowed]:
            return (
                f"{wording.names(self._labels(borrowed))} adds nothing once the other drivers are "
                "known, so its share is borrowed from them."
            )
        unnamed = [
            label for label in self._labels(self.tied) if wording.named(label) not in self.headline
        ]
        if unnamed and not self.all_alike:
            others = (
                wording.names(unnamed)
                if len(unnamed) <= 2
                else f"{len(unnamed)} more {self.shares.noun}s"
            )
            return f"{others} could also be first, within the margin of error."
        return ""

    @property
    def line(self) -> str:
        """The three leaders with their shares."""
        if not self.real:
            return f"{self.headline}."
        first = self.real[:_MOST_NAMED]
        told = listed(f"{wording.quote(self.shares.labels[i])} ({self._text(i)})" for i in first)
        if self.all_alike:
            return f"None stands out. The largest shares, within chance of the rest, are {told}."
        order = "Which is first is too close to call." * (len(self.tied) > 1)
        return wording.sentences(f"{told} {'lead' if first[1:] else 'leads'}.", order)


def _flagged(result: Result, kind: FindingKind) -> tuple[int, ...]:
    """From the checks alone, so that a first chart does not wait for the resamples."""
    names = {name for finding in result.checks if finding.kind is kind for name in finding.columns}
    return tuple(place for place, name in enumerate(result.spec.drivers) if name in names)


def model_caution(result: Result) -> str:
    """What undermines every share at once."""
    if result.fit.is_weak:
        explained = result.r2 - result.r2_controls
        return f"These drivers explain only {explained:.0%} of the outcome, so much is missing."
    if any(finding.kind in (TOO_FEW, RARE_OUTCOME) for finding in result.checks):
        return "There are too few respondents for steady shares: take the order as a rough guide."
    return ""
