"""Every exhibit that an analysis offers, and the ones that go into its deck and its workbook."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison, Group
from shapley_core.analysis.spec import Spec
from shapley_core.report.exhibit import Cover, Exhibit, Statements
from shapley_core.report.story import details, method, ranking, wording
from shapley_core.report.story.actions import advice
from shapley_core.report.story.segments.importance import SegmentStory
from shapley_core.report.story.shares import MAX_STEPS, Shares


@dataclass(frozen=True)
class Offer:
    """An exhibit that is only made when it is wanted."""

    name: str
    make: Callable[[], Exhibit]
    usual: bool = True
    """Whether it is in the deck unless the user says otherwise."""


@dataclass(frozen=True, eq=False)
class Story:
    """`spec` has the deck, the what-if and the performance measure, none of which needs a refit."""

    result: Result
    spec: Spec
    comparison: Comparison | None = None
    small_group: tuple[Comparison, Group] | None = None
    """A group with its own scores, for which `result` is the overall importance."""
    _made: dict[str, Exhibit] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, analysis: Result | Comparison) -> "Story":
        if isinstance(analysis, Comparison):
            return cls(analysis.overall.with_intervals(), analysis.overall.spec, analysis)
        segments = analysis.spec.segments
        return cls(analysis, analysis.spec, Comparison(analysis, segments) if segments else None)

    @cached_property
    def offers(self) -> dict[str, Offer]:
        """In the deck's order."""
        return dict(self._offers())

    def _offers(self) -> Iterator[tuple[str, Offer]]:
        result, themed = self.result, bool(self.result.roles.themes)

        def of(name: str, make: Callable[[Result], Exhibit], usual: bool = True) -> Offer:
            return Offer(name, partial(make, result), usual)

        yield "title", Offer("Title", self._cover)
        yield "summary", Offer("Summary of findings", self._summary)
        if themed:
            yield "themes", of("Themes", ranking.themes)
            yield "theme_items", of("Themes and their items", ranking.themes_and_items)
        yield "ranking", of("Ranking", ranking.ranking)
        yield "waterfall", of("Waterfall to 100%", ranking.waterfall)
        yield "explained", of("Waterfall to R²", ranking.explained, False)
        yield "table", of("Table of shares", ranking.table, False)
        if len(self._priorities.table) > 1:
            real = not Shares.of(result).all_noise
            yield "priority_map", Offer("Priority map", self._priorities.map, real)
            yield "priority_list", Offer("What to fix first", self._priorities.ranked, real)
        if self.spec.what_if:
            yield (
                "what_if",
                of("What if", lambda r: advice.what_if(r, r.what_if(self.spec.what_if))),
            )
        if not self.small_group and result.has_penalty_reward:
            # A long list is slow to fit and fills several slides, so it waits to be asked for.
            telling = len(result.table) <= MAX_STEPS
            yield "penalty_reward", of("Penalty and reward", advice.penalty_reward, telling)
            yield (
                "penalty_reward_table",
                of("Penalty and reward table", advice.penalty_reward_table, False),
            )
        if self.comparison:
            if themed:
                yield from self._segment_offers(SegmentStory(self.comparison, by_theme=True), True)
            yield from self._segment_offers(SegmentStory(self.comparison), not themed)
        yield "method", Offer("Method", partial(method.method, result, self.comparison))
        if not (result.base.segment or self.small_group):
            yield "base", of("Base", details.base, False)
            yield "robustness", of("Does the ranking hold?", details.robustness, False)
        if result.findings:
            yield "checks", of("Checks", method.checks, False)
        yield "cross_checks", of("Cross-checks", details.cross_checks, False)

    def _segment_offers(self, story: SegmentStory, usual: bool) -> Iterator[tuple[str, Offer]]:
        chart, table, scores = story.names
        if len(story.modelled) > 1:
            yield f"{story.key}_chart", Offer(chart, story.chart, usual)
        yield f"{story.key}_table", Offer(table, story.table, usual)
        if len(self._priorities.table):
            make = partial(story.scores, self.spec.performance)
            some_small = len(story.modelled) < len(story.groups)
            yield f"{story.key}_scores", Offer(scores, make, usual and some_small)

    @cached_property
    def _priorities(self) -> advice.Priorities:
        measure, result = self.spec.performance, self.result
        if self.small_group:
            comparison, group = self.small_group
            return advice.Priorities(
                result, comparison.priorities(group, measure), measure, group.base
            )
        return advice.Priorities(result, result.priorities(measure), measure, result.base)

    @property
    def chosen(self) -> list[str]:
        """The keys of the exhibits in the deck."""
        picked = self.spec.deck.exhibits
        return [key for key, offer in self.offers.items() if picked.get(key, offer.usual)]

    def automatic(self, key: str) -> Exhibit:
        """With the headline that the numbers give."""
        if key not in self._made:
            # Looks no further than this offer: a later one may take work to know.
            self._made[key] = next(offer for at, offer in self._offers() if at == key).make()
        return self._made[key]

    def is_outdated(self, key: str) -> bool:
        """Whether the user's headline was written for a finding that has since changed."""
        own = self.spec.deck.headlines.get(key)
        return own is not None and own.rewords not in (None, self.automatic(key).headline)

    def exhibit(self, key: str) -> Exhibit:
        own = self.spec.deck.headlines.get(key)
        if own is None or self.is_outdated(key):
            return self.automatic(key)
        return replace(self.automatic(key), headline=own.text)

    def slides(self) -> list[Exhibit]:
        return [self.exhibit(key) for key in self.chosen]

    def sheets(self) -> list[Exhibit]:
        """Every table. The rerun under other choices is there only if it is in the deck."""
        skipped = {
            "title",
            "segments_chart",
            "segment_themes_chart",
            "penalty_reward",
            "priority_map",
        }
        skipped |= {"robustness"} - set(self.chosen)
        evidence = (
            details.gain_by_size,
            details.coefficient_by_size,
            details.r2_by_size,
            details.dominance,
        )
        return [
            *(self.exhibit(key) for key in self.offers if key not in skipped),
            *(make(self.result) for make in evidence),
            method.recodes(self.result),
            method.settings(self.result.settled(self.spec)),
        ]

    def of_group(self, group: Group) -> "Story":
        """One segment's story, with automatic headlines."""
        assert self.comparison is not None
        spec = self.spec.with_(what_if={}, deck=self.spec.deck.with_(headlines={}))
        if group.fit:
            return Story(Result(group.fit, spec).with_intervals(), spec)
        return Story(self.result, spec, small_group=(self.comparison, group))

    def _cover(self) -> Cover:
        base = self.small_group[1].base if self.small_group else self.result.base
        parts = [wording.outcome(self.result), *wording.scope(base), f"{base.people:,} respondents"]
        if self.small_group:
            parts.append("own scores, with the overall importance")
        return Cover(
            key="title",
            name="Title",
            headline=self.spec.deck.title or "Key driver analysis",
            how_to_read="Which drivers are most closely linked with the outcome, and where to act.",
            subtitle=" · ".join(parts),
        )

    def _summary(self) -> Statements:
        """The findings of the slides that follow."""
        chosen = self.chosen
        topics = {
            "Themes": ("themes",),
            "What matters": ("ranking", "table"),
            "What to fix": ("priority_list", "priority_map"),
            "What if": ("what_if",),
            "Penalty and reward": ("penalty_reward",),
            "What changed" if self.comparison and self.comparison.waves else "Who differs": (
                "segment_themes_chart",
                "segments_chart",
                "segment_themes_table",
                "segments_table",
            ),
            "Robustness": ("robustness",),
        }
        items = [
            (topic, f"{self.exhibit(found[0]).headline.rstrip('.')}.")
            for topic, keys in topics.items()
            if (found := [key for key in keys if key in chosen])
        ]
        items.append(("Fit", f"{self.exhibit('explained').headline.rstrip('.')}."))
        shares = Shares.of(self.result)
        gist = shares.concentration().lower()
        if self.result.fit.is_weak and not shares.all_noise:
            gist = "these drivers explain little of the outcome, so read their shares with care"
        return Statements(
            key="summary",
            name="Summary",
            headline=f"In short: {gist}",
            footnote=wording.footnote(self.result),
            how_to_read="Each line is the finding of one of the slides that follow.",
            items=tuple(items),
        )
