"""Finds the columns of one survey in another, such as a later wave, and says what changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from shapley_core.common.record import Record
from shapley_core.common.words import bare, quoted
from shapley_core.survey import language
from shapley_core.survey.batteries import parts_of
from shapley_core.survey.cells import written
from shapley_core.survey.column import Column
from shapley_core.survey.scoring.scores import Kind
from shapley_core.survey.survey import Survey

Status = Literal["missing", "renamed", "reworded", "rescaled"]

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

    @classmethod
    def of(cls, column: Column) -> "Outline":
        return cls(label=column.label, kind=column.kind, scale=column.scale)

    def holds(self) -> str:
        """What the column holds, as in "a 1 to 5 scale"."""
        if self.kind in ("scale", "number") and self.scale:
            return f"a {written(self.scale[0])} to {written(self.scale[1])} scale"
        return _HOLDS.get(self.kind, "nothing")

    def is_rescaled(self, other: "Outline") -> bool:
        """Whether answers are on another scale. Whether a scale starts at 0 may go unseen."""
        kinds = {self.kind, other.kind}
        if kinds in ({"scale"}, {"number"}) and self.scale and other.scale:
            return self.scale[1] != other.scale[1] or abs(self.scale[0] - other.scale[0]) > 1
        alike = ({"category", "text", "id"}, {"number", "id"}, kinds if len(kinds) == 1 else set())
        return "empty" not in kinds and not any(kinds <= group for group in alike)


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


def describe(name: str, old: Outline, found: str | None, survey: Survey) -> Match | None:
    """The change from an outlined column to the one found for it; None if there is none."""
    if found is None:
        sentence = f"“{name}” is not in {survey.name}."
        if name in survey.headings:
            sentence = (
                f"“{name}” was “{old.label}”, but in {survey.name} it is another question: "
                f"“{survey.label(name)}”."
            )
        return Match(name, None, "missing", sentence)
    new = Outline.of(survey[found])
    changes: dict[Status, str] = {}
    if old.is_rescaled(new):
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


def _alike(old: str, new: str) -> bool:
    """Whether one wording could be an edit of the other, in its item as well as overall."""
    for a, b in ((old, new), (parts_of(old)[-1], parts_of(new)[-1])):
        ours, theirs = _content(a), _content(b)
        shared = len(ours & theirs)
        if (ours ^ theirs) & language.words("negation"):
            return False
        if shared < min(len(ours), len(theirs)) and shared <= 0.7 * len(ours | theirs):
            return False
    return True
