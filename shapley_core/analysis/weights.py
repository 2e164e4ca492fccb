"""The respondents' weights: read, checked and capped."""

import numpy as np

from shapley_core.analysis.spec import FitSpec
from shapley_core.engine.kernels import Floats
from shapley_core.errors import DataError
from shapley_core.survey import Survey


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
    return weights


def capped(weights: Floats, most: float) -> Floats:
    """Capping lowers the mean: with k weights capped, the cap is most · rest / (n − most · k)."""
    ordered = np.sort(weights)[::-1]
    rest, room = np.cumsum(ordered[::-1])[::-1], len(weights) - most * np.arange(len(weights))
    count = int(np.argmax(ordered * room <= most * rest))
    return np.asarray(np.minimum(weights, most * rest[count] / room[count]))
