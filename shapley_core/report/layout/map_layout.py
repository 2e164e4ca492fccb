"""The priority map's axes, and labels that do not collide, for the screen and the slide alike.

Positions are in the unit of the font size, from the top left of the plot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shapley_core.report.exhibit import Point, Quadrants
from shapley_core.report.layout.geometry import GAP, Scale, round_scale
from shapley_core.report.layout.text import Font, clean

Array = NDArray[np.float64]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_ANGLES = np.radians([0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
# How far a label may stand from its point, in font sizes. All but the first need a leader line.
_NEAR = np.array([0.75, 1.9, 2.8, 3.8, 5.0])
_FAR = np.concatenate([_NEAR, np.arange(6.0, 40.0, 1.2)])
_MOST_NAME_LINES = 3
_CROWD = 20
# A label's cost is its distance plus a price for each fault. These are the dearest faults.
_UNMISTAKABLE, _CROSSED, _COVERED, _OUTSIDE = 3.6, 1e3, 1e6, 1e9


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]
    box: Box
    anchor: tuple[float, float]
    """The spot on the box's edge that faces its point. Stretching the plot about the anchors
    moves the boxes apart, so labels placed on a narrow plot also suit any wider one."""
    side: int
    """1 if the box lies right of its anchor, -1 if left, 0 if centred on it."""
    leader: bool = False


@dataclass(frozen=True)
class Map:
    x: Scale
    y: Scale
    spots: tuple[tuple[float, float], ...]
    labels: tuple[Label, ...]
    corners: tuple[Label, ...]
    key: tuple[tuple[int, str], ...]
    """The number and name of each point that had no room for its name."""
    size: tuple[float, float]
    drawn: tuple[tuple[float, float], ...]
    """Each point's own values or, if it is off the chart, those of its place at the edge."""

    def values_at(self, spot: tuple[float, float]) -> tuple[float, float]:
        """What the axes read at a position on the plot."""
        return self.x.value(spot[0] / self.size[0]), self.y.value(1 - spot[1] / self.size[1])


def lay_out_map(exhibit: Quadrants, font: Font, width: float, height: float) -> Map:
    """Name every point if that can be done; otherwise number those that have no room."""
    values = np.array([*((point.x, point.y) for point in exhibit.points), exhibit.split])
    x, y = (_map_scale(values[:-1, axis], exhibit.split[axis]) for axis in (0, 1))
    corners = _corners(exhibit.corners, font.bold, width, height)
    corner_boxes = np.array([corner.box for corner in corners])
    size = np.array([width, height])
    # A point that is off the chart stands at its edge, clear of the quadrants' names.
    edge = np.array([0, corner_boxes[:2, 3].max()]) + 0.6 * font.size

    def locate() -> tuple[Array, NDArray[np.bool_]]:
        exact = np.array([(x.fraction(a) * width, (1 - y.fraction(b)) * height) for a, b in values])
        off = (exact < -1e-6) | (exact > size + 1e-6)
        return np.where(off, exact.clip(edge, size - edge), exact), off

    for _ in range(3):
        covered = _overlaps(corner_boxes, _around(locate()[0], font.size / 2))
        y = y.extended(below=int(covered[2:].any()), above=int(covered[:2].any()))
    spots, off = locate()
    spots, off, split = spots[:-1], off[:-1], spots[-1]
    at_edge = np.array([(x.value(a / width), y.value(1 - b / height)) for a, b in spots])
    drawn = np.where(off, at_edge, values[:-1])
    texts = [_name(point, far) for point, far in zip(exhibit.points, off, strict=True)]

    board = _Board(spots, split, corner_boxes, font, size)
    names = [_shapes(text, font, width) for text in texts]
    key = []
    if not board.name_all(names):
        board.clear()
        for index in board.crowded_first():
            number: list[tuple[str, ...]] = [(str(index + 1),)]
            if not board.place(index, number, _NEAR):
                board.place(index, number, _FAR, np.inf)
        for index, text in enumerate(texts):
            # Only the leading points may take much of a crowded map.
            brief = [lines for lines in names[index] if index < 5 or len(lines) < 3]
            if not board.place(index, brief, _NEAR[:1], _UNMISTAKABLE):
                key.append((index + 1, clean(text)))
    labels = tuple(board.labels[index] for index in range(len(spots)))
    return Map(x, y, _pairs(spots), labels, corners, tuple(key), (width, height), _pairs(drawn))


