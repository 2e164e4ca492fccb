"""What to ask about an analysis's brand grid and weight before showing its result."""

from shapley_core.analysis.spec import FitSpec
from shapley_core.analysis.weights import weight_questions
from shapley_core.common.questions import Question
from shapley_core.survey import Survey, grid_questions


def preparation_questions(source: Survey, spec: FitSpec) -> list[Question]:
    """`source` is the survey as it was read."""
    survey = source.prepare(spec)
    return [
        *grid_questions(survey, spec, spec.outcome, spec.drivers),
        *weight_questions(survey, spec),
    ]
