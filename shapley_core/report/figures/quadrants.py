"""The priority map. A point with no label gives its name when it is pointed at."""

from shapley_core.report.exhibit import Quadrants
from shapley_core.report.figures.parts import (
    NARROWEST,
    SMALL,
    Json,
    annotation,
    hover_text,
    inert,
    strokes,
    tall,
    ticked_axis,
)
from shapley_core.report.layout.map_layout import lay_out_map
from shapley_core.report.layout.palette import Palette, blend
from shapley_core.report.layout.point_labels import MapLabel
from shapley_core.report.layout.text import Font


def map_figure(exhibit: Quadrants, palette: Palette) -> tuple[list[Json], Json]:
    points = exhibit.points
    height = min(max(380, 300 + 9 * len(points)), 560)
    y_title, left = _title(exhibit.y_title, height, palette)
    width = NARROWEST - (left := left + 42) - 16
    x_title, bottom = _title(exhibit.x_title, width, palette)
    # Plotly sets lines a little further apart than a slide does.
    plan = lay_out_map(exhibit, Font(SMALL.size * 1.07, SMALL.stretch / 1.07), width, height)

    def note(label: MapLabel, colour: str, *, bold: bool = False) -> Json:
        side = ("center", "left", "right")[label.side]
        lift = label.anchor[1] - (label.box[1] + label.box[3]) / 2
        text = inert(label.lines, bold=bold)
        return annotation(
            text,
            *plan.values_at(label.anchor),
            colour,
            SMALL,
            xanchor=side,
            align=side,
            yshift=lift,
        )

    x, y = exhibit.split
    cross = [(x, plan.y.low, x, plan.y.high), (plan.x.low, y, plan.x.high, y)]
    leaders = [
        (points[index].x, points[index].y, *plan.values_at(label.anchor))
        for index, label in plan.labels.items()
        if label.leader
    ]
    markers = {
        "type": "scatter",
        "mode": "markers",
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "marker": {
            "size": 11,
            "color": [palette.tones[point.tone] for point in points],
            "symbol": ["diamond" if point.tone == "negative" else "circle" for point in points],
            "line": {"color": palette.paper, "width": 1},
        },
        "hovertext": [
            hover_text(point.label, f"{exhibit.y_title}: {point.y:.3g}")
            + f"<br>{hover_text(f'{exhibit.x_title}: {point.x:.3g}')}"
            for point in points
        ],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    traces = [strokes(cross, palette.tones["muted"]), strokes(leaders, palette.soft_ink, 0.7)]
    bottom += 30
    return [*traces, markers], {
        "height": round(8 + height + bottom),
        "margin": {"l": left, "r": 16, "t": 8, "b": bottom, "autoexpand": False},
        "plot_bgcolor": blend(palette.paper, palette.tones["main"], 0.05),
        "annotations": [
            *(note(corner, palette.tones["main"], bold=True) for corner in plan.corners),
            *(note(label, palette.ink) for label in plan.labels.values()),
        ],
        "xaxis": ticked_axis(plan.x, (point.x for point in points), palette) | {"title": x_title},
        "yaxis": ticked_axis(plan.y, (point.y for point in points), palette) | {"title": y_title},
    }


def _title(text: str, room: float, palette: Palette) -> tuple[Json, float]:
    """An axis title, and the margin that it takes."""
    lines = SMALL.wrap(text, room)
    font = {"size": SMALL.size, "color": palette.soft_ink}
    return {"text": inert(lines), "font": font, "standoff": 8}, tall(len(lines), SMALL) + 12
