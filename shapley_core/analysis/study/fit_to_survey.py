"""A saved analysis against a new wave: which columns changed, and the Spec that follows them."""

from collections.abc import Mapping
from dataclasses import dataclass

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import quoted
from shapley_core.errors import ChoiceError, UnmatchedColumns
from shapley_core.survey import BRAND, Match, Outline, Recode, Survey, find_grid, match_columns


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
    changes = match_columns(columns, survey)
    stack, notes = spec.stack, []
    if stack and (grid := find_grid(survey)):
        known = {match.found for match in changes} | columns.keys()
        new = [
            brand
            for brand, *sources in zip(grid.brands, *grid.questions.values(), strict=True)
            if known.isdisjoint(filter(None, sources))
        ]
        if new:
            notes.append(f"{survey.name} also has {quoted(new)}, which the saved grid leaves out.")
    undecided = [m for m in changes if m.found is None or _depends_on_scale(spec, m)]
    return Fitting(changes, tuple(undecided), tuple(notes))


def _depends_on_scale(spec: Spec, match: Match) -> bool:
    """Shares ignore a column's units, but a recode, filter, average or what-if cannot."""
    stacked = [name for name, sources in _questions(spec).items() if match.name in sources]
    averaged = {item for items in spec.averages.values() for item in items}
    return match.status == "rescaled" and any(
        spec.recode(name) != Recode() or name in {*spec.filters, *spec.what_if, *averaged}
        for name in (match.name, *stacked)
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
    spec = spec.with_(read=survey.read)
    if spec.stack is None:
        return spec.renamed(names)
    questions = {
        question: [source and names.get(source, source) for source in sources]
        for question, sources in spec.stack.questions.items()
    }
    kept = {question: sources for question, sources in questions.items() if any(sources)}
    names |= {question: question if question in kept else None for question in questions}
    return spec.with_(stack=spec.stack.with_(questions=kept)).renamed(names)


def _questions(spec: Spec) -> Mapping[str, tuple[str | None, ...]]:
    return spec.stack.questions if spec.stack else {}
