"""How the analysis was done, written from the Spec."""

from collections.abc import Iterator, Sequence

from shapley_core.analysis.models import MODELS
from shapley_core.analysis.result import Result
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Cell, Statements, Table
from shapley_core.report.story import wording
from shapley_core.report.story.offer import Line


def _items(result: Result, more: Sequence[Line]) -> Iterator[tuple[str, str]]:
    base, spec, roles = result.base, result.spec, result.roles
    parts = spec.averages.get(roles.outcome.column.name, ())
    yield (
        "Outcome",
        wording.sentences(
            f"{wording.quote(wording.outcome(result))}.",
            f"The mean of {counted(len(parts), 'item')}." * bool(parts),
        ),
    )
    categorical = [term.label for term in roles.drivers if term.categorical]
    themed = f", in {counted(len(roles.themes), 'theme')}" * bool(roles.themes)
    yield (
        "Drivers",
        wording.sentences(
            f"{counted(len(roles.drivers), 'driver')}{themed}.",
            f"As categories: {listed(categorical, 4)}." * bool(categorical),
            wording.held_constant(result),
        ),
    )
    weight = f"Weighted by {wording.quote(spec.weight)}" if spec.weight else "Unweighted"
    weight = ", with ".join(filter(None, (weight, wording.capping(base))))
    yield (
        "Base",
        wording.sentences(
            f"{'; '.join([wording.size(base), *wording.scope(result)])}. {weight}.",
            f"A row per person for each of {len(spec.stack.brands)} brands." if spec.stack else "",
        ),
    )
    if group := result.scope.group:
        wave = f" in {result.scope.wave}" * bool(result.scope.wave)
        own = f"Its level and scores are from its own {result.level.n:,} respondents{wave}."
        yield group, f"{own} Importance is from everyone."
    if base.complete < base.eligible:
        yield (
            "Missing answers",
            (
                f"{base.complete / base.eligible:.0%} of rows with an outcome had every answer. "
                f"Method: {wording.MISSING[base.missing]}."
            ),
        )
    yield (
        "Importance",
        wording.sentences(
            f"Each driver’s gain in {wording.fit_name(result)}, averaged over the orders in "
            f"which the drivers can enter the {MODELS[result.model].phrase} model "
            f"({wording.exactness(result)}), and rebased to 100%.",
            "Split between themes first (Owen values)." * bool(roles.themes),
            f"{wording.fit_name(result)} = {result.r2:.2f}.",
        ),
    )
    if result.uncertainty:
        yield "Intervals", f"95%, from {spec.resamples:,} resamples of the respondents."
    yield from ((line.lead, line.text) for line in more)
    yield "Limits", "Shares show what is linked with the outcome. They do not prove cause."


def method(result: Result, more: Sequence[Line]) -> Statements:
    return Statements(
        key="method",
        name="Method",
        headline=f"Method: Shapley value regression on {result.people:,} respondents",
        how_to_read="Keep this slide for questions on how the figures were made.",
        items=tuple(_items(result, more)),
    )


def checks(result: Result) -> Statements:
    return Statements(
        key="checks",
        name="Checks",
        headline=f"{counted(len(result.findings), 'point')} to keep in mind",
        footnote=wording.footnote(result),
        how_to_read="The automatic checks that this analysis set off.",
        items=tuple((str(i), sentence) for i, sentence in enumerate(result.findings, start=1)),
    )


def recodes(result: Result) -> Table:
    """How each column in the model was scored, and what was done to the file."""
    survey, roles = result.base.survey, result.roles
    rows = [("The file", survey.name, "", " ".join(survey.notes))]
    for term in (roles.outcome, *roles.drivers, *roles.controls):
        scale = term.column.scale
        scored = f"{scale[0]:g} to {scale[1]:g}" if scale else "Number"
        notes = (note.removeprefix(f"{term.column.name}: ") for note in term.column.notes)
        rows.append(
            (
                term.name,
                term.column.label,
                "Categories" if term.categorical else scored,
                "; ".join(notes),
            )
        )
    return Table(
        key="recodes",
        name="Recodes",
        headline="How the answers were read and scored",
        columns=("Column", "Question", "Scored", "What was done"),
        rows=tuple(tuple(map(Cell, row)) for row in rows),
    )


def settings(result: Result) -> Table:
    spec = result.settled(result.spec)

    def flat(name: str, value: object) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from flat(f"{name}: {key}" if name else key, inner)
        elif isinstance(value, tuple):
            yield from [(name, "; ".join(map(str, value)))] * bool(value)
        elif value is not None:
            yield name, str(value)

    return Table(
        key="settings",
        name="Settings",
        headline="The settings of this analysis",
        columns=("Setting", "Value"),
        rows=tuple(tuple(map(Cell, row)) for row in flat("", spec.model_dump(exclude={"deck"}))),
    )
