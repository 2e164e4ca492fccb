"""The priority map's axes, and labels that do not collide, for the screen and the slide alike.

Positions are in the unit of the font size, from the top left of the plot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from shapley_core.report.exhibit import Quadrants
from shapley_core.report.layout.geometry import GAP, AxisScale, round_scale
from shapley_core.report.layout.point_labels import (
    FAR,
    NEAR,
    LabelBoard,
    MapLabel,
    Spot,
    around,
    meets,
)
from shapley_core.report.layout.text import Font

_MOST_NAME_LINES = 3
_LEADERS = 5
"""So many of the first points may be labelled from afar, if there is no room near them."""


@dataclass(frozen=True)
class MapPlan:
    x: AxisScale
    y: AxisScale
    spots: tuple[tuple[float, float], ...]
    labels: dict[int, MapLabel]
    """By the point's index, for those that are named and have room."""
    corners: tuple[MapLabel, ...]
    size: tuple[float, float]

    def values_at(self, spot: tuple[float, float]) -> tuple[float, float]:
        """What the axes read at a position on the plot."""
        return self.x.value(spot[0] / self.size[0]), self.y.value(1 - spot[1] / self.size[1])


def lay_out_map(exhibit: Quadrants, font: Font, width: float, height: float) -> MapPlan:
    """Label every named point if that can be done; otherwise the first have first claim."""
    xs, ys = zip(*((point.x, point.y) for point in exhibit.points), exhibit.split, strict=True)
    x, y = round_scale(xs, 0.07, 10), round_scale(ys, 0.07, 10)
    corners = _corners(exhibit.corners, font.bold, width, height)
    boxes = {n: corner.box for n, corner in enumerate(corners) if exhibit.corners[n]}

    def locate() -> list[Spot]:
        pairs = zip(xs, ys, strict=True)
        return [(x.fraction(a) * width, (1 - y.fraction(b)) * height) for a, b in pairs]

    # The axes grow until no point, and neither line, runs through a quadrant's name.
    for _ in range(3):
        *spots, (across, down) = locate()
        markers = [around(spot, font.size / 2) for spot in spots]
        markers.append((0, down - GAP, width, down + GAP))
        covered = {n for n, box in boxes.items() if meets(box, markers)}
        cut = {n for n, box in boxes.items() if box[0] - GAP < across < box[2] + GAP}
        x = x.extended(below=bool(cut & {0, 2}), above=bool(cut & {1, 3}))
        y = y.extended(below=bool(covered & {2, 3}), above=bool(covered & {0, 1}))
    *spots, split = locate()
    board = LabelBoard(spots, split, boxes.values(), font, (width, height))
    names = {
        index: _wrappings(point.label, font, width, index < _LEADERS)
        for index, point in enumerate(exhibit.points)
        if point.named
    }
    if not board.place_all(names):
        board.clear()
        for index, wrappings in names.items():
            if not board.place(index, wrappings, NEAR) and index < _LEADERS:
                board.place(index, wrappings, FAR)
    labels = dict(sorted(board.labels.items()))
    return MapPlan(x, y, tuple(spots), labels, tuple(corners[n] for n in boxes), (width, height))


def _corners(names: Sequence[str], font: Font, width: float, height: float) -> tuple[MapLabel, ...]:
    labels = []
    for index, name in enumerate(names):
        lines = font.wrap(name, max(width * 0.22, font.width(*name.split())))
        wide, tall = font.width(*lines), len(lines) * font.line
        left = width - GAP - wide if index % 2 else GAP
        top = height - GAP / 2 - tall if index > 1 else GAP / 2
        anchor = (left + wide * (index % 2), top + tall / 2)
        box = (left, top, left + wide, top + tall)
        labels.append(MapLabel(tuple(lines), box, anchor, -1 if index % 2 else 1))
    return tuple(labels)


def _wrappings(name: str, font: Font, width: float, leading: bool) -> list[tuple[str, ...]]:
    """The ways to wrap a name, widest first. Only a leading point may take many lines."""
    widest = min(19 * font.size, width * 0.36)
    narrow = max(0.62 * min(widest, font.width(name)), font.width(*name.split()))
    wrappings = (tuple(font.wrap(name, room)) for room in (widest, min(narrow, widest)))
    most = _MOST_NAME_LINES * (2 if leading else 1)
    return [lines for lines in dict.fromkeys(wrappings) if len(lines) <= most]
