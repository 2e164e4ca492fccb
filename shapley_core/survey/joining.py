"""Several columns end to end: a question over its brands, or over its waves."""

from collections.abc import Sequence

import numpy as np

from shapley_core.survey.cells import Cells
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.evidence import scored


def joined(heading: Heading, parts: Sequence[Column | None], sizes: Sequence[int]) -> Column:
    """One column from several; None stands for that many blank rows."""
    pieces = [p.scores() if p else np.full(n, np.nan) for p, n in zip(parts, sizes, strict=True)]
    return scored(heading, Cells.of(np.concatenate(pieces)))
