"""Finds the columns of one survey in another, such as a later wave, and says what changed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from shapley_core.common.record import Record
from shapley_core.common.words import bare, quoted
from shapley_core.survey import language
from shapley_core.survey.batteries import parts_of
from shapley_core.survey.cells import written
from shapley_core.survey.column import Column
from shapley_core.survey.language.topics import entries, languages
from shapley_core.survey.scoring.scores import Kind
from shapley_core.survey.survey import Survey

Status = Literal["missing", "renamed", "reworded", "rescaled"]

ScaleChange = Literal["none", "unclear", "new"]

_USUAL_TOPS = (3, 4, 5, 6, 7, 9, 10, 11, 100)
_HOLDS = {
    "scale": "a scale",
    "number": "numbers",
    "binary": "yes or no",
    "category": "answers with no known order",
    "id": "IDs",
    "date": "dates",
    "text": "open answers",
}


class Outline(Record):
    """Enough of a column to know it again. It holds no answers."""

    label: str
    kind: Kind
    scale: tuple[float, float] | None = None
    points: tuple[str, ...] = ()
    """A worded scale's points, from lowest to highest."""
    unused_below: int = 0
    """How many points at the bottom of a scale of bare numbers nobody chose."""

    @classmethod
    def of(cls, column: Column) -> "Outline":
        points: dict[float | None, str] = {}
        if column.kind == "scale" and (column.scoring.from_words or column.cells.labels):
            points = {a.score: a.label for a in column.answers() if not a.missing}
        worded = all(any(map(str.isalpha, point)) for point in points.values())
        whole = column.scale and len(points) == column.scale[1] - column.scale[0] + 1
        listed = tuple(points.values()) if worded and whole else ()
        unused = 0
        if column.kind == "scale" and column.scale and not points:
            given = [a.score for a in column.answers() if a.count and a.score is not None]
            unused = int(min(given, default=column.scale[0]) - column.scale[0])
        known = {"label": column.label, "kind": column.kind, "scale": column.scale}
        return cls.build(**known, points=listed, unused_below=unused)

    def holds(self) -> str:
        """What the column holds, as in "a 1 to 5 scale"."""
        if self.kind in ("scale", "number") and self.scale:
            return f"a {written(self.scale[0])} to {written(self.scale[1])} scale"
        return _HOLDS.get(self.kind, "nothing")

    def scale_change(self, other: "Outline") -> ScaleChange:
        """Whether answers are on another scale, and not only short of its ends.

        Beside 1 to 5: 2 to 4 is none, as no scale starts at 2; 1 to 4 is unclear; 1 to 10 is new.
        """
        kinds = {self.kind, other.kind}
        if kinds <= {"scale", "number", "binary"} and self.scale and other.scale:
            narrow, wide = sorted((self, other), key=lambda one: float(np.ptp(one.scale or 0)))
            if narrow.points and wide.points and (start := narrow.start_in(wide)) is not None:
                spare = len(wide.points) - len(narrow.points)
                return "unclear" if 0 < spare == 2 * start else "none"
            if "binary" not in kinds:
                return _change_of_ends(narrow, wide)
        alike = ({"category", "text", "id"}, {"number", "id"}, kinds if len(kinds) == 1 else set())
        return "none" if "empty" in kinds or any(kinds <= group for group in alike) else "new"

    def start_in(self, wider: "Outline") -> int | None:
        """Where this scale's points start among another's; None unless they are a run of them."""
        ours, theirs = ([bare(point) for point in one.points] for one in (self, wider))
        starts = range(len(theirs) - len(ours) + 1) if ours else ()
        return next((i for i in starts if theirs[i : i + len(ours)] == ours), None)


def _change_of_ends(narrow: Outline, wide: Outline) -> ScaleChange:
    assert narrow.scale and wide.scale
    (low, high), (lowest, highest) = narrow.scale, wide.scale
    if high == highest and abs(low - lowest) <= 1:  # Whether a scale starts at 0 may go unseen.
        return "none"
    if low < lowest - 1 or high > highest or (narrow.points and wide.points):
        return "new"
    starts_late = low + narrow.unused_below - max(lowest, 1)
    if highest - high <= max(1, (highest - lowest) / 5):
        return "none" if starts_late > 0 else "unclear"
    is_unusual = starts_late > 1 or high not in _USUAL_TOPS
    return "unclear" if is_unusual and high > highest / 2 else "new"


@dataclass(frozen=True)
class Match:
    """A wanted column that is not simply there unchanged."""

    name: str
    found: str | None
    """The column that holds it now. None where it is missing, even if its name is still in use."""
    status: Status
    sentence: str


def outline(survey: Survey, names: Iterable[str]) -> dict[str, Outline]:
    """The outlines of some columns, to keep with a saved analysis."""
    return {name: Outline.of(survey[name]) for name in names}


def match_columns(outlines: Mapping[str, Outline], survey: Survey) -> tuple[Match, ...]:
    """What became of each outlined column, leaving out those that are unchanged."""
    found = find_columns({name: old.label for name, old in outlines.items()}, survey)
    matches = (describe(name, old, found[name], survey) for name, old in outlines.items())
    return told_together(filter(None, matches), outlines, survey)


