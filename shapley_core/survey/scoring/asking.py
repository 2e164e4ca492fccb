"""The questions that remain once the data has had its say, one for all the items that share it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shapley_core.common.questions import Option, Question
from shapley_core.common.words import quoted, spelling
from shapley_core.survey.cells import Floats, Mask, Rows, Value, written
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.scores import Scoring
from shapley_core.survey.scoring.testimony import Order, links, off_the_scale, order_of

if TYPE_CHECKING:
    from shapley_core.survey.column import Column

Changes = dict[str, dict[str, Any]]
"""The fields of a Recode, by column."""


def option(label: str, changes: Changes) -> Option:
    return Option(label, {"recodes": changes})


class Hearing:
    """Some columns of one survey, each a witness to the scoring of the others."""

    def __init__(self, columns: Sequence["Column"], outcome: "Column | None" = None) -> None:
        self.columns, self.outcome = columns, outcome
        n = len(columns[0].cells)
        self.rows = np.linspace(0, n - 1, min(n, t.TESTIMONY_ROWS)).astype(np.intp)
        self.place = {column: i for i, column in enumerate(columns)}
        self._scores: dict[Column, Floats] = {}

    def questions(self) -> Iterator[Question]:
        families: list[list[Column]] = []
        disputes: dict[tuple[Any, ...], dict[Column, Scoring]] = {}
        for column in self.columns:
            if _proposal(column):
                like = (one for one in families if _same_answers(one[0], column))
                if (family := next(like, None)) is None:
                    families.append(family := [])
                family.append(column)
            for rival in (rival for rival in column.scoring.rivals if rival.scores is not None):
                if (
                    disputed := _disputed(column, rival)
                ).any() and column.scoring.scores is not None:
                    drops = bool(rival.missing[disputed].all())
                    scale = (rival if drops else column.scoring).scale
                    key = tuple(_labels(column, disputed)), drops, scale
                    disputes.setdefault(key, {})[column] = rival
        asked: set[str] = set()
        found = (*map(self._on_order, families), *map(self._on_missing, disputes.values()))
        for question in filter(None, found):
            if asked.isdisjoint(question.columns):
                asked.update(question.columns)
                yield question

    def per_row(self, column: "Column", per_value: Any, blank: Any) -> Any:
        if column.cells.codes is None:
            return per_value[self.rows]
        return np.append(per_value, blank)[column.cells.codes[self.rows]]

    def scores(self, column: "Column") -> Floats:
        if column not in self._scores:
            self._scores[column] = self.per_row(column, column.value_scores(), column.scoring.blank)
        return self._scores[column]

    def witnesses(self, column: "Column", apart: Sequence["Column"] = ()) -> list["Column"]:
        """The outcome, and the nearest columns that have scores."""
        at = self.place[column]
        around = self.columns[max(at - t.WITNESSES, 0) : at + t.WITNESSES + 1]
        near = dict.fromkeys([self.outcome, *sorted(around, key=lambda c: abs(self.place[c] - at))])
        scored = (c for c in near if c and c.kind in ("scale", "binary", "number"))
        return [c for c in scored if c is not column and c not in apart][: t.WITNESSES]

    def table(self, rows: Sequence[Floats]) -> Floats:
        return np.array(rows).reshape(len(rows), len(self.rows))

    def _on_missing(self, rivals: dict["Column", Scoring]) -> Question | None:
        """Whether some answers are points of the scale or no answer."""
        rows = {c: self.per_row(c, _disputed(c, rival), False) for c, rival in rivals.items()}
        first, rival = next(iter(rivals.items()))
        disputed = _disputed(first, rival)
        drops = bool(rival.missing[disputed].all())
        support = {}
        for column, own in rivals.items():
            keeping = self.per_row(column, (column.scoring if drops else own).scores, np.nan)
            others = [
                np.where(rows[c], np.nan, self.scores(c)) if c in rows else self.scores(c)
                for c in self.witnesses(column)
            ]
            is_rated = column.kind != "number"
            off = off_the_scale(keeping, rows[column], self.table(others)) if is_rated else 0.0
            support[column] = off if drops else -off
        margins = {c: own.surprise - c.scoring.surprise for c, own in rivals.items()}
        members = [c for c in rivals if support[c] > -t.CLOSE or not drops]
        margin, total = min(map(margins.get, members), default=np.inf), sum(support.values())
        if total <= max(margin, t.CLEAR) and max(margin, margin - total) >= t.CLOSE:
            members = [c for c in members if support[c] > max(margins[c], t.CLEAR)]
            total = sum(support[c] for c in members)
        is_labelled = any(map(str.isalpha, "".join(_labels(first, disputed))))
        if is_labelled and not drops and margin < t.CLEAR:
            members = list(rivals)  # The data alone never takes away a labelled answer.
        elif not any(_matters(c, _disputed(c, rivals[c])) for c in members):
            return None
        named = quoted(_labels(first, disputed))
        keep = {c.name: {"confirmed": True} for c in members}
        change = {c.name: _missing_as(c, rivals[c].missing) for c in members}
        if drops:  # also for the battery's items that have no such answer in this wave
            mates = (c for c in self.columns if c.battery and c.battery == first.battery)
            values = first.cells.values[disputed].tolist()
            change = {
                c.name: {"also_missing": values} for c in mates if c.scale == rival.scale
            } | change
        labels = f"Treat {named} as missing", f"Keep {named} as an answer"
        options = option(labels[drops], keep), option(labels[not drops], change)
        off = total if drops else -total
        reason = (rival if drops else first.scoring).reason
        if abs(off) > t.CLOSE:
            like = "like everyone else" if off > 0 else "like people at the end of a scale"
            reason += f" Those who chose {named} answer the other questions {like}."
        return Question(
            "missing",
            tuple(c.name for c in members),
            f"Is {named} an answer on the scale, or a code such as don't know or not applicable?",
            options[::-1] if total > margin else options,
            reason.strip(),
            tally(members),
        )

    def _on_order(self, family: list["Column"]) -> Question | None:
        """In which order the answers run, if they have one."""
        proposals = {c: found for c in family if (found := _proposal(c))}
        names: dict[str, Value] = {}
        shown: dict[str, str] = {}
        ranks: dict[str, float] = {}
        for column, proposal in sorted(proposals.items(), key=lambda one: -len(one[0].answers())):
            for key, place in _keys(column, ~proposal.missing).items():
                label = column.wording(place)
                names.setdefault(key, column.cells.values[place] if column.cells.labels else label)
                shown.setdefault(key, label)
                ranks.setdefault(key, np.asarray(proposal.ranks)[place])
        first, proposal = max(proposals.items(), key=lambda one: len(one[0].answers()))
        keys, known = list(names), np.array(list(ranks.values()))
        items = [self._answers(c, keys) for c in family[: t.WITNESSES]]
        others = [self.scores(c) for c in self.witnesses(first, family)]
        order = order_of(items, len(keys), self.table(others))
        if not self._needs_order(family, first, proposal, order, known):
            return None
        counts = np.bincount(np.concatenate(items) + 1, minlength=len(keys) + 1)[1:]
        is_doubted = first.scoring.scores is not None and not proposal.sure_way
        places = _placed(known + np.where(is_doubted, np.nan, 0), order.scores, counts)
        if not proposal.sure_way and self._runs_down(places, known, items, counts, others):
            places = -places
        ranked = [keys[i] for i in np.argsort(places, kind="stable")]

        def ordered(listed: list[str], left_out: Sequence[str] = ()) -> Option:
            values = _into(proposal.order, [names[key] for key in listed if key not in left_out])
            changes = {}
            for column, own in proposals.items():
                out = own.missing | np.isin(
                    [_key(column, p) for p in range(len(own.missing))], left_out
                )
                changes[column.name] = {"order": values} | _left_out(column, out)
            label = " < ".join(shown[key] for key in listed if key not in left_out)
            return option(label + "".join(f"; “{shown[key]}” missing" for key in left_out), changes)

        offers = [(proposal.surprise, ordered(ranked))]
        odd = _no_point(
            ranked,
            dict(zip(keys, counts, strict=True)),
            dict(zip(keys, order.scores * order.is_clear, strict=True)),
        )
        if odd and not (proposal.sure_way or (proposal.reason and not first.cells.labels)):
            offers.append((-np.inf, ordered(ranked, [odd])))
        if not proposal.sure_way:
            offers.append((np.inf, ordered(ranked[::-1])))
        elif len(unplaced := [key for key in keys if np.isnan(ranks[key])]) == 1 and proposal.order:
            rest = [key for key in ranked if key not in unplaced]
            slots = ([*rest[:i], *unplaced, *rest[i:]] for i in range(len(rest) + 1))
            offers += [(np.inf, ordered(slot)) for slot in slots if slot != ranked]
        offers += _other_readings(family, first, proposal, odd)
        return Question(
            "order",
            tuple(c.name for c in family),
            "Where do the new answers go?"
            if proposal.order
            else "Do these answers run in an order, from least to most?",
            tuple(offer for _, offer in sorted(offers, key=lambda one: one[0])),
            f"{proposal.reason} {'People’s other answers show an order.' * order.is_clear}".strip(),
            tally(family),
        )

    def _answers(self, column: "Column", keys: list[str]) -> Rows:
        own = (_key(column, place) for place in range(len(column.cells.values)))
        places = np.array([keys.index(key) if key in keys else -1 for key in own])
        return np.asarray(self.per_row(column, places, -1))

    def _needs_order(
        self,
        family: list["Column"],
        first: "Column",
        proposal: Scoring,
        order: Order,
        known: Floats,
    ) -> bool:
        margin = proposal.surprise - first.scoring.surprise
        if margin < t.CLOSE:
            return True
        if first.scoring.scores is not None:  # scored by its codes, which the data may contradict
            strength, own = order.strength_of(known) if order.is_clear else (1, 1)
            return strength < t.CONTRADICTED and own < t.OWN_STRENGTH
        margin -= (0, t.SAME_ANSWERS, t.MANY_SAME_ANSWERS)[min(len(family), 3) - 1]
        borne_out = len(family) > 1 or (
            len(known) >= t.FEWEST_ALONE
            and order.is_clear
            and (np.isnan(known).any() or order.strength_of(known)[0] > t.BORNE_OUT)
        )
        if order.is_clear and borne_out:
            return margin < t.ORDER_FOUND
        return margin < t.CLOSE and first.cells.counts.sum() < t.ENOUGH_FOR_ORDER

    def _runs_down(
        self, places: Floats, known: Floats, items: list[Rows], counts: Rows, others: list[Floats]
    ) -> bool:
        """Higher is what goes with a higher outcome; else the file's order; else what most chose."""
        scores = (np.append(places, np.nan)[item] for item in items)
        judges = [self._scores[self.outcome]] if self.outcome in self._scores else []
        with_outcome = self.table(judges or (others if np.isnan(known).all() else []))
        way = sum(links(own, with_outcome).sum() for own in scores)
        skew = np.average(places, weights=counts + 1) - places.mean()
        return bool((way or not np.isnan(known).all() or skew) < 0)


