"""shapley-drivers analyze: its Specs take the same path as the app's."""

import json
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from shapley_core.analysis.api import answered
from shapley_core.analysis.result import Result
from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.saved import Saved
from shapley_core.analysis.suggest import suggestions
from shapley_core.command.arguments import outputs
from shapley_core.command.choices import chosen, given
from shapley_core.command.printing import as_json, as_text
from shapley_core.command.terminal import inert, progress_line, say
from shapley_core.common import progress
from shapley_core.common.words import counted, nearest, quoted
from shapley_core.errors import ChoiceError
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import Storyboard
from shapley_core.survey import ReadOptions, Survey, add_wave, read_survey

T = TypeVar("T")


def run(asked: Namespace) -> None:
    saved = Saved.read(asked.load) if asked.load else None
    survey = _task("Reading", lambda: _survey(asked, saved))
    specs = _loaded(asked, survey, saved) if saved else [_suggested(asked, survey)]
    board = Storyboard.of([_story(asked, survey, chosen(asked, survey, spec)) for spec in specs])
    if files := outputs(asked):
        from shapley_core.report.exports import write_files

        _task("Writing", lambda: write_files(board, template=asked.template, **files))
    if saved:
        _tell_changes(saved, survey, board)
    print(_task("Summing up", lambda: _printed(asked, board)))


def _task(name: str, work: Callable[[], T]) -> T:
    with progress_line(name) as show, progress.watching(show):
        return work()


def _survey(asked: Namespace, saved: Saved | None) -> Survey:
    options = saved.spec.read if saved else ReadOptions()
    options = options.with_(**given(asked, ReadOptions.model_fields))
    survey = read_survey(asked.file, **dict(options))
    for later in asked.wave:
        survey = add_wave(survey, read_survey(later, **dict(options)))
    return survey


def _loaded(asked: Namespace, survey: Survey, saved: Saved) -> list[Spec]:
    """Every analysis that was finished, or the one asked for."""
    matches = {old: new or None for old, _, new in (one.partition("=") for one in asked.match)}
    study = saved.applied_study(survey, matches)
    specs = dict(zip(study.names, study.analyses, strict=True))
    if asked.analysis is None:
        pairs = zip(study.analyses, saved.study.analyses, strict=True)
        return [spec for spec, old in pairs if old.outcome and old.drivers] or [study.spec]
    if asked.analysis not in specs:
        hint = nearest(asked.analysis, specs) or f" It has {quoted(list(specs))}."
        raise ChoiceError(f"The saved file has no analysis “{asked.analysis}”.{hint}")
    return [specs[asked.analysis]]


def _suggested(asked: Namespace, survey: Survey) -> Spec:
    """Where no drivers are named: the likely analysis, for the outcome if that is named."""
    if asked.outcome and asked.drivers:
        return Spec()
    for spec in [] if asked.drivers else suggestions(survey):
        columns = survey.prepare(spec)
        if asked.outcome is None or (
            asked.outcome in columns and columns.resolve(asked.outcome) == spec.outcome
        ):
            weight = f", weighted by “{spec.weight}”" * bool(spec.weight and not asked.weight)
            brands = f", for {counted(len(spec.stack.brands), 'brand')}" if spec.stack else ""
            drivers = f"{counted(len(spec.drivers), 'driver')} ({quoted(spec.drivers, 3)})"
            say(f"Chose “{spec.outcome}” as the outcome, with {drivers}{brands}{weight}.")
            return spec
    raise ChoiceError("Give --outcome and --drivers, or --load a saved analysis.")


def _story(asked: Namespace, survey: Survey, spec: Spec) -> Story:
    def shares() -> Result:
        if not asked.accept_proposals:
            return Result.of(survey, spec)
        result, questions = answered(survey, spec)
        for one in questions:
            say(f"{quoted(one.columns, 3)}: {one.proposal.label}.")
        return result

    return Story.of(_task("Resampling", _task("Working out the shares", shares).with_intervals))


def _tell_changes(saved: Saved, survey: Survey, board: Storyboard) -> None:
    fitting = saved.fitting(survey)
    for note in dict.fromkeys([*(match.sentence for match in fitting.changes), *fitting.notes]):
        say(str(note))
    if any(deck.headlines for deck in board.decks):
        for item in filter(board.is_outdated, [*board.slides, *board.lines]):
            name = board.lead(item) if item in board.lines else board.name(item)
            say(f"The finding of “{name}” changed, so it has new wording.")


def _printed(asked: Namespace, board: Storyboard) -> str:
    """Of several analyses, the JSON has the first at its top, and all of them under `analyses`."""
    named, several = dict(zip(board.analysis_names, board.stories, strict=True)), board.stories[1:]
    if not asked.json:
        parts = (
            f"== {inert(name)} ==\n\n" * bool(several) + as_text(one) for name, one in named.items()
        )
        return "\n\n".join(parts)
    each = [{"name": name} | as_json(story) for name, story in named.items()]
    return json.dumps(each[0] | ({"analyses": each} if several else {}), indent=1)
