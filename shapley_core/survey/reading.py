"""From a file or a DataFrame to a Survey."""

from pathlib import Path
from typing import IO

import pandas as pd

from shapley_core.survey.batteries import headings_of
from shapley_core.survey.cells import Cells
from shapley_core.survey.evidence import scored
from shapley_core.survey.survey import Survey

Source = str | Path | IO[bytes] | pd.DataFrame | Survey


def read_survey(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Survey:
    """Read a survey from a path, an open binary file or a DataFrame."""
    if isinstance(source, Survey):
        return source
    frame = source if isinstance(source, pd.DataFrame) else pd.read_csv(source)
    frame = frame.rename(columns=str)
    headings = headings_of({column: column for column in frame.columns})
    return Survey(
        name or (Path(source).name if isinstance(source, str | Path) else "The table"),
        len(frame),
        headings,
        lambda column: scored(headings[column], Cells.of(frame[column])),
        len(frame),
    )
