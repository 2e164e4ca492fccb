"""Which of the user's choices still hold when the columns change."""

from contextlib import suppress

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.saved import Saved
from shapley_core.common.questions import OpenQuestion
from shapley_core.common.words import counted, quoted
from shapley_core.errors import ShapleyError
from shapley_core.survey import Preparation, Survey
from shapley_core.survey.prepare.grids.edits import with_sources_renamed


def check(spec: Spec, survey: Survey) -> None:
    """Raise the refusal, if any, that these changes to the answers would meet later."""
    with suppress(OpenQuestion):  # It is asked where the results are shown.
        prepared = survey.prepare(spec)
        for name in (*spec.recodes, *spec.averages):
            if name in prepared:
                prepared[name]


def pruned(spec: Spec, survey: Survey) -> Spec:
    """The Spec without the choices that name a column which the survey, once stacked, lacks."""
    if spec.stack:
        absent = {
            name
            for names in spec.stack.questions.values()
            for name in names
            if name and name not in survey
        }
        stack = with_sources_renamed(spec.stack, dict.fromkeys(absent))
        spec = spec.with_(stack=stack if stack.questions else None)
    columns = {*survey.prepare(Preparation(stack=spec.stack)).names, *spec.averages}
    return spec.renamed({name: None for name in spec.columns if name not in columns})


def _lost(before: Spec, after: Spec) -> list[str]:
    """The columns that no choice refers to any more."""
    remaining = set(after.columns)
    return [name for name in before.columns if name not in remaining]


def carried(spec: Spec, old: Survey, new: Survey) -> tuple[Spec, list[str]]:
    """The choices made on one file that fit another, and notes on what became of them."""
    saved = Saved.of(old, spec)
    fitting = saved.fitting(new)
    kept = saved.applied(new, {match.name: None for match in fitting.undecided})
    if not _works(Spec(stack=kept.stack), new):
        kept = kept.with_(stack=None)
    kept = pruned(kept, new)
    unfit = [
        name
        for name, recode in kept.recodes.items()
        if not _works(Spec(stack=kept.stack, recodes={name: recode}), new)
    ]
    kept = kept.renamed(dict.fromkeys(unfit))
    if not _works(kept.with_(filters={}), new):
        kept = pruned(kept.with_(averages={}), new)
    if not _works(kept, new):
        kept = kept.with_(filters={})
    if not kept.columns and not kept.stack:
        # Settings such as the model were chosen for an analysis of which nothing is left.
        return Spec(read=new.read), []

    notes = ["Your choices carry over from the file before.", *fitting.notes]
    followed = {m.name: m.found for m in fitting.changes if m not in fitting.undecided}
    if gone := _lost(spec.renamed(followed), kept):
        notes.append(f"Left out, as missing or changed here: {quoted(gone)}.")
    if spec.filters and not kept.filters:
        notes.append("The filter does not fit this file, and is off.")
    if followed:
        example = next(match.sentence for match in fitting.changes if match.name in followed)
        notes.append(f"Kept, though changed: {counted(len(followed), 'column')}. {example}")
    return kept, notes


def _works(spec: Spec, survey: Survey) -> bool:
    try:
        check(spec, survey)
    except ShapleyError:
        return False
    return True
