"""Drivers' scores: on the questionnaire's own scale, and from 0 (worst) to 100 (best)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.numbers import number
from shapley_core.analysis.roles import Term
from shapley_core.analysis.spec.advice import Measure
from shapley_core.engine.kernels import Floats


def ends(term: Term) -> tuple[float, float]:
    """The ends of its scale or, for a quantity, of its answers."""
    if scale := term.column.scale:
        return scale
    given = term.column.scores()
    return float(np.nanmin(given)), float(np.nanmax(given))


def top_box(low: float, high: float) -> float:
    """Where the top box starts: the best two of 4 to 11 points, or else the best quarter."""
    steps = high - low
    return high - 1 if 3 <= steps <= 10 and steps % 1 == 0 else low + 0.75 * steps


def position(term: Term, better: int) -> Floats:
    """Each row's answer, from 0 at the worst end of the scale to 1 at the best."""
    low, high = ends(term)
    placed = (term.column.scores() - low) / (high - low or 1.0)
    return 1 - placed if better < 0 else placed


def performance(term: Term, better: int, measure: Measure) -> Floats:
    """Each row's answer from 0 to 100: its place on the scale, or 100 in the favourable box."""
    placed = position(term, better)
    if measure == "top_box":
        low, high = ends(term)
        start = (top_box(low, high) - low) / (high - low or 1.0)
        placed = np.where(np.isnan(placed), np.nan, placed >= start - 1e-9)
    return 100 * placed


def own_text(term: Term, mean: float) -> str:
    """A mean as the questionnaire has it: "4.1 of 5", "62%", or for a quantity "12.5"."""
    low, high = ends(term)
    if term.column.kind == "binary":
        return f"{100 * (mean - low) / (high - low or 1.0):.0f}%"
    text = number(mean, ",.1f" if high - low <= 20 else ",.0f")
    return f"{text} {scale_words(term.column.scale)}".strip()


def scale_words(scale: tuple[float, float] | None) -> str:
    """What follows a mean: "of 5", or "on 2 to 6", where "4 of 6" would flatter the midpoint."""
    if scale is None:
        return ""
    low, high = scale
    return f"of {high:g}" if low in (0, 1) else f"on {number(low, 'g')} to {number(high, 'g')}"


@dataclass(frozen=True)
class ScoreUnits:
    """One set of units for several drivers' scores, in which higher is better.

    It is the questionnaire's scale where they share one, and otherwise 0 to 100. On a shared 1–5
    scale, a negative driver's 2.0 is turned round to 4.0.
    """

    name: str
    """For an axis or a column: "Mean score (1–5)"."""
    low: float = 0.0
    high: float = 100.0
    suffix: str = ""

    @classmethod
    def of(cls, terms: Sequence[Term], measure: Measure) -> "ScoreUnits":
        scored = [term.column for term in terms if not term.categorical]
        if all(column.kind == "binary" for column in scored):
            return cls("Favourable (%)", suffix="%")
        if measure == "top_box":
            return cls("Favourable (top box, %)", suffix="%")
        scale, *others = {column.scale for column in scored}
        if others or scale is None:
            return cls("Mean score (0–100)")
        between = "–" if scale[0] >= 0 else " to "
        return cls(f"Mean score ({number(scale[0], 'g')}{between}{scale[1]:g})", *scale)

    @property
    def decimals(self) -> int:
        return 2 if self.high - self.low <= 20 else 0

    def value(self, performance: float) -> float:
        """From 0–100 into these units."""
        return self.low + performance / 100 * (self.high - self.low)

    def text(self, performance: float) -> str:
        """75 is "4.00" on a scale of 1–5, and "75%" as a top box."""
        return number(self.value(performance), f".{self.decimals}f") + self.suffix

    def change(self, difference: float) -> str:
        """A difference on 0–100, with its sign: −10 is "−0.40" on a scale of 1–5."""
        return number(self.value(difference) - self.low, f"+.{self.decimals}f")
