"""Key driver analysis by Shapley value regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shapley_core.analysis.api import analyze, compare
    from shapley_core.analysis.result import Result
    from shapley_core.analysis.segments.comparison import Comparison
    from shapley_core.analysis.segments.outcomes import Outcomes
    from shapley_core.analysis.spec import Cut, Focus, Spec
    from shapley_core.analysis.study.saved import load_analysis, load_study
    from shapley_core.analysis.suggest import suggest
    from shapley_core.analysis.worked import shapley_values
    from shapley_core.common.questions import OpenQuestion
    from shapley_core.errors import ShapleyError
    from shapley_core.report.exports import export
    from shapley_core.survey import Groups, Range, Stack, Survey, add_wave, find_grid, read_survey

__all__ = [
    "Comparison",
    "Cut",
    "Focus",
    "Groups",
    "OpenQuestion",
    "Outcomes",
    "Range",
    "Result",
    "ShapleyError",
    "Spec",
    "Stack",
    "Survey",
    "add_wave",
    "analyze",
    "compare",
    "export",
    "find_grid",
    "load_analysis",
    "load_study",
    "read_survey",
    "shapley_values",
    "suggest",
]
_HOMES = (
    "errors",
    "common.questions",
    "survey",
    "analysis.api",
    "analysis.segments.outcomes",
    "analysis.suggest",
    "analysis.worked",
    "analysis.study.saved",
    "report.exports",
)


def __getattr__(name: str) -> Any:
    """Import on first use, so that the app's first screen does not wait for the engine."""
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                globals()[name] = found
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
