"""After any change to a Spec, drop the choices that depended on what changed, and say so."""

from collections.abc import Callable, Iterator

from shapley_core.analysis.spec import Focus, Spec
from shapley_core.analysis.spec.advice import BEST, REST, TOP
from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import quoted, spelling
from shapley_core.errors import ShapleyError
from shapley_core.survey import BRAND, Preparation, Survey, groups_of

GONE = NoteKind("column gone", "Choices about {names} were dropped: no longer in the data.")
AVERAGE = NoteKind("average dropped", "The average {names} was dropped: an item has no scores now.")
TARGET = NoteKind(
    "target dropped",
    "The what-if or better end that you set for {names} was dropped: its scores have changed.",
)
OUTCOME = NoteKind(
    "outcome reset", "{what} was dropped: it was chosen for the outcome as it was before."
)
SEGMENTS = NoteKind(
    "comparison dropped", "The comparison by {names} was dropped: it is in the model."
)
FOCUS = NoteKind("focus dropped", "{names} is no longer the focus: there is no such group now.")
BENCHMARK = NoteKind("benchmark reset", "The benchmark is the best rival again: {names} is gone.")
MOVED = NoteKind(
    "what-if cleared", "The what-if was cleared: it started from another group’s scores."
)
_SAME_SCORES = {"missing": None, "also_missing": (), "confirmed": False}
"""The parts of a recode that leave each remaining answer its score."""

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


def _note(kind: NoteKind, names: list[str]) -> Note:
    return kind(*names, names=quoted(names))


def _stacked(before: Spec, after: Spec, survey: Survey) -> Step:
    if after.stack and not before.stack and after.controls == before.controls:
        yield after.with_brand_held(), None
    if before.stack and not after.stack:
        yield after.with_(same_brands={}, brands_with_gaps=()), None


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


def _rescored(before: Spec, after: Spec, survey: Survey, name: str) -> bool:
    """A target of 4 means something else once the scale is reversed, boxed or reordered."""
    if name in after.categorical:
        return True
    parts = (name, *after.averages.get(name, ()))
    if before.averages.get(name) != after.averages.get(name):
        return True
    changed = [
        (before.recode(p), after.recode(p)) for p in parts if before.recode(p) != after.recode(p)
    ]
    if any(old.with_(**_SAME_SCORES) != new.with_(**_SAME_SCORES) for old, new in changed):
        return True
    try:
        return (
            bool(changed) and len({_unfiltered(s, survey)[name].scale for s in (before, after)}) > 1
        )
    except ShapleyError:
        return True


def _unfiltered(spec: Spec, survey: Survey) -> Survey:
    return survey.prepare(spec.preparation.with_(filters={}))


def _targets(before: Spec, after: Spec, survey: Survey) -> Step:
    def kept(spec: Spec, name: str) -> object:
        return spec.what_if.get(name), spec.better.get(name)

    names = {*after.what_if, *after.better}.union(*after.scenarios.values())
    stale = [
        name
        for name in after.drivers
        if name in names
        and name in before.drivers
        and kept(before, name) == kept(after, name)
        and _rescored(before, after, survey, name)
    ]
    if stale:
        gone = after.without(stale)
        spec = after.with_(what_if=gone.what_if, better=gone.better, scenarios=gone.scenarios)
        yield spec, _note(TARGET, stale)


_OF_THE_OUTCOME = {
    "cut": "The top or bottom box",
    "split_outcome": "The split into top and bottom",
    "level": "Your choice of level",
    "lower_is_better": "Your choice of which way is better",
}


def _outcome(before: Spec, after: Spec, survey: Survey) -> Step:
    if before.outcome is None:
        return
    fields = list(_OF_THE_OUTCOME)
    if before.outcome == after.outcome and not _rescored(before, after, survey, before.outcome):
        fields = ["lower_is_better"] if before.cut != after.cut else []
    for field in fields:
        default = Spec.model_fields[field].default
        if getattr(before, field) == getattr(after, field) != default:
            after = after.with_(**{field: default})
            yield after, OUTCOME(what=_OF_THE_OUTCOME[field])
    if before.model == after.model == "logistic" and (before.outcome, before.cut) != (
        after.outcome,
        after.cut,
    ):
        yield after.with_(model="auto"), None


def _other_outcomes(before: Spec, after: Spec, survey: Survey) -> Step:
    taken = (after.outcome, after.weight, *after.drivers, *after.controls)
    if any(name in taken for name in after.other_outcomes):
        yield after.with_(other_outcomes=[n for n in after.other_outcomes if n not in taken]), None


def _segments(before: Spec, after: Spec, survey: Survey) -> Step:
    segments = after.segments
    if segments and segments == before.segments and segments.by in (after.outcome, *after.drivers):
        yield after.with_(segments=None), _note(SEGMENTS, [segments.by])


def _focus(before: Spec, after: Spec, survey: Survey) -> Step:
    focus = after.focus
    if focus is None or focus != before.focus or before.fitted == after.fitted:
        return
    try:
        old, new = (groups_of(survey.prepare(spec)[focus.column]).names for spec in (before, after))
    except ShapleyError:
        return  # The change is refused where it is shown, and the focus waits for its undoing.
    lost, gained = (
        [name for name in old if name not in new],
        [name for name in new if name not in old],
    )
    if focus.column in (after.outcome, *after.drivers):
        lost, gained = [focus.group], []
    elif len(lost) == len(gained) == 1:
        renamed = {key: gained[0] for key in ("group", "benchmark") if getattr(focus, key) in lost}
        yield after.with_(focus=focus.with_(**renamed)), None
        return
    gone = set(map(spelling, lost))
    if spelling(focus.group) in gone:
        yield after.with_(focus=None, what_if={}), _note(FOCUS, [focus.group])
    elif focus.benchmark not in (BEST, REST, TOP) and spelling(focus.benchmark) in gone:
        yield after.with_(focus=focus.with_(benchmark=BEST)), _note(BENCHMARK, [focus.benchmark])


def _starting_point(before: Spec, after: Spec, survey: Survey) -> Step:
    """A target is a mean score, which is a rise for one group and a fall for another."""

    def whose(focus: Focus | None) -> object:
        return focus and (focus.column, focus.group)

    if (
        after.what_if
        and after.what_if == before.what_if
        and whose(before.focus) != whose(after.focus)
    ):
        yield after.with_(what_if={}), MOVED()


_RULES: tuple[Callable[[Spec, Spec, Survey], Step], ...] = (
    _stacked, _averages, _columns, _drivers, _targets, _outcome, _other_outcomes, _segments,
    _starting_point, _focus,
)  # fmt: skip