def _proposal(column: "Column") -> Scoring | None:
    return next((rival for rival in column.scoring.rivals if rival.ranks is not None), None)


def _key(column: "Column", place: int) -> str:
    return (
        written(column.cells.values[place])
        if column.cells.labels
        else spelling(column.wording(place))
    )


def _keys(column: "Column", among: Mask) -> dict[str, int]:
    return {_key(column, place): place for place in np.flatnonzero(among).tolist()}


def _labels(column: "Column", among: Mask) -> list[str]:
    return sorted({column.wording(place) for place in np.flatnonzero(among).tolist()})


def _same_answers(first: "Column", other: "Column") -> bool:
    """Whether most answers are shared, and no code or hand-set order means two things."""
    ours, theirs = (
        {(key, spelling(c.wording(place))) for key, place in _keys(c, ~c.scoring.missing).items()}
        for c in (first, other)
    )
    alike = len(ours & theirs) > t.SHARED_ANSWERS * len(ours | theirs) and len(
        dict(ours | theirs)
    ) == len(ours | theirs)
    kinds = {(c.kind, found.order) for c in (first, other) if (found := _proposal(c))}
    return alike and len(kinds) == 1


def _disputed(column: "Column", rival: Scoring) -> Mask:
    return np.asarray((rival.missing != column.scoring.missing) & (column.cells.counts > 0))


