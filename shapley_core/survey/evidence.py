"""Scores a column from the evidence in its values."""

import numpy as np

from shapley_core.survey.cells import Cells, Mask
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.scoring import Scoring


def scored(heading: Heading, cells: Cells) -> Column:
    """The column of these cells."""

    def score(missing: Mask) -> Scoring:
        if cells.values.dtype.kind != "f":
            return Scoring("date" if cells.values.dtype.kind == "M" else "category", missing)
        scores = np.where(missing, np.nan, cells.values)
        points = set(scores[:20].tolist())
        if points <= {0, 1}:
            return Scoring("binary", missing, scores, (0.0, 1.0))
        if points <= set(range(11)):
            return Scoring("scale", missing, scores, (min(1.0, *points), max(points)))
        return Scoring("number", missing, scores)

    return Column(heading, cells, score(np.zeros(len(cells.values), bool)), score)
