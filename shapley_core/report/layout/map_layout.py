"""The priority map's axes, and labels that do not collide, for the screen and the slide alike.

Positions are in the unit of the font size, from the top left of the plot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shapley_core.report.exhibit import Quadrants
from shapley_core.report.layout.geometry import GAP, AxisScale, round_scale
from shapley_core.report.layout.text import Font, overhang

Array = NDArray[np.float64]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_ANGLES = np.radians([0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
# How far a label may stand from its point, in font sizes. All but the first need a leader line.
_NEAR = np.array([0.75, 1.9, 2.8, 3.8, 5.0])
_FAR = np.concatenate([_NEAR, np.arange(6.0, 40.0, 1.2)])
_MOST_NAME_LINES = 3
_LEADERS = 5
"""So many of the first points may be labelled from afar, if there is no room near them."""
# A label's cost is its distance plus a price for each fault. These are the dearest faults.
_CROSSED, _COVERED, _OUTSIDE = 1e3, 1e6, 1e9


@dataclass(frozen=True)
class MapLabel:
    lines: tuple[str, ...]
    box: Box
    anchor: tuple[float, float]
    """The spot on the box's edge that faces its point. Stretching the plot about the anchors
    moves the boxes apart, so labels placed on a narrow plot also suit any wider one."""
    side: int
    """1 if the box lies right of its anchor, -1 if left, 0 if centred on it."""
    leader: bool = False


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
    values = np.array([*((point.x, point.y) for point in exhibit.points), exhibit.split])
    x, y = (round_scale(values[:, axis].tolist(), 0.07, 10) for axis in (0, 1))
    corners = _corners(exhibit.corners, font.bold, width, height)
    corner_boxes = np.array([corner.box for corner in corners])

    def locate() -> Array:
        return np.array([(x.fraction(a) * width, (1 - y.fraction(b)) * height) for a, b in values])

    for _ in range(3):
        # The axes grow until no point, and neither line, runs through a quadrant's name.
        places = locate()
        covered = _overlaps(corner_boxes, _around(places, font.size / 2)).any(axis=1)
        cut = (corner_boxes[:, :2] - GAP < places[-1]) & (places[-1] < corner_boxes[:, 2:] + GAP)
        covered |= cut[:, 1]
        x = x.extended(below=int(cut[::2, 0].any()), above=int(cut[1::2, 0].any()))
        y = y.extended(below=int(covered[2:].any()), above=int(covered[:2].any()))
    spots = locate()
    board = _Board(spots[:-1], spots[-1], corner_boxes, font, np.array([width, height]))
    names = {
        index: _shapes(point.label, font, width, index < _LEADERS)
        for index, point in enumerate(exhibit.points)
        if point.named
    }
    if not board.name_all(names):
        board.clear()
        for index, shapes in names.items():
            if not board.place(index, shapes, _NEAR) and index < _LEADERS:
                board.place(index, shapes, _FAR)
    labels = dict(sorted(board.labels.items()))
    places = tuple((a, b) for a, b in spots[:-1].tolist())
    return MapPlan(x, y, places, labels, corners, (width, height))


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


def _shapes(name: str, font: Font, width: float, leading: bool) -> list[tuple[str, ...]]:
    """The ways to wrap a name, widest first. Only a leading point may take many lines."""
    widest = min(19 * font.size, width * 0.36)
    narrow = max(0.62 * min(widest, font.width(name)), font.width(*name.split()))
    shapes = (tuple(font.wrap(name, room)) for room in (widest, min(narrow, widest)))
    most = _MOST_NAME_LINES * (2 if leading else 1)
    return [lines for lines in dict.fromkeys(shapes) if len(lines) <= most]


def _around(spots: Array, radius: float) -> Array:
    return np.hstack([spots - radius, spots + radius])


def _overlaps(a: Array, b: Array) -> NDArray[np.bool_]:
    """For each box of `a`, which boxes of `b` it meets."""
    a = a[:, None]
    across = (a[..., 0] < b[:, 2]) & (b[:, 0] < a[..., 2])
    return across & (a[..., 1] < b[:, 3]) & (b[:, 1] < a[..., 3])


class _Board:
    """The points, and the labels and leader lines placed so far."""

    _ALONG = np.linspace(0.2, 0.95, 6)[:, None]

    def __init__(self, spots: Array, split: Array, corners: Array, font: Font, size: Array) -> None:
        self.spots, self.split, self.font, self.size = spots, split, font, size
        self.markers = _around(spots, font.size * 0.48)
        margin = np.array([-0.3, -0.2, 0.3, 0.2]) * font.size
        self.fixed = np.vstack([corners + margin, self.markers])
        self.clear()

    def clear(self) -> None:
        self.labels: dict[int, MapLabel] = {}
        self.boxes = np.full((len(self.spots), 4), np.nan)
        self.leaders = np.full((len(self.spots), len(self._ALONG), 4), np.nan)

    def crowded_first(self) -> list[int]:
        apart = np.linalg.norm((self.spots[:, None] - self.spots) / (3, 1), axis=2)
        crowding = np.exp(-apart / (2 * self.font.size)).sum(axis=1)
        return [int(index) for index in np.argsort(-crowding, kind="stable")]

    def name_all(self, names: dict[int, list[tuple[str, ...]]]) -> bool:
        """Try a few orders, each starting with the points that were last left without room."""
        order = [index for index in self.crowded_first() if index in names]
        for _ in range(6):
            self.clear()
            left = [index for index in order if not self.place(index, names[index], _NEAR)]
            if not left or len(left) > 5 or not all(names.values()):
                break
            order = left + [index for index in order if index not in left]
        return not left

    def place(self, index: int, shapes: list[tuple[str, ...]], reach: Array) -> bool:
        """Give a point the best free label, if there is one."""
        others = np.arange(len(self.spots)) != index
        options = [self._best(index, others, lines, reach) for lines in shapes]
        if not options:
            return False
        cost, label = min(options, key=lambda option: option[0])
        if cost >= _CROSSED:
            return False
        self.labels[index], self.boxes[index] = label, label.box
        spot = self.spots[index]
        path = _around(spot + self._ALONG * (label.anchor - spot), 1.5)
        self.leaders[index] = path if label.leader else np.nan
        return True

    def _best(
        self, index: int, others: NDArray[np.bool_], lines: tuple[str, ...], reach: Array
    ) -> tuple[float, MapLabel]:
        """The cheapest place for these lines, and its cost."""
        spot, em = self.spots[index], self.font.size
        tall = len(lines) * self.font.line + 2 * em * overhang("".join(lines))
        half = np.array([self.font.width(*lines), tall]) / 2
        distance = np.repeat(reach, len(_DIRECTIONS))
        direction = np.tile(_DIRECTIONS, (len(reach), 1))
        anchors = spot + direction * distance[:, None] * em
        sides = np.column_stack([np.sign(direction[:, 0]), np.trunc(direction[:, 1] * 1.2)])
        centres = anchors + sides * half
        boxes = np.hstack([centres - half, centres + half])
        padded = boxes + np.array([-0.3, -0.08, 0.3, 0.08]) * em
        led = distance > reach[0]

        taken = self.boxes[others]
        covers = _overlaps(padded, taken).sum(axis=1) + _overlaps(boxes, self.fixed).sum(axis=1)
        outside = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > self.size).any(axis=1)
        leaders = self.leaders[others].reshape(-1, 4)
        paths = _around((spot + self._ALONG[:, None] * (anchors - spot)).reshape(-1, 2), 1.5)

        def path_meets(obstacles: Array) -> NDArray[np.bool_]:
            met = _overlaps(paths, obstacles).any(axis=1).reshape(len(self._ALONG), -1)
            return np.asarray(met.any(axis=0) & led)

        crosses = _overlaps(boxes, leaders[~np.isnan(leaders[:, 0])]).any(axis=1)
        crosses |= path_meets(taken)
        # Without a leader line, a label that touches another point could be read as its name.
        mistakable = _overlaps(boxes, _around(self.spots[others], em * 0.95)).any(axis=1) & ~led
        on_split = ((boxes[:, :2] < self.split) & (self.split < boxes[:, 2:])).sum(axis=1)
        cost = (
            distance
            + np.tile(np.linspace(0, 0.6, len(_DIRECTIONS)), len(reach))
            + 0.4 * len(lines)
            + 0.9 * on_split
            + 2.5 * mistakable
            + 2.0 * path_meets(self.markers[others])
            + _CROSSED * crosses
            + _COVERED * covers
            + _OUTSIDE * outside
        )
        best = int(cost.argmin())
        box, anchor = tuple(boxes[best].tolist()), tuple(anchors[best].tolist())
        return float(cost[best]), MapLabel(lines, box, anchor, int(sides[best, 0]), bool(led[best]))
