"""One deck from the analyses of a study: which slides, in what order, and in whose words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, get_args

from shapley_core.analysis.spec import Deck, Headline
from shapley_core.common.words import distinct_names
from shapley_core.report.exhibit import Cover, Divider, Exhibit, Statements
from shapley_core.report.story import method, wording
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.offer import Chapter, Offer
from shapley_core.report.story.own_words import Claim

_CHAPTERS: tuple[Chapter, ...] = get_args(Chapter)
_LINE = "summary:"


class Item(NamedTuple):
    """A slide, or a line of the summary. The deck's own slides belong to the first analysis."""

    analysis: int
    key: str


TITLE, SUMMARY, APPENDIX = Item(0, "title"), Item(0, "summary"), Item(0, "appendix")
_OWN_NAMES = {TITLE: "Title", SUMMARY: "Summary", APPENDIX: "Appendix"}


@dataclass(frozen=True, eq=False)
class Storyboard:
    stories: Sequence[Story]
    decks: Sequence[Deck]
    """The user's choices for each story's slides."""

    @classmethod
    def of(cls, stories: Sequence[Story]) -> "Storyboard":
        return cls(stories, [story.result.spec.deck for story in stories])

    def deck(self, item: Item) -> Deck:
        return self.decks[item.analysis]

    @cached_property
    def analysis_names(self) -> list[str]:
        return distinct_names(wording.analysis_name(story.result) for story in self.stories)

    def name(self, item: Item) -> str:
        if item in _OWN_NAMES:
            return _OWN_NAMES[item]
        name = self._offer(item).name
        return f"{self.analysis_names[item.analysis]}: {name}" if len(self.stories) > 1 else name

    def _offer(self, item: Item) -> Offer:
        return self.stories[item.analysis].offers[item.key]

    @cached_property
    def _usual_order(self) -> tuple[list[Item], list[Item]]:
        """Everything on offer, as the story and the appendix: each analysis in turn, by chapter."""
        story, appendix = list[Item](), list[Item]()
        for place, one in enumerate(self.stories):
            for offer in sorted(one.offers.values(), key=lambda o: _CHAPTERS.index(o.chapter)):
                is_detail = offer.chapter == "method" or offer.usual_place == "appendix"
                (appendix if is_detail else story).append(Item(place, offer.key))
        return story, appendix

    @property
    def offered(self) -> list[Item]:
        story, appendix = self._usual_order
        return [TITLE, SUMMARY, *story, APPENDIX, *appendix]

    @cached_property
    def slides(self) -> list[Item]:
        """Those in the deck, in its order."""
        story, appendix = (list(self._chosen(items)) for items in self._usual_order)
        usual = [TITLE, SUMMARY, *story, *([APPENDIX] * (len(appendix) > 1)), *appendix]
        return self._arranged([item for item in usual if not self._is_removed(item)])

    def _is_removed(self, item: Item) -> bool:
        return self.deck(item).exhibits.get(item.key) is False

    def _chosen(self, items: list[Item]) -> Iterator[Item]:
        """A copy of an analysis, compared by something else, does not repeat the ranking."""
        seen: set[Exhibit] = set()
        for item in items:
            if not self._offer(item).is_in(self.deck(item)):
                continue
            if len(self.stories) > 1:
                if self._automatic(item) in seen and item.key not in self.deck(item).exhibits:
                    continue
                seen.add(self._automatic(item))
            yield item

    def _arranged(self, items: list[Item]) -> list[Item]:
        """As the user put them. One that they never placed follows its usual neighbour."""
        position, keys = -1, {}
        for usual, item in enumerate(items):
            own = self.deck(item).positions.get(item.key)
            position = position if own is None else own
            keys[item] = (position, own is None, usual)
        return sorted(items, key=keys.__getitem__)

    @cached_property
    def _lines(self) -> dict[Item, tuple[str, Claim]]:
        found: dict[Item, tuple[str, Claim]] = {}
        for place, story in enumerate(self.stories):
            said = {claim.text for _, claim in found.values()}
            whose = f"{self.analysis_names[place]}: " * (len(self.stories) > 1)
            for line in sorted(story.summary_lines, key=lambda one: _CHAPTERS.index(one.chapter)):
                if line.text not in said:
                    claim = Claim.of_line(line.text, story.result.fit.shares.tolist())
                    found[Item(place, _LINE + line.key)] = (whose + line.lead, claim)
        return found

    @property
    def offered_lines(self) -> list[Item]:
        return list(self._lines)

    @property
    def lines(self) -> list[Item]:
        """Those on the summary slide, in its order."""
        return self._arranged([item for item in self._lines if not self._is_removed(item)])

    def lead(self, line: Item) -> str:
        return self._lines[line][0]

    def claim(self, item: Item) -> Claim:
        if item == SUMMARY:
            return Claim.of_line(self._summary_headline, self.stories[0].result.fit.shares.tolist())
        return self._lines[item][1] if item in self._lines else Claim.of(self._automatic(item))

    def own(self, item: Item) -> Headline | None:
        deck = self.deck(item)
        if item == TITLE and deck.title:
            return Headline(text=deck.title)
        return deck.headlines.get(item.key)

    def text(self, item: Item) -> str:
        """A slide's headline or a line, in the user's words unless the finding has changed."""
        return self.claim(item).told(self.own(item))

    def is_outdated(self, item: Item) -> bool:
        return (own := self.own(item)) is not None and self.claim(item).outdates(own)

    def exhibit(self, item: Item) -> Exhibit:
        automatic = self._automatic(item)
        return replace(automatic, headline=self.text(item)) if self.own(item) else automatic

    def exhibits(self) -> list[Exhibit]:
        return [self.exhibit(item) for item in self.slides]

    def sheets(self) -> list[Exhibit]:
        """Every table, whether or not it is in the deck, unless it is slow to make."""
        sheets = [self.exhibit(SUMMARY)]
        for place, story in enumerate(self.stories):
            items = [item for item in self.offered if item.analysis == place]
            own = [
                self.exhibit(item)
                for item in items
                if item not in _OWN_NAMES and self._has_sheet(item)
            ]
            own += [method.recodes(story.result), method.settings(story.result)]
            number = f"{place + 1} " * (len(self.stories) > 1)
            sheets += [replace(sheet, name=number + sheet.name) for sheet in own]
        return sheets

    def _has_sheet(self, item: Item) -> bool:
        return self._offer(item).in_workbook or (item.key == "robustness" and item in self.slides)

    def _automatic(self, item: Item) -> Exhibit:
        if item == TITLE:
            return self._cover()
        if item == SUMMARY:
            return self._summary()
        if item == APPENDIX:
            subtitle = "The figures in full, and how they were made"
            return Divider(key="appendix", name="Appendix", headline="Appendix", subtitle=subtitle)
        return self.stories[item.analysis].exhibit(item.key)

    def _cover(self) -> Cover:
        first = self.stories[0].result
        return Cover(
            key="title",
            name="Title",
            headline="Key driver analysis",
            how_to_read="Which drivers are most closely linked with the outcome, and where to act.",
            subtitle=" · ".join(
                self.analysis_names if self.stories[1:] else wording.subject(first)
            ),
        )

    @cached_property
    def _summary_headline(self) -> str:
        return self.stories[0].importance.gist(self.stories[0].result.level)

    def _summary(self) -> Statements:
        return Statements(
            key="summary",
            name="Summary",
            headline=self._summary_headline,
            footnote=""
            if self.stories[1:]
            else wording.base_note(self.stories[0].result, of="Base for importance"),
            how_to_read="The slides that follow give the evidence for each line.",
            items=tuple((self.lead(line), self.text(line)) for line in self.lines),
        )
