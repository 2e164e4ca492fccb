"""The exhibits and summary lines that comparisons add to a deck, in the deck's order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.segments.rivals import Rivalry
from shapley_core.report.story.offer import Line, Offer, Place
from shapley_core.report.story.segments import outcomes, rivals
from shapley_core.report.story.segments.importance import ImportanceStory
from shapley_core.report.story.segments.levels import LevelStory
from shapley_core.report.story.segments.outcomes import OutcomeStory
from shapley_core.report.story.segments.phrases import Phrases
from shapley_core.report.story.segments.rivals import RivalStory
from shapley_core.report.story.segments.scores import ScoreStory
from shapley_core.report.story.segments.why import WhyStory, asked_pair
from shapley_core.report.story.wording import sentences


@dataclass(frozen=True, eq=False)
class GroupStories:
    """One comparison, told in order: the level, the scores, importance and why."""

    comparison: Comparison
    rivalry: Rivalry | None
    key: str = "segments"

    @cached_property
    def words(self) -> Phrases:
        return Phrases(self.comparison)

    @cached_property
    def level(self) -> LevelStory:
        return LevelStory(self.words, f"{self.key}_level", f"Level by {self.words.heading}")

    @cached_property
    def scores(self) -> list[ScoreStory]:
        """The themes' first, where there are themes."""
        if not self.comparison.overall.directions.better.any():
            return []
        return [ScoreStory(self.words, key, by_theme=themed) for key, themed in self._depths]

    @cached_property
    def importance(self) -> list[ImportanceStory]:
        return [ImportanceStory(self.words, key, by_theme=themed) for key, themed in self._depths]

    @property
    def _depths(self) -> list[tuple[str, bool]]:
        themed = [(f"{self.key.removesuffix('s')}_themes", True)]
        return [*themed * bool(self.comparison.overall.roles.themes), (self.key, False)]

    @cached_property
    def why(self) -> WhyStory:
        name = (
            "Why it moved" if self.comparison.waves else f"Why it differs by {self.words.heading}"
        )
        return WhyStory(self.level, f"{self.key}_why", name, self.rivalry)


