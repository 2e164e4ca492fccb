"""From bytes to a Survey: readers, header layouts, answer scales, brand grids and waves."""

from shapley_core.survey.column import Answer, Column
from shapley_core.survey.prepare.grids.find import find_grid
from shapley_core.survey.prepare.grids.gaps import grid_questions
from shapley_core.survey.prepare.groups import Grouped, groups_of, unhidden
from shapley_core.survey.prepare.matching import Match, Outline, match_columns, outline
from shapley_core.survey.prepare.preparation import Groups, Period, Preparation, Range, Stack
from shapley_core.survey.prepare.recodes import Recode
from shapley_core.survey.prepare.stacking import BRAND
from shapley_core.survey.prepare.waves import WAVE, add_wave
from shapley_core.survey.read.files import Source, read_survey
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.scoring.scores import Kind
from shapley_core.survey.survey import Survey

__all__ = [
    "BRAND",
    "WAVE",
    "Answer",
    "Column",
    "Grouped",
    "Groups",
    "Kind",
    "Match",
    "Outline",
    "Period",
    "Preparation",
    "Range",
    "ReadOptions",
    "Recode",
    "Source",
    "Stack",
    "Survey",
    "add_wave",
    "find_grid",
    "grid_questions",
    "groups_of",
    "match_columns",
    "outline",
    "read_survey",
    "unhidden",
]