def told_together(
    matches: Iterable[Match], outlines: Mapping[str, Outline], survey: Survey
) -> tuple[Match, ...]:
    """Columns that changed in the same way, as a reworded attribute's do, share one sentence."""
    listed = list(matches)
    alike: dict[object, list[Match]] = {}
    for match in listed:
        alike.setdefault(_change(match, outlines[match.name], survey), []).append(match)
    sentences: dict[str, str] = {}
    for first, *rest in alike.values():
        likewise = f" Likewise {quoted([match.name for match in rest], 3)}." if rest else ""
        sentences |= {match.name: first.sentence + likewise for match in (first, *rest)}
    return tuple(replace(match, sentence=sentences[match.name]) for match in listed)


def _change(match: Match, old: Outline, survey: Survey) -> object:
    """What changed, leaving out the parts of the wording that did not, such as the brand."""
    name = match.found or match.name
    if name not in survey.headings:
        return match.name
    new = Outline.of(survey[name])
    was, now = (frozenset(map(bare, parts_of(one.label))) for one in (old, new))
    scales = (old.holds(), new.holds()) if match.status == "rescaled" else None
    if was == now and (not scales or name != match.name):
        return match.name
    return match.status, was - now, now - was, scales


def find_columns(labels: Mapping[str, str], survey: Survey) -> dict[str, str | None]:
    """Each wanted column's name in the survey: by its wording first, and then by its name."""
    by_wording: dict[str, list[str]] = {}
    by_item: dict[frozenset[str], list[str]] = {}
    by_name: dict[str, list[str]] = {}
    for name in survey.names:
        by_wording.setdefault(bare(survey.label(name)), []).append(name)
        by_item.setdefault(_content(parts_of(survey.label(name))[-1]), []).append(name)
        by_name.setdefault(bare(name), []).append(name)

    def unchanged(name: str, label: str) -> list[str]:
        return [name] if name in by_wording.get(bare(label), ()) else []

    def same_wording(name: str, label: str) -> list[str]:
        return by_wording.get(bare(label), [])

    def same_name(name: str, label: str) -> list[str]:
        return [
            other
            for other in ([name] if name in survey.headings else by_name.get(bare(name), ()))
            if label == name or survey.label(other) == other or _alike(label, survey.label(other))
        ]

    def close_wording(name: str, label: str) -> list[str]:
        others = by_item.get(_content(parts_of(label)[-1]), [])
        return [o for o in others[:50] if " " in label and _alike(label, survey.label(o))]

    found: dict[str, str | None] = dict.fromkeys(labels)
    taken: set[str] = set()
    for candidates in (unchanged, same_wording, same_name, close_wording):
        for name in (name for name in labels if found[name] is None):
            free = [other for other in candidates(name, labels[name]) if other not in taken]
            if len(free) == 1:
                found[name] = free[0]
                taken.add(free[0])
    return found


def describe(
    name: str, old: Outline, found: str | None, survey: Survey, *, rescaled: bool | None = None
) -> Match | None:
    """The change from an outlined column to the one found for it; None if there is none.

    Give `rescaled` where that is known from more than the outlines.
    """
    if found is None:
        wording = "" if old.label == name else f" (“{old.label}”)"
        sentence = f"“{name}”{wording} is not in {survey.name}."
        if name in survey.headings:
            sentence = (
                f"“{name}” was “{old.label}”, but in {survey.name} it is another question: "
                f"“{survey.label(name)}”."
            )
        return Match(name, None, "missing", sentence)
    new = Outline.of(survey[found])
    changes: dict[Status, str] = {}
    if old.scale_change(new) == "new" if rescaled is None else rescaled:
        changes["rescaled"] = f"held {old.holds()} and now holds {new.holds()}"
    if found != name:
        changes["renamed"] = f"is now called “{found}”"
    if old.label != name and new.label != found and bare(old.label) != bare(new.label):
        changes["reworded"] = f"was worded “{old.label}” and is now “{new.label}”"
    if not changes:
        return None
    return Match(name, found, next(iter(changes)), f"“{name}” {', and '.join(changes.values())}.")


def _content(wording: str) -> frozenset[str]:
    """The words that carry a question's meaning, without their endings."""
    words = bare(wording).split()
    negations = language.words("negation")
    telling = [w for w in words if len(w) > 3 or not w.isalpha() or w in negations]
    return frozenset(word[:6].removesuffix("s") for word in telling or words)


def _short_words(wording: str) -> set[str]:
    """Words such as "app", "bar" and "TV", which `_content` passes over with "the" and "of"."""
    words = re.findall(r"[^\W\d_]+", wording)
    short = {bare(word) for word in words if len(word) == 3 or (len(word) == 2 and word.isupper())}
    return short - _fillers()


@cache
def _fillers() -> set[str]:
    return {word for data in languages().values() for word in entries(data.get("fillers", ""))}


def _alike(old: str, new: str) -> bool:
    """Whether one wording could be an edit of the other, in its item as well as overall."""
    short, other = _short_words(old), _short_words(new)
    if short - other and other - short:  # "Rate our app" is no edit of "Rate our ATM".
        return False
    for a, b in ((old, new), (parts_of(old)[-1], parts_of(new)[-1])):
        ours, theirs = _content(a), _content(b)
        shared = len(ours & theirs)
        if (ours ^ theirs) & language.words("negation"):
            return False
        if shared < min(len(ours), len(theirs)) and shared <= 0.7 * len(ours | theirs):
            return False
    return True
