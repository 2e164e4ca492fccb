"""A saved analysis against a new wave: which columns changed, and the Spec that follows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import listed, quoted
from shapley_core.errors import ChoiceError, UnmatchedColumns
from shapley_core.survey import BRAND, Match, Outline, Recode, Survey, find_grid, match_columns
from shapley_core.survey.prepare.grids.edits import with_sources_renamed
from shapley_core.survey.prepare.matching import describe


@dataclass(frozen=True)
class Fitting:
    """How a saved analysis fits a survey."""

    changes: tuple[Match, ...]
    undecided: tuple[Match, ...]
    """The changes that could give a wrong result unless the user settles them."""
    notes: tuple[str, ...]


def source_columns(spec: Spec, survey: Survey) -> list[str]:
    """The file's own columns that the Spec depends on."""
    sources = [name for names in _questions(spec).values() for name in names if name]
    made = {*spec.averages, *_questions(spec), *([BRAND] if spec.stack else [])}
    return [*(name for name in spec.columns if name not in made and name in survey), *sources]


def fitting(spec: Spec, columns: Mapping[str, Outline], survey: Survey) -> Fitting:
    changes = _changes(spec, columns, survey)
    stack, notes = spec.stack, []
    if stack and (grid := find_grid(survey)):
        known = {match.found for match in changes} | columns.keys()
        new = [
            brand
            for brand, *sources in zip(grid.brands, *grid.questions.values(), strict=True)
            if brand not in (*stack.brands, *stack.left_out)
            and known.isdisjoint(
                own for q, own in zip(grid.questions, sources, strict=True) if q not in grid.choices
            )
        ]
        if new:
            notes.append(f"{survey.name} also has {quoted(new)}, which the saved grid leaves out.")
    used = {*spec.columns, *(s for q in spec.columns for s in _questions(spec).get(q, ()))}
    undecided = [
        match
        for match in changes
        if match.name in used and (match.found is None or _depends_on_scale(spec, match))
    ]
    return Fitting(changes, tuple(undecided), tuple(notes))


def _changes(spec: Spec, columns: Mapping[str, Outline], survey: Survey) -> tuple[Match, ...]:
    """Also a worded scale that has gained a lowest point, which moves every score up by one."""
    changes = {match.name: match for match in match_columns(columns, survey)}
    for name, old in columns.items():
        found = changes[name].found if name in changes else name
        if found and old.start_in(Outline.of(survey[found])):
            match = describe(name, old, found, survey, rescaled=True)
            changes |= {name: match} if match and _depends_on_scale(spec, match) else {}
    return tuple(changes.values())


def roles_of(specs: Iterable[Spec], name: str) -> str:
    """What a saved column was used for, as in "a driver and a filter"."""
    found: list[str] = []
    for spec in specs:
        own = {name, *(q for q, sources in _questions(spec).items() if name in sources)}
        roles: dict[str, Iterable[str | None]] = {
            "the outcome": [spec.outcome],
            "a driver": spec.drivers,
            "the weight": [spec.weight],
            "held constant": spec.controls,
            "the respondent's ID": [spec.respondent],
            "a filter": spec.filters,
            "the segments": [spec.segments.by] if spec.segments else [],
            "the focus": [spec.focus.column] if spec.focus else [],
            **{f"part of “{average}”": items for average, items in spec.averages.items()},
        }
        found += [role for role, names in roles.items() if not own.isdisjoint(names)]
    return listed(dict.fromkeys(found))


def _depends_on_scale(spec: Spec, match: Match) -> bool:
    """Shares ignore a column's units, but a recode, filter, average or what-if cannot."""
    stacked = [name for name, sources in _questions(spec).items() if match.name in sources]
    averaged = {item for items in spec.averages.values() for item in items}
    scored = {*spec.filters, *spec.groups, *spec.what_if, *averaged}.union(*spec.scenarios.values())
    scored |= {spec.outcome} if spec.cut and spec.outcome else set()
    return match.status == "rescaled" and any(
        spec.recode(name) != Recode() or name in scored for name in (match.name, *stacked)
    )


def applied(
    spec: Spec,
    columns: Mapping[str, Outline],
    survey: Survey,
    matches: Mapping[str, str | None] | None = None,
) -> Spec:
    """The Spec for this survey. `matches` gives a column's new name, or None to drop it."""
    found, matches = fitting(spec, columns, survey), matches or {}
    if unknown := [name for name in matches if name not in columns]:
        raise ChoiceError(f"The saved analysis uses no column {quoted(unknown)}.")
    if open_ := list(dict.fromkeys(m.sentence for m in found.undecided if m.name not in matches)):
        more = f" There are {len(open_) - 5} more changes." * (len(open_) > 5)
        raise UnmatchedColumns(
            f"The saved analysis does not fit {survey.name}. "
            f"{' '.join(open_[:5])}{more} Match each to a column "
            "or leave it out."
        )
    names = {match.name: match.found for match in found.changes}
    names |= {old: survey.resolve(new) if new else None for old, new in matches.items()}
    _one_column_each(columns, names)
    spec = _with_saved_points(spec, columns, names, survey).with_(read=survey.read)
    if spec.stack is None:
        return spec.renamed(names)
    stack = with_sources_renamed(spec.stack, names)
    names |= {name: name if name in stack.questions else None for name in spec.stack.questions}
    if not stack.questions:
        return spec.with_(stack=None).renamed(names | {BRAND: None})
    return spec.with_(stack=stack).renamed(names)


def _one_column_each(columns: Iterable[str], names: Mapping[str, str | None]) -> None:
    taken: dict[str, str] = {}
    for old in columns:
        new = names.get(old, old)
        if new is not None and taken.setdefault(new, old) != old:
            raise ChoiceError(
                f"“{new}” cannot stand for both “{taken[new]}” and “{old}”. Match one of them to "
                "another column, or leave it out."
            )


def _with_saved_points(
    spec: Spec, columns: Mapping[str, Outline], names: Mapping[str, str | None], survey: Survey
) -> Spec:
    """Where nobody chose the ends of a worded scale this time, "Agree" still scores what it did."""
    for name in spec.columns:
        new = names.get(name, name)
        if name not in columns or new is None or spec.recode(name).order:
            continue
        old, now = columns[name], Outline.of(survey[new])
        if now.scale != old.scale and now.start_in(old) is not None:
            spec = spec.recoded(name, order=old.points)
    return spec


def _questions(spec: Spec) -> Mapping[str, tuple[str | None, ...]]:
    return spec.stack.questions if spec.stack else {}