def _matters(column: "Column", disputed: Mask) -> bool:
    counts = column.cells.counts
    return bool(counts[disputed].sum() >= max(t.MATTERS, t.MATTERS_SHARE * counts.sum()))


def _missing_as(column: "Column", missing: Mask) -> dict[str, Any]:
    """Adding to the missing answers leaves room for a code that first turns up in a later wave."""
    given = column.cells.counts > 0
    field = "missing" if (column.scoring.missing & ~missing & given).any() else "also_missing"
    return {field: list(dict.fromkeys(column.cells.values[missing & given].tolist()))}


def _left_out(column: "Column", missing: Mask) -> dict[str, Any]:
    return _missing_as(column, missing) if (missing & ~column.scoring.missing).any() else {}


def _no_point(ranked: list[str], counts: dict[str, int], found: dict[str, float]) -> str | None:
    """An answer such as "don't know": far rarer than both its neighbours, or listed last while the
    data puts it well inside the scale."""
    for before, key, after in zip(ranked, ranked[1:], ranked[2:], strict=False):
        if counts[key] < t.DIP * min(counts[before], counts[after]):
            return key
    for end, *rest in (ranked, ranked[::-1]):
        way = np.sign(found[rest[0]] - found[rest[-1]])
        if (
            len(rest) >= t.FEWEST_ALONE
            and way * (2 * found[end] - found[rest[0]] - found[rest[1]]) < 0
        ):
            return end if counts[end] >= t.MOST_POINTS else None
    return None