@dataclass(frozen=True, eq=False)
class Chapters:
    """Nothing is worked out until an exhibit, a line or an exhibit's place is asked for."""

    result: Result
    comparison: Comparison | None

    @cached_property
    def rivalry(self) -> Rivalry | None:
        return Rivalry.of(self.result, self.comparison)

    @cached_property
    def groups(self) -> GroupStories | None:
        return GroupStories(self.comparison, self.rivalry) if self.comparison else None

    @cached_property
    def rival_groups(self) -> GroupStories | None:
        """The focus's column, where that is not the one being compared."""
        if self.rivalry is None or self.rivalry.comparison is self.comparison:
            return None
        return GroupStories(self.rivalry.comparison, self.rivalry, rivals.KEY)

    @cached_property
    def rivals(self) -> RivalStory | None:
        own = self.rival_groups or self.groups
        return RivalStory(own.words, self.rivalry) if own and self.rivalry and own.scores else None

    @cached_property
    def outcomes(self) -> OutcomeStory | None:
        spec = self.result.spec
        return OutcomeStory(self.result) if spec.other_outcomes or spec.split_outcome else None

    @property
    def comparisons(self) -> list[GroupStories]:
        return [one for one in (self.rival_groups, self.groups) if one]

    def offers(self) -> Iterator[Offer]:
        for own in self.comparisons:
            level = own.level
            always = own.comparison.waves or own.comparison.focus is not None
            yield Offer(
                level.key, level.name, level.exhibit, "level", "story" if always else _if(level)
            )
            if level.is_large:
                key, name = f"{level.key}_all", f"{level.name}, in full"
                yield Offer(key, name, level.in_full, "level", _if(level, "appendix"))
        if story := self.outcomes:
            yield Offer(*outcomes.CHART, story.chart, "importance", in_workbook=False)
            yield Offer(*outcomes.TABLE, story.table, "importance", "extra")
        if self.rivals:
            yield Offer(rivals.KEY, rivals.NAME, self.rivals.chart, "difference", _if(self.rivals))
        if self.rival_groups and not self.rival_groups.comparison.alone:
            for scores in self.rival_groups.scores:
                key = f"{scores.key}_scores"
                yield Offer(key, scores.table_name, scores.table, "difference", "extra")
        if self.groups:
            yield from _differences(self.groups)
        for own in self.comparisons:
            why = own.why
            place: Place | Callable[[], Place] = "story" if asked_pair(own.words) else _if(why)
            yield Offer(why.key, why.name, why.waterfall, "why", place, in_workbook=False)
            yield Offer(f"{why.key}_table", f"{why.name}, by driver", why.table, "why", "extra")

    def lines(self) -> Iterator[Line]:
        for own in self.comparisons:
            lead = "Over time" if own.comparison.waves else f"By {own.words.heading}"
            yield Line(own.level.key, "level", lead, f"{own.level.headline}.")
        if self.outcomes:
            yield Line(
                outcomes.CHART[0], "importance", "Other outcomes", f"{self.outcomes.headline}."
            )
        if self.rivals:
            yield Line(rivals.KEY, "difference", "Leads and lags", f"{self.rivals.headline}.")
        if own_groups := self.groups:
            rivalled = self.rivals and not self.rival_groups
            headlines = [story.headline for story in own_groups.scores[: 0 if rivalled else 1]]
            headlines.append(own_groups.importance[0].headline)
            lead = "What moved" if own_groups.comparison.waves else "Who differs"
            text = " ".join(f"{headline}." for headline in headlines)
            yield Line("segments", "difference", lead, text)
        for own in self.comparisons:
            if own.why.found:
                lead = "Why it moved" if own.comparison.waves else "Why the gap"
                yield Line(own.why.key, "why", lead, f"{own.why.headline}.")
        yield from self._method()

    def _method(self) -> Iterator[Line]:
        if not (self.comparisons or self.outcomes):
            return
        tests = []
        for own in self.comparisons:
            found, words = own.comparison, own.words
            if found.waves:
                tests.append(f"each {words.unit} against the one before, and a line through all")
            else:
                focus = "the rest" if found.focus is None else words.names[found.focus]
                tests.append(f"each group against {focus}")
        tests += ["one outcome against another"] * bool(self.outcomes)
        text = sentences(
            f"Tested: {'; '.join(tests)}. Tests count each person once, and keep the false "
            "discovery rate at 5% for levels, for scores and for shares.",
            f"A group needs {self.comparison.min_to_model} people for shares."
            if self.comparison
            else "",
        )
        yield Line("comparison", "method", "Comparisons", text)
        if any(own.why.found or asked_pair(own.words) for own in self.comparisons):
            yield Line(
                "gap",
                "method",
                "Why",
                "A gap is split by one regression on all the groups (pooled Oaxaca–Blinder): each "
                "driver’s coefficient times the change in its mean.",
            )


def _if(
    story: LevelStory | ScoreStory | ImportanceStory | RivalStory | WhyStory, place: Place = "story"
) -> Callable[[], Place]:
    """A null result has no slide."""
    return lambda: place if story.found else "extra"


def _differences(own: GroupStories) -> Iterator[Offer]:
    """With themes, the drivers' exhibits wait to be asked for."""
    waves, has_focus = own.comparison.waves, own.comparison.focus is not None
    for depth, scores in enumerate(own.scores):
        if waves:
            key, place = f"{scores.key}_scores_chart", _if(scores, "extra" if depth else "story")
            yield Offer(
                key, scores.chart_name, scores.chart, "difference", place, in_workbook=False
            )
        aside = waves or has_focus or scores.is_large
        if aside and not (waves or has_focus):
            key, place = f"{scores.key}_scores_brief", _if(scores, "extra" if depth else "story")
            yield Offer(
                key, scores.brief_name, scores.brief, "difference", place, in_workbook=False
            )
        place = _if(scores, "extra" if depth else "appendix" if aside else "story")
        yield Offer(f"{scores.key}_scores", scores.table_name, scores.table, "difference", place)
    for depth, shares in enumerate(own.importance):
        key, place = f"{shares.key}_chart", _if(shares, "extra" if depth else "story")
        yield Offer(key, shares.chart_name, shares.chart, "difference", place, in_workbook=False)
        place = _if(shares, "extra" if depth else "appendix")
        yield Offer(f"{shares.key}_table", shares.table_name, shares.table, "difference", place)


def offers(result: Result, comparison: Comparison | None) -> Iterator[Offer]:
    return Chapters(result, comparison).offers()


def lines(result: Result, comparison: Comparison | None) -> list[Line]:
    return list(Chapters(result, comparison).lines())
