"""In which order some answers run, if they have one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from shapley_core.common.questions import Option, Question
from shapley_core.common.words import spelling
from shapley_core.survey.cells import Floats, Rows, Value, written
from shapley_core.survey.language.lexicon import own_words
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.asking.hearing import (
    Changes,
    Hearing,
    confirming,
    differing,
    missing_as,
    named,
    option,
    tally,
)
from shapley_core.survey.scoring.asking.testimony import links, order_of
from shapley_core.survey.scoring.scores import Scoring

if TYPE_CHECKING:
    from shapley_core.survey.column import Column

Key = tuple[str, str]
"""An answer's code, if it has a label, and its spelling."""


def order_questions(hearing: Hearing) -> Iterator[Question]:
    """Items that share most of their answers, and any hand-set order, are heard together."""
    families: list[tuple[set[Key], object, dict[Column, Scoring]]] = []
    for column in hearing.columns:
        proposal = next((r for r in column.scoring.rivals if r.ranks is not None), None)
        if proposal and np.count_nonzero(~proposal.missing) > 1:
            own = {key for key, out in zip(_keys(column), proposal.missing, strict=True) if not out}
            sort = column.kind, proposal.order
            like = (found for keys, its, found in families if its == sort and _alike(keys, own))
            if (family := next(like, None)) is None:
                families.append((own, sort, family := {}))
            family[column] = proposal
    heard = (_Family(hearing, family) for _, _, family in families)
    return (family.question() for family in heard if family.needs_order())


def _keys(column: Column) -> list[Key]:
    cells = column.cells
    codes = [written(value) if cells.labels else "" for value in cells.values.tolist()]
    return [(code, spelling(column.wording(place))) for place, code in enumerate(codes)]


def _alike(ours: set[Key], theirs: set[Key]) -> bool:
    codes = [code for code, _ in ours | theirs if code]
    shared = len(ours & theirs) > t.SHARED_ANSWERS * len(ours | theirs)
    return shared and len(set(codes)) == len(codes)


