"""shapley-drivers analyze: options become a Spec, which takes the same path as the app's."""

import json
from argparse import Namespace
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Segments, Spec
from shapley_core.analysis.study.saved import Saved
from shapley_core.command.terminal import aligned, inert, progress_line, say
from shapley_core.common import progress
from shapley_core.errors import ChoiceError, DataError
from shapley_core.report.exhibit import Exhibit
from shapley_core.report.layout.tables import as_table
from shapley_core.report.story.catalogue import Story
from shapley_core.survey import ReadOptions, Survey, add_wave, find_grid, read_survey

T = TypeVar("T")
_PLAIN_OPTIONS = (
    "outcome", "drivers", "weight", "controls", "categorical", "respondent",
    "model", "missing", "resamples", "seed", "lower_is_better",
)  # fmt: skip
_OUTPUTS = ("pptx", "xlsx", "save", "decks")


def run(asked: Namespace) -> None:
    _spare_inputs(asked)
    saved = Saved.read(asked.load) if asked.load else None
    if not saved and not (asked.outcome and asked.drivers):
        raise ChoiceError("Give --outcome and --drivers, or --load a saved analysis.")
    if asked.match and not saved:
        raise ChoiceError("--match needs --load.")
    for option in ("theme", "average", "filter", "order", "missing_codes"):
        if alone := [name for name, *rest in getattr(asked, option) if not rest]:
            raise ChoiceError(f"--{option.replace('_', '-')} needs more after “{alone[0]}”.")
    survey = _task("Reading", lambda: _survey(asked, saved))
    matches = {old: new or None for old, _, new in (one.partition("=") for one in asked.match)}
    spec = _spec(asked, survey, saved.applied(survey, matches) if saved else Spec())
    result = _task("Working out the shares", lambda: Result.of(survey, spec))
    result = _task("Resampling", result.with_intervals)
    story = _task("Comparing", lambda: Story.of(result))
    if outputs := _given(asked, _OUTPUTS):
        from shapley_core.report.exports import export

        _task("Writing", lambda: export(story, template=asked.template, **outputs))
    if saved:
        fitting = saved.fitting(survey)
        for note in dict.fromkeys([*(m.sentence for m in fitting.changes), *fitting.notes]):
            say(note)
        for key in spec.deck.headlines.keys() & story.offers.keys():
            if story.is_outdated(key):
                say(f"The finding of “{story.offers[key].name}” changed, so it has a new headline.")
    print(json.dumps(_as_json(story), indent=1) if asked.json else _as_text(story))


def _task(name: str, work: Callable[[], T]) -> T:
    with progress_line(name) as show, progress.watching(show):
        return work()


def _given(asked: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(asked, name)) is not None}


def _spare_inputs(asked: Namespace) -> None:
    """No output may land on the survey, the template or another output."""
    outputs = [Path(path).resolve() for path in _given(asked, _OUTPUTS).values()]
    inputs = [Path(path).resolve() for path in (asked.file, asked.template, *asked.wave) if path]
    if asked.load and not (asked.save and Path(asked.save).resolve() == Path(asked.load).resolve()):
        inputs.append(Path(asked.load).resolve())
    clashes = [a for a, b in combinations(outputs, 2) if a == b] + [
        a for a in outputs if a in inputs
    ]
    if clashes:
        raise ChoiceError(f"{clashes[0].name} would be overwritten. Give the output another name.")


def _survey(asked: Namespace, saved: Saved | None) -> Survey:
    options = saved.spec.read if saved else ReadOptions()
    options = options.with_(**_given(asked, tuple(ReadOptions.model_fields)))
    survey = read_survey(asked.file, **dict(options))
    for later in asked.wave:
        survey = add_wave(survey, read_survey(later, **dict(options)))
    return survey


def _spec(asked: Namespace, survey: Survey, spec: Spec) -> Spec:
    if asked.drivers:
        spec = spec.without(set(spec.drivers) - set(asked.drivers))
    spec = spec.with_(
        **_given(asked, _PLAIN_OPTIONS),
        themes={name: items for name, *items in asked.theme} or spec.themes,
        averages=spec.averages | {name: items for name, *items in asked.average},
        filters=spec.filters | {name: answers for name, *answers in asked.filter},
    )
    grouping = {"by": asked.by, "waves": asked.as_waves, "period": asked.period}
    if changes := {name: value for name, value in grouping.items() if value is not None}:
        if not (spec.segments or asked.by):
            raise ChoiceError("--as-waves and --period need a column to compare by. Add --by.")
        spec = spec.with_(segments=(spec.segments or Segments(by=asked.by)).with_(**changes))
    if asked.stack:
        if (grid := find_grid(survey)) is None:
            raise DataError(f"No grid of attributes by brands was found in {survey.name}.")
        spec = spec.with_(stack=grid)
    columns = survey.prepare(spec.with_(filters={}))
    recodes = [
        *(
            (name, {"missing": [*columns[name].missing_answers, *more]})
            for name, *more in asked.missing_codes
        ),
        *((name, {"order": answers}) for name, *answers in asked.order),
        *((name, {"reverse": True}) for name in asked.reverse),
        *((name, {"at_least": score}) for name, score in asked.top_box),
        *((name, {"label": text}) for name, text in asked.label),
    ]
    for name, changes in recodes:
        spec = spec.recoded(columns.resolve(name), **changes)
    return spec


def _notes(result: Result) -> list[str]:
    base = result.base
    return [*base.survey.notes, *(note for term in base.roles.terms for note in term.column.notes)]


def _as_json(story: Story) -> dict[str, Any]:
    def records(table: pd.DataFrame) -> Any:
        table = table.reset_index()
        return table.astype(object).where(table.notna(), None).to_dict("records")

    result = story.result
    facts = ("n", "people", "r2", "model", "missing", "exact", "error", "findings")
    found = {name: getattr(result, name) for name in facts}
    found |= {"notes": _notes(result), "drivers": records(result.table.rename_axis("name"))}
    if result.base.roles.themes:
        found["themes"] = records(result.themes.rename_axis("name"))
    if story.comparison:
        found["comparison"] = records(story.comparison.table)
    return found


def _as_text(story: Story) -> str:
    def block(headline: str, exhibit: Exhibit) -> list[str]:
        table = as_table(exhibit)
        rows = [table.columns, *([cell.text for cell in row] for row in table.rows)]
        return [inert(headline), aligned(rows), inert(exhibit.footnote)]

    parts = block(story.automatic("ranking").headline, story.automatic("table"))
    for key, present in (
        ("themes", story.result.base.roles.themes),
        ("segments_table", story.comparison),
    ):
        if present:
            parts += block(story.automatic(key).headline, story.automatic(key))
    for prefix, lines in (("Check", story.result.findings), ("Read", _notes(story.result))):
        if lines:
            parts.append("\n".join(f"{prefix}: {inert(line)}" for line in lines))
    return "\n\n".join(parts)
