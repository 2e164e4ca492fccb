"""The one place that decides, from the evidence, what a column holds and how it scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapley_core.common.words import bare, spelling
from shapley_core.survey.cells import Mask, written
from shapley_core.survey.column import Column
from shapley_core.survey.language.bands import open_side
from shapley_core.survey.scoring.labelled import (
    beyond_ends,
    is_stray,
    runs_downwards,
    score_codes,
    score_words,
    turned_round,
    worded_ends,
)
from shapley_core.survey.scoring.parsed_answers import Evidence
from shapley_core.survey.scoring.ratings import USUAL_TOPS, bare_codes, is_rating, scale_ends
from shapley_core.survey.scoring.scales import MAX_WORDINGS, Scale, recognise
from shapley_core.survey.scoring.scores import Scoring
from shapley_core.survey.scoring.set_aside import is_identifier, is_serial_date, set_aside
from shapley_core.survey.scoring.shared_scale import battery_codes, slider_ends

_SEEN_BUT_EMPTY = -99
"""What some survey tools write, in place of 0, for a box that was seen and not ticked."""


def scored(evidence: Evidence, nearby: Sequence[Evidence] = ()) -> Column:
    """The scored column. `nearby` are its battery's other items, or else its neighbours."""

    def rescore(missing: Mask) -> Scoring:
        if _only_hides_points(scoring, missing, evidence.cells.is_text):
            return scoring.hiding(missing)
        missing = missing | np.isinf(evidence.numbers)
        return _Decision(evidence, nearby, missing, may_drop=False).scoring()

    scoring = _Decision(evidence, nearby, evidence.no_answer, may_drop=True).scoring()
    return Column(evidence.heading, evidence.cells, scoring, rescore)


def _only_hides_points(scoring: Scoring, missing: Mask, is_text: bool) -> bool:
    """Whether the user's missing answers leave the scale itself as it was found."""
    if scoring.scores is None or scoring.scale is None or (scoring.missing & ~missing).any():
        return False
    at_ends = np.isin(scoring.scores[missing], scoring.scale).any()
    return (is_text and scoring.from_words) or not at_ends


