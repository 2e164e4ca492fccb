"""The questions on scoring that have to be settled before a result is shown."""

from collections.abc import Iterable

from shapley_core.analysis.spec import FitSpec
from shapley_core.common.questions import Question
from shapley_core.survey import Preparation, Survey


def scoring_questions(survey: Survey, spec: FitSpec) -> list[Question]:
    """The open questions on the columns that this analysis uses, once for each battery.

    `survey` is as it was read, before the Spec prepares it.
    """
    return open_questions(survey, spec, filter(None, (spec.outcome, *spec.drivers, *spec.controls)))


def open_questions(survey: Survey, spec: Preparation, names: Iterable[str]) -> list[Question]:
    """The open questions on these columns, once for each battery."""
    prepared = survey.prepare(spec)
    asked = (prepared[name].question for name in names if name in prepared)
    return list({(one.kind, one.columns): one for one in asked if one}.values())
