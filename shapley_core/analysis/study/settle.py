"""After any change to a Spec, drop the choices that depended on what changed, and say so."""

from collections.abc import Callable, Iterator

from shapley_core.analysis.spec import Spec
from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import quoted
from shapley_core.errors import ShapleyError
from shapley_core.survey import BRAND, Preparation, Survey

GONE = NoteKind("column gone", "Choices about {names} were dropped: no longer in the data.")
AVERAGE = NoteKind("average dropped", "The average {names} was dropped: an item has no scores now.")
TARGET = NoteKind("target dropped", "The what-if for {names} was dropped: its scores have changed.")
OUTCOME = NoteKind("outcome reset", "{what} went back to automatic for the new outcome.")
SEGMENTS = NoteKind(
    "comparison dropped", "The comparison by {names} was dropped: it is in the model."
)

Step = Iterator[tuple[Spec, Note | None]]


def settled(before: Spec, after: Spec, survey: Survey) -> tuple[Spec, list[Note]]:
    """`after` without the choices that lost their meaning on the way from `before`.

    A choice that was made in the same step is the user's answer to the change, and stays.
    `survey` is as it was read.
    """
    notes = []
    for rule in _RULES:
        for spec, note in rule(before, after, survey):
            after = spec
            notes += [note] if note else []
    return after, notes


def with_brand_held(spec: Spec) -> Spec:
    """Big brands lead on every attribute, so a stacked grid compares within brands."""
    taken = (spec.outcome, *spec.drivers, *spec.controls)
    return spec if BRAND in taken else spec.with_(controls=(*spec.controls, BRAND))


def _note(kind: NoteKind, names: list[str]) -> Note:
    return kind(*names, names=quoted(names))


def _stacked(before: Spec, after: Spec, survey: Survey) -> Step:
    if after.stack and not before.stack and after.controls == before.controls:
        yield with_brand_held(after), None


def _averages(before: Spec, after: Spec, survey: Survey) -> Step:
    if (before.recodes, before.stack) == (after.recodes, after.stack):
        return
    broken = []
    for name, items in after.averages.items():
        try:
            survey.prepare(after.preparation.with_(averages={name: items}, filters={}))[name]
        except ShapleyError:
            broken += [name] * (before.averages.get(name) == items)
    if broken:
        kept = {name: items for name, items in after.averages.items() if name not in broken}
        yield after.renamed(dict.fromkeys(broken)).with_(averages=kept), _note(AVERAGE, broken)


def _columns(before: Spec, after: Spec, survey: Survey) -> Step:
    if before.stack == after.stack and before.averages.keys() <= after.averages.keys():
        return
    columns = survey.prepare(Preparation(stack=after.stack))
    gone = [name for name in after.columns if name not in after.averages and name not in columns]
    if gone:
        told = [name for name in gone if name != BRAND and name not in before.averages]
        yield after.renamed(dict.fromkeys(gone)), _note(GONE, told) if told else None


def _drivers(before: Spec, after: Spec, survey: Survey) -> Step:
    if left := set(before.drivers) - set(after.drivers):
        yield after.without(left), None


def _rescored(before: Spec, after: Spec, name: str) -> bool:
    """A target of 4 means something else once the scale is reversed, boxed or reordered."""
    parts = (name, *after.averages.get(name, ()))
    return name in after.categorical or any(
        before.recode(part).with_(missing=None) != after.recode(part).with_(missing=None)
        for part in parts
    )


def _targets(before: Spec, after: Spec, survey: Survey) -> Step:
    stale = [
        name
        for name, score in after.what_if.items()
        if before.what_if.get(name) == score and _rescored(before, after, name)
    ]
    if stale:
        kept = {name: score for name, score in after.what_if.items() if name not in stale}
        yield after.with_(what_if=kept), _note(TARGET, stale)


_OF_THE_OUTCOME = {"lower_is_better": "Which way is better"}


def _outcome(before: Spec, after: Spec, survey: Survey) -> Step:
    if before.outcome in (None, after.outcome):
        return
    for field, what in _OF_THE_OUTCOME.items():
        default = getattr(Spec(), field)
        if getattr(before, field) == getattr(after, field) != default:
            after = after.with_(**{field: default})
            yield after, OUTCOME(what=what)


def _segments(before: Spec, after: Spec, survey: Survey) -> Step:
    segments = after.segments
    if segments and segments == before.segments and segments.by in (after.outcome, *after.drivers):
        yield after.with_(segments=None), _note(SEGMENTS, [segments.by])


_RULES: tuple[Callable[[Spec, Spec, Survey], Step], ...] = (
    _stacked, _averages, _columns, _drivers, _targets, _outcome, _segments,
)  # fmt: skip
