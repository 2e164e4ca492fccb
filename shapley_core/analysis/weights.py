"""The respondents' weights: read, checked and capped."""

import re

import numpy as np

from shapley_core.analysis.spec import FitSpec
from shapley_core.common.questions import Option, Question
from shapley_core.common.words import counted
from shapley_core.engine.kernels import Floats
from shapley_core.errors import DataError
from shapley_core.survey import Column, Survey, language

_MANY_BLANKS = 0.1
_INITIAL = re.compile(r"[wnf]\d?", re.IGNORECASE)
"""A statistician's name for a weight or a count of cases."""


def weights_of(survey: Survey, spec: FitSpec) -> Floats:
    if spec.weight is None:
        return np.ones(survey.n_rows)
    weights = survey[spec.weight].scores()
    if negative := int((weights < 0).sum()):
        raise DataError(
            f"The weight “{spec.weight}” has negative values, in {negative:,} of "
            f"{len(weights):,} rows. Correct them, or choose another weight."
        )
    if not (weights > 0).any():
        raise DataError(f"The weight “{spec.weight}” is zero or blank in every row.")
    if _use(survey, spec, spec.weight) == "fill_blanks":
        weights[np.isnan(weights)] = weights[weights > 0].mean()
    return weights


def _use(survey: Survey, spec: FitSpec, weight: str) -> str | None:
    return spec.weight_use.get(survey.resolve(weight), spec.weight_use.get(weight))


def weight_questions(survey: Survey, spec: FitSpec) -> list[Question]:
    """What to ask about a prepared survey's weight: whether it is one, and about its blanks."""
    if spec.weight is None or _use(survey, spec, spec.weight):
        return []
    column = survey[spec.weight]
    unweighted = Option("Do not weight", {"weight": None})
    as_is = {"weight_use": {column.name: "as_is"}}
    if mistake := _mistaken_for(column):
        options = [
            Option(f"Weight by “{name}”", {"weight": name}) for name in _weights(survey, spec)
        ]
        options.append(unweighted)
        if column.scoring.scores is not None:
            options.append(Option("Weight by it all the same", as_is))
        text = f"“{column.short_label}” looks like {mistake}. Is it the weight?"
        reason = "Each respondent would count as many times as their value here."
        given = column.answers() if column.kind in ("scale", "binary") else ()
        answers = tuple((answer.label, answer.count) for answer in given if answer.count)
        return [Question("weight", (column.name,), text, tuple(options), reason, answers)]
    if column.scoring.scores is None:
        return []
    blank, people = _blanks(survey, spec, column)
    if not _MANY_BLANKS * people < blank < people:
        return []
    fill = Option("Give them the average weight", {"weight_use": {column.name: "fill_blanks"}})
    return [
        Question(
            "blank weights",
            (column.name,),
            f"“{column.short_label}” is blank for {blank:,} of {counted(people, 'respondent')}. "
            "Should they be left out?",
            (Option(f"Leave out the {blank:,}", as_is), fill, unweighted),
            "A respondent with no weight cannot be counted.",
        )
    ]


def _is_named_weight(column: Column) -> bool:
    return language.says("weight", column.name) or language.says("weight", column.label)


def _mistaken_for(column: Column) -> str | None:
    """What a column holds, where that is plainly not weights."""
    kinds = {"id": "an ID", "binary": "a yes/no question", "scale": "a rating", "date": "a date"}
    scores, cells = column.scoring.scores, column.cells
    worded = column.scoring.from_words or len(cells.labels) > 1 or column.scoring.blank == 0
    if scores is None or (worded and column.kind != "number"):
        return kinds.get(column.kind)
    given = column.scores()
    given = given[~np.isnan(given)]
    if not len(given) or np.any(given % 1) or _is_named_weight(column):
        return None
    if column.kind in ("scale", "number") and _INITIAL.fullmatch(column.name):
        return None
    if column.kind == "scale" and given.max() < 4 and column.battery is None:
        return None  # 1, 2 and 3 are as likely to count cases.
    if language.says("duration", column.label) or language.says("demographic", column.label):
        return "an answer or a timing"
    all_differ = len(given) > 30 and len(np.unique(given)) == len(given)
    return "an ID" if all_differ else kinds.get(column.kind)


def _weights(survey: Survey, spec: FitSpec) -> list[str]:
    """The first column that is named as a weight and holds one."""
    taken = {spec.outcome, *spec.drivers, *spec.controls}
    named = (survey[n] for n in survey.names if language.says("weight", n) and n not in taken)
    return [c.name for c in named if c.kind == "number" and not _mistaken_for(c)][:1]


def _blanks(survey: Survey, spec: FitSpec, weight: Column) -> tuple[int, int]:
    """The people with no weight, and all people, among those who answered the outcome."""
    person = np.arange(survey.n_rows) if survey.person is None else survey.person
    asked = survey[spec.outcome].groups()[0] >= 0 if spec.outcome else np.ones(len(person), bool)
    blank = asked & np.isnan(weight.scores())
    return len(np.unique(person[blank])), len(np.unique(person[asked]))


def capped(weights: Floats, most: float) -> Floats:
    """Capping lowers the mean: with k weights capped, the cap is most · rest / (n − most · k)."""
    ordered = np.sort(weights)[::-1]
    rest, room = np.cumsum(ordered[::-1])[::-1], len(weights) - most * np.arange(len(weights))
    count = int(np.argmax(ordered * room <= most * rest))
    return np.asarray(np.minimum(weights, most * rest[count] / room[count]))
