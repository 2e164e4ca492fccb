"""From bytes to a Survey: readers, header layouts, answer scales, brand grids and waves."""

from shapley_core.survey.column import Answer, Column
from shapley_core.survey.grids import find_grid
from shapley_core.survey.matching import Match, Outline, match_columns, outline
from shapley_core.survey.preparation import Preparation, ReadOptions, Recode, Stack
from shapley_core.survey.reading import Source, read_survey
from shapley_core.survey.scoring import Kind
from shapley_core.survey.stacking import BRAND
from shapley_core.survey.survey import Survey
from shapley_core.survey.waves import WAVE, add_wave

__all__ = [
    "BRAND",
    "WAVE",
    "Answer",
    "Column",
    "Kind",
    "Match",
    "Outline",
    "Preparation",
    "ReadOptions",
    "Recode",
    "Source",
    "Stack",
    "Survey",
    "add_wave",
    "find_grid",
    "match_columns",
    "outline",
    "read_survey",
]
