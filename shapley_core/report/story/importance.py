"""What matters? The exhibits and summary lines that the shares themselves give."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

from shapley_core.analysis.actions.scores import scale_words
from shapley_core.analysis.level import Level
from shapley_core.analysis.result import Result
from shapley_core.report.story import ranking, wording
from shapley_core.report.story.leaders import Leaders, model_caution
from shapley_core.report.story.offer import Line, Offer, Place
from shapley_core.report.story.shares import MAX_STEPS, Shares


@dataclass(frozen=True, eq=False)
class ImportanceChapter:
    """The same whichever group is the focus, so the segments' decks share one."""

    result: Result

    @cached_property
    def offers(self) -> list[Offer]:
        return list(self._offers())

    @cached_property
    def lines(self) -> list[Line]:
        return list(self._lines())

    @cached_property
    def _drivers(self) -> Leaders:
        return Leaders.of(self.result)

    @cached_property
    def _top(self) -> Leaders:
        return Leaders.of_themes(self.result) if self.result.roles.themes else self._drivers

    def _offers(self) -> Iterator[Offer]:
        """Shares of noise are one line in the summary, and no chart."""
        result = self.result
        themed, many = bool(result.roles.themes), len(result.table) > MAX_STEPS
        extra: Place = "extra"
        appendix: Place = "appendix"
        story: Place = "extra" if Shares.of(result).all_noise else "story"
        items: Place = "extra" if many else story
        for wanted, key, name, make, place in (
            (themed, "themes", "Themes", ranking.themes, story),
            (themed, "theme_items", "Themes and their items", ranking.themes_and_items, items),
            (many, "leaders", "Leading drivers", ranking.leaders, story),
            (True, "ranking", "Ranking", ranking.ranking, extra if many or themed else story),
            (True, "waterfall", "Waterfall to 100%", ranking.waterfall, story),
            (True, "explained", "Waterfall to R²", ranking.explained, extra),
            (True, "table", "Table of shares", ranking.table, appendix),
        ):  # fmt: skip
            if wanted:
                yield Offer(
                    key, name, cache(partial(make, result)), "importance", place, key != "leaders"
                )

    def _lines(self) -> Iterator[Line]:
        result, leaders = self.result, self._drivers
        if result.roles.themes and leaders.real:
            yield Line("themes", "importance", "Themes", self._top.line)
        doubt = leaders.caution if leaders.twins else model_caution(result) * bool(leaders.real)
        yield Line("ranking", "importance", "What matters", wording.sentences(leaders.line, doubt))

    def gist(self, level: Level) -> str:
        """The summary's headline: how we are doing, and what that is most closely linked with."""
        result, leaders = self.result, self._top
        value = level.metric.text(level.value)
        if level.metric.kind == "mean" and level.metric.scale:
            value += f" {scale_words(level.metric.scale)}"
        outcome = wording.named(wording.outcome(result))
        if level.metric.kind == "nps":
            opening = f"NPS is {value}" + (f" for {level.group}" if level.group else "")
        else:
            opening = f"{level.group or outcome} stands at {value}"
        if not leaders.real:
            return f"{opening}, and none of these drivers explains it"
        if result.fit.is_weak:
            return f"{opening}, and these drivers explain little of it"
        if leaders.all_alike:
            return f"{opening}, and no one {leaders.shares.noun} stands out"
        labels = [leaders.shares.labels[i] for i in leaders.tied if i not in leaders.borrowed]
        if not labels:
            return opening

        def verb(count: int) -> str:
            if leaders.resampled is not None and count == len(labels):
                return "matters most" if count == 1 else "matter most"
            return "is a leading driver" if count == 1 else "are leading drivers"

        return wording.fitted(
            wording.naming(labels, lambda names, count: f"{opening}, and {names} {verb(count)}"),
            wording.naming(labels, lambda names, count: f"{names} {verb(count)} for {outcome}"),
            opening,
        )