def _pairs(array: Array) -> tuple[tuple[float, float], ...]:
    return tuple((a, b) for a, b in array.tolist())


def _map_scale(values: Array, split: float) -> Scale:
    """An axis that leaves out a few far points, where they would squash a crowd of others."""
    whole = round_scale([split, *values], 0.07, 10)
    if len(values) < _CROWD:
        return whole
    low, high = np.percentile(values, [25, 75])
    reach = 3 * (high - low)
    near = values[(low - reach <= values) & (values <= high + reach)]
    close = round_scale([split, *near], 0.07, 10)
    close = close.extended(int(values.min() < close.low), int(values.max() > close.high))
    worth_it = reach and close.high - close.low < 0.6 * (whole.high - whole.low)
    return close if worth_it else whole


def _name(point: Point, off_chart: NDArray[np.bool_]) -> str:
    """Its label, with any value that the axes cannot show."""
    figures = " and ".join(f"{value:.1f}" for value in np.array([point.x, point.y])[off_chart])
    return f"{point.label} (off the chart at {figures})" if figures else point.label


def _corners(names: Sequence[str], font: Font, width: float, height: float) -> tuple[Label, ...]:
    labels = []
    for index, name in enumerate(names):
        lines = font.wrap(name, width * 0.45)
        wide, tall = font.width(*lines), len(lines) * font.line
        left = width - GAP - wide if index % 2 else GAP
        top = height - GAP / 2 - tall if index > 1 else GAP / 2
        anchor = (left + wide * (index % 2), top + tall / 2)
        box = (left, top, left + wide, top + tall)
        labels.append(Label(tuple(lines), box, anchor, -1 if index % 2 else 1))
    return tuple(labels)


def _shapes(name: str, font: Font, width: float) -> list[tuple[str, ...]]:
    """The ways to wrap a name, widest first."""
    widest = min(19 * font.size, width * 0.36)
    narrow = max(0.62 * min(widest, font.width(name)), font.width(*name.split()))
    shapes = (tuple(font.wrap(name, room)) for room in (widest, min(narrow, widest)))
    return [lines for lines in dict.fromkeys(shapes) if len(lines) <= _MOST_NAME_LINES]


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
        self.fixed = np.vstack([corners, self.markers])
        self.clear()

    def clear(self) -> None:
        self.labels: dict[int, Label] = {}
        self.boxes = np.full((len(self.spots), 4), np.nan)
        self.leaders = np.full((len(self.spots), len(self._ALONG), 4), np.nan)

    def crowded_first(self) -> list[int]:
        apart = np.linalg.norm((self.spots[:, None] - self.spots) / (3, 1), axis=2)
        crowding = np.exp(-apart / (2 * self.font.size)).sum(axis=1)
        return [int(index) for index in np.argsort(-crowding, kind="stable")]

    def name_all(self, names: list[list[tuple[str, ...]]]) -> bool:
        """Try a few orders, each starting with the points that were last left without room."""
        order = self.crowded_first()
        for _ in range(6):
            self.clear()
            left = [index for index in order if not self.place(index, names[index], _NEAR)]
            if not left or len(left) > 5 or not all(names):
                break
            order = left + [index for index in order if index not in left]
        return not left

    def place(
        self, index: int, shapes: list[tuple[str, ...]], reach: Array, dearest: float = _CROSSED
    ) -> bool:
        """Give a point the best free label. If none is free, it keeps what it had."""
        others = np.arange(len(self.spots)) != index
        options = [self._best(index, others, lines, reach) for lines in shapes]
        if not options:
            return False
        cost, label = min(options, key=lambda option: option[0])
        if cost >= dearest:
            return False
        self.labels[index], self.boxes[index] = label, label.box
        spot = self.spots[index]
        path = _around(spot + self._ALONG * (label.anchor - spot), 1.5)
        self.leaders[index] = path if label.leader else np.nan
        return True

    def _best(
        self, index: int, others: NDArray[np.bool_], lines: tuple[str, ...], reach: Array
    ) -> tuple[float, Label]:
        """The cheapest place for these lines, and its cost."""
        spot, em = self.spots[index], self.font.size
        half = np.array([self.font.width(*lines), len(lines) * self.font.line]) / 2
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
        return float(cost[best]), Label(lines, box, anchor, int(sides[best, 0]), bool(led[best]))
