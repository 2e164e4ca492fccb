"""Placing labels so that none collides, for the screen and the slide alike.

Positions are in the unit of the font size, from the top left of the plot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shapley_core.report.exhibit import Quadrants, SeriesChart
from shapley_core.report.geometry import GAP, Scale, round_scale
from shapley_core.report.text import Font, clean

Array = NDArray[np.float64]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_ANGLES = np.radians([0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(9)
# How far a label may stand from its point, in font sizes. All but the first need a leader line.
_NEAR = np.array([0.75, 1.9, 2.8, 3.8, 5.0])
_FAR = np.concatenate([_NEAR, np.arange(6.0, 40.0, 1.2)])
_MOST_NAME_LINES = 3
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

    def values_at(self, spot: tuple[float, float]) -> tuple[float, float]:
        """What the axes read at a position on the plot."""
        return self.x.value(spot[0] / self.size[0]), self.y.value(1 - spot[1] / self.size[1])


def lay_out_map(exhibit: Quadrants, font: Font, width: float, height: float) -> Map:
    """Name every point if that can be done; otherwise number those that have no room."""
    x = round_scale([exhibit.split[0], *(point.x for point in exhibit.points)], 0.07, 10)
    y = round_scale([exhibit.split[1], *(point.y for point in exhibit.points)], 0.07, 10)
    corners = _corners(exhibit.corners, font.bold, width, height)
    corner_boxes = np.array([corner.box for corner in corners])

    def locate() -> Array:
        pairs = [*((point.x, point.y) for point in exhibit.points), exhibit.split]
        return np.array([(x.fraction(a) * width, (1 - y.fraction(b)) * height) for a, b in pairs])

    for _ in range(3):
        covered = _overlaps(corner_boxes, _around(locate(), font.size / 2))
        y = y.extended(below=int(covered[2:].any()), above=int(covered[:2].any()))
    spots, split = locate()[:-1], locate()[-1]

    board = _Board(spots, split, corner_boxes, font, np.array([width, height]))
    names = [_shapes(point.label, font, width) for point in exhibit.points]
    key = []
    if not board.name_all(names):
        board.clear()
        for index in board.crowded_first():
            number: list[tuple[str, ...]] = [(str(index + 1),)]
            if not board.place(index, number, _NEAR):
                board.place(index, number, _FAR, np.inf)
        for index, point in enumerate(exhibit.points):
            # Only the leading points may take much of a crowded map.
            brief = [lines for lines in names[index] if index < 5 or len(lines) < 3]
            if not board.place(index, brief, _NEAR[:1], _UNMISTAKABLE):
                key.append((index + 1, clean(point.label)))
    labels = tuple(board.labels[index] for index in range(len(spots)))
    return Map(
        x, y, tuple((a, b) for a, b in spots.tolist()), labels, corners, tuple(key), (width, height)
    )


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


def spread(wanted: Sequence[float], heights: Sequence[float], room: float) -> list[float]:
    """Centres near those wanted, in the same order, for a column of labels that do not overlap."""
    runs: list[tuple[float, list[int]]] = []
    for index in sorted(range(len(wanted)), key=wanted.__getitem__):
        run = [index]
        while True:
            tall = sum(heights[member] for member in run)
            middle = sum(wanted[member] for member in run) / len(run)
            top = max(min(middle - tall / 2, room - tall), 0)
            if not runs or runs[-1][0] + sum(heights[member] for member in runs[-1][1]) <= top:
                break
            run = runs.pop()[1] + run
        runs.append((top, run))
    centres = [0.0] * len(wanted)
    for top, run in runs:
        for index in run:
            centres[index] = top + heights[index] / 2
            top += heights[index]
    return centres


def line_scale(exhibit: SeriesChart) -> Scale:
    values = [value for series in exhibit.series for value in series.values if value is not None]
    return round_scale([0.0, *values], 0.07, 8)


def line_names(exhibit: SeriesChart, font: Font, width: float) -> dict[int, tuple[int, list[str]]]:
    """For each line that has a point: its last category, and its name with that last value."""
    names = {}
    for number, series in enumerate(exhibit.series):
        present = [index for index, value in enumerate(series.values) if value is not None]
        if present:
            name = f"{series.name}: {series.texts[present[-1]]}"
            if present[-1] < len(exhibit.categories) - 1:
                name += f" ({exhibit.categories[present[-1]]})"
            names[number] = present[-1], font.wrap(name, width)
    return names


def line_values(
    exhibit: SeriesChart, scale: Scale, font: Font, width: float, height: float
) -> dict[tuple[int, int], int]:
    """Which (series, category) values have room above (1) or below (-1) their point."""
    sides = {}
    for index in range(len(exhibit.categories)):
        levels = {
            number: scale.fraction(value) * height
            for number, series in enumerate(exhibit.series)
            if (value := series.values[index]) is not None
        }
        reach = font.line + GAP
        for number, level in levels.items():
            if font.width(exhibit.series[number].texts[index]) > width / len(exhibit.categories):
                continue
            rivals = [other - level for rival, other in levels.items() if rival != number]
            values = exhibit.series[number].values
            around = [v for v in values[max(index - 1, 0) : index + 2] if v is not None]
            dips = scale.fraction(sum(around) / len(around)) * height > level + 2
            for side in (-1, 1) if dips else (1, -1):
                # A label below must also leave room for the label above the next line down.
                clear = reach + GAP if side == 1 else 2 * reach
                if level + side * reach > 0 and not any(0 <= side * d < clear for d in rivals):
                    sides[number, index] = side
                    break
    return sides
