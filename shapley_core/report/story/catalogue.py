"""Every exhibit and summary line that one analysis offers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.report.exhibit import Exhibit
from shapley_core.report.story import actions, appendix, segments
from shapley_core.report.story.importance import ImportanceChapter
from shapley_core.report.story.offer import Line, Offer


@dataclass(frozen=True, eq=False)
class Story:
    result: Result
    compares: bool = True
    """False leaves the Spec's segments out, as for one segment's own deck."""
    shared: ImportanceChapter | None = None
    _made: dict[str, Exhibit] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, analysis: Result | Comparison) -> "Story":
        if isinstance(analysis, Result):
            return cls(analysis)
        result = analysis.overall.with_intervals()
        return cls(
            Result(result.fit, result.spec.with_(segments=analysis.segments), result.uncertainty)
        )

    @cached_property
    def comparison(self) -> Comparison | None:
        by = self.result.spec.segments
        return Comparison(self.result, by) if by and self.compares else None

    @cached_property
    def importance(self) -> ImportanceChapter:
        return self.shared or ImportanceChapter(self.result)

    def _offers(self) -> Iterator[Offer]:
        """The cheapest to list come first."""
        yield from self.importance.offers
        yield from appendix.offers(self.result, lambda: self.method_lines)
        yield from actions.offers(self.result)
        yield from segments.offers(self.result, self.comparison)

    @cached_property
    def offers(self) -> dict[str, Offer]:
        return {offer.key: offer for offer in self._offers()}

    def offer(self, key: str) -> Offer | None:
        """Looks no further than this one."""
        return next((offer for offer in self._offers() if offer.key == key), None)

    def exhibit(self, key: str) -> Exhibit:
        """With the headline that the numbers give."""
        if key not in self._made:
            self._made[key] = self.offers[key].make()
        return self._made[key]

    @cached_property
    def _lines(self) -> list[Line]:
        result = self.result
        return [
            *actions.lines(result),
            *self.importance.lines,
            *segments.lines(result, self.comparison),
        ]

    @property
    def summary_lines(self) -> list[Line]:
        return [line for line in self._lines if line.chapter != "method"]

    @property
    def method_lines(self) -> list[Line]:
        return [line for line in self._lines if line.chapter == "method"]