class _Family:
    """Arrays run parallel to `answers`, which all its items share."""

    def __init__(self, hearing: Hearing, proposals: dict[Column, Scoring]) -> None:
        self.hearing, self.proposals, self.columns = hearing, proposals, list(proposals)
        fullest = sorted(proposals, key=lambda column: -len(column.cells.values))
        self.first, self.proposal = fullest[0], proposals[fullest[0]]
        found: dict[Key, tuple[Column, int]] = {}
        for column in fullest:
            for place, key in enumerate(_keys(column)):
                if not proposals[column].missing[place]:
                    found.setdefault(key, (column, place))
        self.index, self.answers = {key: i for i, key in enumerate(found)}, list(found.values())
        self.known = np.array([np.asarray(proposals[c].ranks)[place] for c, place in self.answers])
        self.items = [hearing.per_row(c, self._places(c), -1) for c in fullest[: t.WITNESSES]]
        self.counts = np.bincount(np.concatenate(self.items) + 1, minlength=len(found) + 1)[1:]
        self.witnesses = hearing.witnesses(self.first, self.columns)
        self.order = order_of(self.items, len(found), hearing.scores(self.witnesses))
        is_listed = self.order.is_clear and not np.isnan(self.known).any()
        strength, own = self.order.strength_of(self.known) if is_listed else (1.0, 1.0)
        self.strength: float = strength
        self.is_contradicted = self.strength < t.CONTRADICTED and own < t.OWN_STRENGTH
        self.sure_way = self.proposal.sure_way and not self.is_contradicted

    def _places(self, column: Column) -> Rows:
        return np.array([self.index.get(key, -1) for key in _keys(column)])

    def needs_order(self) -> bool:
        margin, order = self.proposal.surprise - self.first.scoring.surprise, self.order
        if margin < t.CLOSE:
            return True
        if self.first.scoring.scores is not None:  # by its codes, which the data may contradict
            return self.is_contradicted
        if self._is_ranking():
            return False
        margin -= (0, t.SAME_ANSWERS, t.MANY_SAME_ANSWERS)[min(len(self.columns), 3) - 1]
        alone = t.FEWEST_ALONE <= len(self.known) <= t.MOST_ALONE and self.strength > t.BORNE_OUT
        if order.is_clear and (len(self.columns) > 1 or alone):
            return margin < t.ORDER_FOUND
        return margin < t.CLOSE and self.first.cells.counts.sum() < t.ENOUGH_FOR_ORDER

    def _is_ranking(self) -> bool:
        """Whether hardly anyone gave one answer twice, as in a first, second and third choice."""
        pairs = [(one == other)[(one >= 0) & (other >= 0)] for one, other in pairwise(self.items)]
        same = np.concatenate([np.empty(0), *pairs])
        return len(same) > t.MANY_ANSWERS and same.mean() < t.RARE_ANSWER

    def question(self) -> Question:
        proposal = self.proposal
        offers = sorted(self._offers(self._ranked()), key=lambda offer: offer[0])
        shown = " People's other answers show an order." * (
            self.order.is_clear and not proposal.order
        )
        text = "Do these answers run in an order, from least to most?"
        return Question(
            "order",
            tuple(column.name for column in self.columns),
            "Where do the new answers go?" if proposal.order else text,
            tuple(offer for _, offer in offers),
            (proposal.reason + shown).strip() or "Several items have these answers.",
            tally(self.columns),
        )

    def _ranked(self) -> list[int]:
        """Unless the wording says, higher is what goes with a higher outcome; else it is later in
        the file; else it is what goes with the columns nearby, or what most people chose."""
        sure, is_listed = self.sure_way, not np.isnan(self.known).all()
        places = _placed(
            self.known + (np.nan if self.is_contradicted else 0), self.order.scores, self.counts
        )
        judges = [column for column in self.witnesses if column is self.hearing.outcome]
        theirs = self.hearing.scores(judges or self.witnesses * (not is_listed))
        way = sum(links(np.append(places, np.nan)[item], theirs).sum() for item in self.items)
        skew = np.average(places, weights=self.counts + 1) - places.mean()
        down = not sure and (way or is_listed or skew) < 0
        return list(np.argsort(-places if down else places, kind="stable").tolist())

    def _no_point(self, ranked: list[int]) -> int | None:
        """An answer such as "don't know": far rarer than both its neighbours, or listed at an end
        while the data puts it well inside the scale."""
        counts, found = self.counts, self.order.scores * self.order.is_clear
        for before, answer, after in zip(ranked, ranked[1:], ranked[2:], strict=False):
            if counts[answer] < t.DIP * min(counts[before], counts[after]):
                return answer
        for end, *rest in (ranked, ranked[::-1]) if len(ranked) > t.FEWEST_ALONE else ():
            inward = (found[rest[:2]].mean() - found[end]) * (found[rest[0]] - found[rest[-1]])
            if inward > 0 and counts[end] >= t.MOST_POINTS:
                return end
        return None

    def _is_worded_alike(self, answer: int) -> bool:
        """However rare, "Passably useful" is a point beside "Very useful"."""
        words = [own_words(column.wording(place)) for column, place in self.answers]
        own = words.pop(answer)
        return any(own & other for other in words)

    def _offers(self, ranked: list[int]) -> Iterator[tuple[float, Option]]:
        """Each way to settle it, with its surprise."""
        first, proposal, odd = self.first, self.proposal, self._no_point(ranked)
        if odd is not None and proposal.sure_way and self._is_worded_alike(odd):
            odd = None
        yield proposal.surprise, self._ordering(ranked)
        if not self.sure_way:
            yield np.inf, self._ordering(ranked[::-1])
            if odd is not None and (
                first.cells.labels or (self.order.is_clear and not proposal.reason)
            ):
                yield -np.inf, self._ordering(ranked, odd)
        elif proposal.order and len(new := np.flatnonzero(np.isnan(self.known)).tolist()) == 1:
            rest = [answer for answer in ranked if answer not in new]
            slots = ([*rest[:i], *new, *rest[i:]] for i in range(len(rest) + 1))
            yield from ((np.inf, self._ordering(slot)) for slot in slots if slot != ranked)
        without = {
            column: rival
            for column in self.columns
            for rival in reversed(column.scoring.rivals)
            if rival.ranks is None and (rival.needs_consent or proposal.order)
        }
        if rival := without.get(first):
            dropped = differing(first, rival.missing)
            changes = {c.name: missing_as(c, own.missing) for c, own in without.items()}
            surprise = -np.inf if odd in self._places(first)[dropped].tolist() else rival.surprise
            yield surprise, option(f"Treat {named(first, dropped)} as missing", changes)
        if (left_out := differing(first, proposal.missing) & first.scoring.missing).any():
            label = f"Treat {named(first, left_out)} as missing"
            dips = odd in self._places(first)[left_out].tolist()
            yield -np.inf if dips else first.scoring.surprise, confirming(label, self.columns)
        elif not proposal.order:
            label = "Keep as categories" if first.kind == "category" else "Keep the file's order"
            has_grounds = self.order.is_clear or proposal.reason or first.cells.labels
            yield np.inf if has_grounds else -np.inf, confirming(label, self.columns)

    def _ordering(self, ranked: list[int], odd: int | None = None) -> Option:
        """Also for the battery's items that are already scored, as they have only these answers."""
        answers = [self.answers[i] for i in ranked if i != odd]
        values = [c.cells.values[at] if c.cells.labels else c.wording(at) for c, at in answers]
        order = _into(self.proposal.order, [v if isinstance(v, str) else float(v) for v in values])
        changes: Changes = {
            mate.name: {"order": order}
            for mate in self.hearing.mates(self.first)
            if mate.scoring.from_words and not mate.scoring.settled
            if {-1, odd}.isdisjoint(self._places(mate)[~mate.scoring.missing].tolist())
        }
        for column, own in self.proposals.items():
            missing = own.missing | (self._places(column) == odd)
            more = missing & ~column.scoring.missing
            changes[column.name] = {"order": order} | (
                missing_as(column, more | column.scoring.missing) if more.any() else {}
            )
        label = " < ".join(column.wording(place) for column, place in answers)
        if odd is not None:
            column, place = self.answers[odd]
            label += f"; “{column.wording(place)}” missing"
        return option(label, changes)


def _placed(known: Floats, found: Floats, counts: Rows) -> Floats:
    """The known places, with each other answer after as many of them as the data puts below it."""
    given = ~np.isnan(known)
    if len(set(known[given])) < 2:
        return np.argsort(np.argsort(found)).astype(float)
    found = found * np.sign(np.cov(known[given], found[given], aweights=counts[given] + 1)[0, 1])
    places = np.where(given, np.searchsorted(np.sort(known[given]), known), np.nan)
    between = np.searchsorted(np.sort(found[given]), found) - 0.5 + np.arctan(found) / np.pi
    return np.where(given, places, between)


def _into(order: Sequence[Value], listed: list[Value]) -> list[Value]:
    """The answers as listed, with those of an earlier order that nobody chose in their places."""
    merged, have = list(listed), [spelling(written(value)) for value in listed]
    at = 0
    for value in order:
        if (key := spelling(written(value))) not in have:
            merged.insert(at, value)
            have.insert(at, key)
        at = have.index(key) + 1
    return merged
