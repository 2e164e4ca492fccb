"""Everything that can be asked of one analysis, as immutable records."""

from shapley_core.analysis.spec.advice import Focus
from shapley_core.analysis.spec.modelling import MAX_RESAMPLES, Cut, Missing, Model, Modelling
from shapley_core.analysis.spec.presentation import Deck, Headline, Presentation
from shapley_core.analysis.spec.segments import MIN_TO_SHOW, Segments
from shapley_core.analysis.spec.spec import FitSpec, Spec

__all__ = [
    "MAX_RESAMPLES",
    "MIN_TO_SHOW",
    "Cut",
    "Deck",
    "FitSpec",
    "Focus",
    "Headline",
    "Missing",
    "Model",
    "Modelling",
    "Presentation",
    "Segments",
    "Spec",
]