@dataclass
class _Decision:
    """Scores one column. With `may_drop`, values beyond `missing` may be found to be missing."""

    evidence: Evidence
    nearby: Sequence[Evidence]
    missing: Mask
    may_drop: bool

    def __post_init__(self) -> None:
        self.heading, self.cells = self.evidence.heading, self.evidence.cells
        self.numbers, self.counts = self.evidence.numbers, self.cells.counts
        self.glossary = self.evidence.glossary
        self.words = {p: text for p, text in self.evidence.words.items() if not self.missing[p]}
        self.chosen = ~self.missing & (self.counts > 0)

    def scoring(self) -> Scoring:
        if not self.chosen.any():
            return Scoring("empty", self.missing)
        if self.cells.values.dtype.kind == "M":
            return Scoring("date", self.missing)
        if ticks := self._tick_box():
            return ticks
        scoring = self._text() if self.cells.is_text else self._coded()
        remark = self.evidence.remark
        if remark and scoring.scores is not None:
            return scoring.with_(remarks=(remark, *scoring.remarks))
        return scoring

    def _tick_box(self) -> Scoring | None:
        """One answer, given or not: the option's label or a code, and otherwise a blank."""
        if len(self.missing) - np.count_nonzero(self.missing) > 5 or len(self.words) > 4:
            return None
        unticked = ~self.missing & ((self.numbers == 0) | (self.numbers == _SEEN_BUT_EMPTY))
        ticked = np.flatnonzero(~self.missing & ~unticked)
        spellings = {spelling(written(value)) for value in self.cells.values[ticked]}
        if len(spellings) != 1 or any(unticked[place] for place in self.words):
            return None
        wording = self.words.get(int(ticked[0]))
        blanks = self.counts.sum() < len(self.cells)
        if wording is None:
            code = self.numbers[ticked[0]]
            alike = {other.ratings[0] for other in self.nearby if len(other.ratings) == 1}
            is_option = code == 1 or self.heading.battery or alike & {code - 1, code + 1}
            if 0 in self.numbers or not (is_option and alike):
                return None
        else:
            found = recognise([wording])
            is_item = bare(self.heading.label).endswith(bare(wording))
            is_point = found and (found.scale.topic or found.scale.degrees != {30})
            is_open = set_aside(self.heading, self.cells, self.chosen) in ("text", "date")
            if not is_item and (is_point or is_open):
                return None
            blanks |= is_item and self.heading.battery is not None
        if not (blanks or unticked.any()):
            return None
        scores = np.where(self.missing, np.nan, ~unticked)
        if unticked.any() and np.array_equal(scores, self.numbers):
            return Scoring("binary", self.missing, scores, (0.0, 1.0))
        empty = written(self.cells.values[unticked][0]) if unticked.any() else "a blank"
        return Scoring(
            "binary",
            self.missing,
            scores,
            (0.0, 1.0),
            blank=np.nan if unticked.any() else 0.0,
            remarks=(f"read as a tick-box: 1 if ticked, 0 for {empty}",),
        )

    def _text(self) -> Scoring:
        numeric = ~np.isnan(self.numbers)
        unnumbered = self.chosen & ~numeric
        if not unnumbered.any():
            return self._numbered()
        if self.cells.ordered:
            self.numbers = np.cumsum(~self.missing, dtype=np.float64)
            self.words = {p: self.cells.values[p] for p in np.flatnonzero(~self.missing).tolist()}
            return self._labelled(shown=False)
        plain = self.chosen & numeric
        plain[list(self.words)] = False
        if spots := self._worded_ends(unnumbered, plain.sum() >= 2):
            self.numbers = self.numbers.copy()
            self.numbers[unnumbered] = [spots[text] for text in self.cells.values[unnumbered]]
            scoring = self._numbered().with_(from_words=True)
            ends = (*(scoring.scale or ()), *spots.values())
            return scoring.with_(scale=(min(ends), max(ends))) if scoring.scale else scoring
        if self.may_drop and self._only_strays(unnumbered):
            self.missing = self.missing | ~numeric
            self.chosen &= numeric
            self.words = {p: text for p, text in self.words.items() if numeric[p]}
            return self._numbered()
        return self._worded(plain)

    def _worded(self, plain: Mask) -> Scoring:
        if self.may_drop and plain.any():
            codes = plain & ((self.numbers < 0) | (self.numbers >= 66))
            if plain.sum() <= 3 and np.array_equal(codes, plain):
                self.missing = self.missing | codes
        scoring = None
        if (places := np.flatnonzero(~self.missing)).size <= MAX_WORDINGS:
            labels, values = self.cells.labels, self.cells.values
            words = {p: labels.get(values[p], values[p]) for p in places.tolist()}
            if found := self.glossary.recognise(frozenset(words.values())):
                scoring = score_words(
                    words, found, self.counts, self.missing, self._widen, self.may_drop
                )
        return scoring or self._unordered()

    def _unordered(self) -> Scoring:
        return Scoring(set_aside(self.heading, self.cells, self.chosen) or "category", self.missing)

    def _widen(self, scale: Scale) -> Scale:
        """Outside a battery, a neighbour with the very same points shows that none is unchosen.

        Only a point that hardly anyone chose next door may then have been on offer here too.
        """
        others = [other for other in self.nearby if other.scale]
        if not self.heading.battery and any(other.scale == scale for other in others):
            others = [other for other in others if other.common_degrees == scale.degrees]
        return self.glossary.widened(scale, frozenset(other.scale for other in others))

    def _worded_ends(self, unnumbered: Mask, enough_numbers: bool) -> dict[str, float]:
        """The numbers of worded points among numbers, from a neighbour's scale or else its own."""
        points, texts = self.numbers[self.chosen & ~unnumbered], self.cells.values[unnumbered]
        for other in self.nearby if len(points) and len(texts) <= 3 else ():
            if set(texts) <= other.ends.keys() and set(points) <= set(other.ratings):
                return other.ends
        return worded_ends(points, texts.tolist(), self.heading.label) if enough_numbers else {}

    def _only_strays(self, unnumbered: Mask) -> bool:
        """Whether the text among numbers is no answer, and not a point whose place is unknown."""
        strays, total = int(self.counts[unnumbered].sum()), int(self.counts[self.chosen].sum())
        points = self.numbers[self.chosen & ~unnumbered]
        if strays >= total / 2 or (
            len(points) <= len(self.words) - unnumbered.sum() and strays > 1
        ):
            return False
        whole = points.min() <= 1 and points.max() in USUAL_TOPS
        rare = all(is_stray(count, total) for count in self.counts[unnumbered])
        return bool(rare or ((whole or not is_rating(points)) and unnumbered.sum() <= 3))

    def _numbered(self) -> Scoring:
        """Text in which every answer holds a number."""
        if not self.words:
            return self._plain()
        remarks = self._place_open_ends()
        values, numbers = self.cells.values, self.numbers
        # "4 good" among many a plain "4" is one person's remark, and not that point's label.
        plain = np.ones(len(values), bool)
        plain[list(self.words)] = False
        self.words = {
            place: text
            for place, text in self.words.items()
            if self.counts[place] >= self.counts[plain & (numbers == numbers[place])].sum()
        }
        worded = [place for place in self.words if self.chosen[place]]
        units = {bare(self.words[place])[:3] for place in worded}
        if len(worded) > self.chosen.sum() / 2 and len(units) == 1 and not self.cells.labels:
            if not all(values[place][0].isdigit() for place in worded):
                return self._unordered()  # "Wave 1" and "Wave 2", as opposed to "4 stars"
            self.words = {}
        elif len(worded) < self.chosen.sum() / 2 and len(values) > MAX_WORDINGS:
            self.words = {}
        scoring = self._coded()
        if scoring.kind == "category":
            return self._unordered()
        return scoring.with_(remarks=(*remarks, *scoring.remarks))

    def _place_open_ends(self) -> list[str]:
        """Beside a plain 10, "More than 10" is the next point. Returns a remark on each."""
        values, numbers, remarks = self.cells.values, self.numbers, []
        for place in list(self.words):
            twins = np.flatnonzero(numbers == numbers[place]).tolist()
            if set(twins) - self.words.keys() and (side := open_side(values[place])):
                self.numbers = self.numbers.copy()
                self.numbers[place] += side
                del self.words[place]
                remarks.append(f"“{values[place]}” scored as {written(self.numbers[place])}")
        return remarks

    def _coded(self) -> Scoring:
        """Codes go by their labels, unless the labels are only those of a scale's ends."""
        if len(self.words) < 2:
            return self._plain()
        codes, unlabelled = self.numbers[list(self.words)], self.chosen.copy()
        unlabelled[list(self.words)] = False
        between = unlabelled & (self.numbers > codes.min()) & (self.numbers < codes.max())
        mostly = self.counts[unlabelled].sum() < self.counts[self.chosen].sum() / 2
        if between.sum() >= max(1, len(codes) - 2) or not mostly:
            return self._plain()
        if self.may_drop:
            self.missing = self.missing | (self._off_scale() & unlabelled)
        return self._labelled(shown=self.cells.is_text and not self.cells.labels)

    def _off_scale(self) -> Mask:
        if self.numbers is self.evidence.numbers and self.missing is self.evidence.no_answer:
            return battery_codes(self.evidence, self.nearby if self.heading.battery else ())
        return bare_codes(self.numbers, self.counts, ~self.missing & ~np.isnan(self.numbers))

    def _labelled(self, shown: bool) -> Scoring:
        return score_codes(
            self.numbers,
            self.words,
            self.glossary.recognise(frozenset(self.words.values())),
            self.missing | np.isnan(self.numbers),
            self._widen,
            ordered=self.cells.ordered,
            shown=shown,
            may_drop=self.may_drop,
        )

    def _plain(self) -> Scoring:
        """Numbers, of which at most a few, such as the ends of a scale, have labels."""
        numbers, missing = self.numbers, self.missing
        if is_identifier(self.heading, numbers, self.counts, self.chosen):
            too_long = self.cells.is_text and np.nanmax(np.abs(numbers)) >= 2**53
            return Scoring("id", missing, None if too_long else np.where(missing, np.nan, numbers))
        if is_serial_date(self.heading, numbers, self.chosen):
            return Scoring("date", missing, np.where(missing, np.nan, numbers))
        if self.may_drop:
            missing = missing | self._off_scale()
            if len(self.words) >= 2:
                sides = {place: self.glossary.leaning(text) for place, text in self.words.items()}
                missing |= beyond_ends(numbers, sides)
        scores = np.where(missing, np.nan, numbers) if missing.any() else numbers
        words = {place: text for place, text in self.words.items() if not missing[place]}
        listed = self.chosen & ~missing
        if not listed.any():
            return Scoring("empty", missing)
        listed[list(words)] = True
        points = numbers[listed]
        if not is_rating(points):
            scoring = Scoring("number", missing, scores)
            if len(words) < 2 or {points.min(), points.max()} - set(numbers[list(words)]):
                return scoring.with_(scale=slider_ends(self.evidence, self.nearby))
            scoring = scoring.with_(scale=(float(points.min()), float(points.max())))
        elif (given := set(points.tolist())) <= {0, 1}:
            scoring = Scoring("binary", missing, scores, (0.0, 1.0))
        else:
            scoring = Scoring("scale", missing, scores, self._ends(given, words))
        if words and runs_downwards(numbers, words, np.array(scoring.scale)):
            return turned_round(scoring, words)
        return scoring

    def _ends(self, points: set[float], words: dict[int, str]) -> tuple[float, float]:
        if {min(points), max(points)} <= {self.numbers[place] for place in words}:
            return min(points), max(points)
        return scale_ends(
            points,
            int(self.counts[self.chosen].sum()),
            self.heading.label,
            (other.rated for other in self.nearby),
            self.heading.battery is not None,
        )
