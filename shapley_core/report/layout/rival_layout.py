"""What a chart of the focus against its rivals shows, on the screen and the slide alike."""

from shapley_core.report.exhibit import Rivals, Standing, Tone
from shapley_core.report.layout.geometry import AxisScale, score_scale

GAP_TONES: dict[str | None, Tone] = {"lead": "main", "lag": "negative", None: "muted"}
_ARROWS = {"lead": " ▲", "lag": " ▼", None: ""}


def rival_scale(exhibit: Rivals) -> AxisScale:
    scores = (score for row in exhibit.rows for score in (row.focus, row.benchmark, *row.rivals))
    return score_scale([score for score in scores if score is not None], exhibit.bounds)


def figure_headings(exhibit: Rivals) -> tuple[str, str, str]:
    return exhibit.focus, exhibit.benchmark, "Gap"


def figures_of(row: Standing) -> tuple[str, str, str]:
    return row.texts[0], row.texts[1], row.texts[2] + _ARROWS[row.verdict]


def rival_legend(exhibit: Rivals) -> list[tuple[str, Tone]]:
    others: list[tuple[str, Tone]] = [("Others", "muted")] if exhibit.rivals else []
    return [(exhibit.focus, "focus"), (exhibit.benchmark, "total"), *others]
