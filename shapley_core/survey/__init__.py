"""From bytes to a Survey: readers, header layouts, answer scales, brand grids and waves."""

from shapley_core.survey.column import Answer, Column
from shapley_core.survey.preparation import Preparation, ReadOptions, Recode, Stack
from shapley_core.survey.reading import Source, read_survey
from shapley_core.survey.scoring import Kind
from shapley_core.survey.stacking import BRAND
from shapley_core.survey.survey import Survey

__all__ = [
    "BRAND",
    "Answer",
    "Column",
    "Kind",
    "Preparation",
    "ReadOptions",
    "Recode",
    "Source",
    "Stack",
    "Survey",
    "read_survey",
]
