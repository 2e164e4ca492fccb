"""What a chart of the focus against its rivals shows, on the screen and the slide alike."""

from collections.abc import Sequence

from shapley_core.report.exhibit import Rivals, Standing, Tone
from shapley_core.report.layout.geometry import AxisScale, score_scale

GAP_TONES: dict[str | None, Tone] = {"lead": "main", "lag": "negative", None: "muted"}
_ARROWS = {"lead": " ▲", "lag": " ▼", None: ""}


def rival_scale(exhibit: Rivals) -> AxisScale:
    scores = (score for row in exhibit.rows for score in (row.focus, row.benchmark, *row.rivals))
    return score_scale([score for score in scores if score is not None], exhibit.bounds)


def rival_scores(rows: Sequence[Standing], number: int, scale: AxisScale) -> list[float | None]:
    """One rival's dots, but for those that the focus's or the benchmark's dot would hide."""
    near = 0.015 * (scale.high - scale.low)

    def shown(row: Standing) -> float | None:
        score, ahead = row.rivals[number], (row.focus, row.benchmark)
        hidden = score is None or any(x is not None and abs(x - score) < near for x in ahead)
        return None if hidden else score

    return list(map(shown, rows))


def figure_headings(exhibit: Rivals) -> tuple[str, str, str]:
    return exhibit.focus, exhibit.benchmark, "Gap"


def figures_of(row: Standing) -> tuple[str, str, str]:
    return row.texts[0], row.texts[1], row.texts[2] + _ARROWS[row.verdict]


def rival_legend(exhibit: Rivals) -> list[tuple[str, Tone]]:
    others: list[tuple[str, Tone]] = [("Others", "muted")] if exhibit.rivals else []
    return [(exhibit.focus, "focus"), (exhibit.benchmark, "total"), *others]