def _other_readings(
    family: list["Column"], first: "Column", proposal: Scoring, odd: str | None
) -> Iterator[tuple[float, Option]]:
    """The scoring as it stands, and the known answers as a scale without the others."""
    without = {
        c: r
        for c in family
        for r in c.scoring.rivals
        if r.ranks is None and (r.missing & ~c.scoring.missing).any()
    }
    if first in without:
        named = quoted(sorted({a for c, r in without.items() for a in _labels(c, _disputed(c, r))}))
        changes = {c.name: _missing_as(c, rival.missing) for c, rival in without.items()}
        dips = odd in _keys(first, _disputed(first, without[first]))
        yield (
            -np.inf if dips else without[first].surprise,
            option(f"Treat {named} as missing", changes),
        )
    keep: Changes = {c.name: {"confirmed": True} for c in family}
    if (left_out := _disputed(first, proposal) & first.scoring.missing).any():
        yield (
            first.scoring.surprise,
            option(f"Treat {quoted(_labels(first, left_out))} as missing", keep),
        )
    elif not proposal.order:
        yield (
            np.inf,
            option(
                "Keep as categories" if first.kind == "category" else "Keep the file's order", keep
            ),
        )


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


def tally(columns: Sequence["Column"]) -> tuple[tuple[str, int], ...]:
    """The answers with their counts, over all the columns. Of a long list, the last few."""
    counts: dict[str, int] = {}
    shown: dict[str, str] = {}
    for column in sorted(columns, key=lambda c: -len(c.answers())):
        for answer in (answer for answer in column.answers() if answer.count):
            label = shown.setdefault(spelling(answer.label), answer.label)
            counts[label] = counts.get(label, 0) + answer.count
    return tuple(counts.items())[-t.MANY_ANSWERS :]
