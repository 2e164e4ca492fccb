"""Finding each point's label a place where it covers no point, label or leader line.

Positions are in the unit of the font size, from the top left of the plot.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from shapley_core.report.layout.text import Font, overhang

Spot = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Wrappings = Sequence[tuple[str, ...]]
"""The ways to break one name into lines."""

# How far a label may stand from its point, in font sizes. All but the first need a leader line.
NEAR = (0.75, 1.9, 2.8, 3.8, 5.0)
FAR = (*NEAR, *(6.0 + 1.2 * step for step in range(20)))
_ANGLES = (0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120)
"""Clockwise from the right, best first."""
_ALONG = (0.2, 0.35, 0.5, 0.65, 0.8, 0.95)
# A place's cost is its distance, plus these prices.
_EACH_LINE, _ON_SPLIT, _LEADER_OVER_POINT, _MISTAKABLE = 0.4, 0.9, 2.0, 2.5
_TRIES = 4


@dataclass(frozen=True)
class MapLabel:
    lines: tuple[str, ...]
    box: Box
    anchor: Spot
    """The spot on the box's edge that faces its point. Stretching the plot about the anchors
    moves the boxes apart, so labels placed on a narrow plot also suit any wider one."""
    side: int
    """1 if the box lies right of its anchor, -1 if left, 0 if centred on it."""
    leader: bool = False


def around(spot: Spot, radius: float) -> Box:
    return spot[0] - radius, spot[1] - radius, spot[0] + radius, spot[1] + radius


def meets(box: Box, others: Iterable[Box]) -> bool:
    left, top, right, bottom = box
    return any(top < d and b < bottom and left < c and a < right for a, b, c, d in others)


def _padded(box: Box, across: float, down: float) -> Box:
    return box[0] - across, box[1] - down, box[2] + across, box[3] + down


@cache
def _places(reach: tuple[float, ...]) -> list[tuple[float, float, float, int, int, bool]]:
    """Cheapest first: the cost, the step to the anchor, the box's side of it across and down,
    and whether it needs a leader line."""
    places = []
    for distance in reach:
        for rank, angle in enumerate(map(math.radians, _ANGLES)):
            x, y = round(math.cos(angle), 9), round(math.sin(angle), 9)
            sides = (x > 0) - (x < 0), int(1.2 * y)
            cost = distance + 0.6 * rank / (len(_ANGLES) - 1)
            places.append((cost, distance * x, distance * y, *sides, distance > reach[0]))
    return places


class LabelBoard:
    """The points, and the labels and leader lines placed so far."""

    def __init__(
        self, spots: Sequence[Spot], split: Spot, corners: Iterable[Box], font: Font, size: Spot
    ) -> None:
        self.spots, self.split, self.font, self.size = spots, split, font, size
        self._markers = [around(spot, 0.48 * font.size) for spot in spots]
        self._corners = [_padded(box, 0.3 * font.size, 0.2 * font.size) for box in corners]
        self.clear()

    def clear(self) -> None:
        self.labels: dict[int, MapLabel] = {}
        self._boxes: list[Box] = []
        self._leaders: list[Box] = []

    def place_all(self, names: Mapping[int, Wrappings]) -> bool:
        """Start with the most crowded points, then again with any that were left without room."""
        order = sorted(names, key=self._crowding, reverse=True)
        for _ in range(_TRIES):
            self.clear()
            left = [index for index in order if not self.place(index, names[index], NEAR)]
            if not left or len(left) > 3 or not all(names.values()):
                break
            order = left + [index for index in order if index not in left]
        return not left

    def _crowding(self, index: int) -> float:
        x, y = self.spots[index]
        reach = 2 * self.font.size
        return sum(math.exp(-math.hypot((a - x) / 3, b - y) / reach) for a, b in self.spots)

    def place(self, index: int, wrappings: Wrappings, reach: tuple[float, ...]) -> bool:
        """Give a point the cheapest free label, if there is one."""
        (x, y), em = self.spots[index], self.font.size
        best, least = None, math.inf
        for lines in wrappings:
            wide = self.font.width(*lines) / 2
            tall = len(lines) * self.font.line / 2 + em * overhang("".join(lines))
            far = (reach[-1] + 1) * em
            near = [
                n
                for n, (a, b) in enumerate(self.spots)
                if abs(b - y) < far + 2 * tall and abs(a - x) < far + 2 * wide
            ]
            taken = [*(self._markers[n] for n in near), *self._corners, *self._leaders]
            others = [self._markers[n] for n in near if n != index]
            for cost, across, down, side, level, leader in _places(reach):
                if (cost := cost + _EACH_LINE * len(lines)) >= least:
                    break
                anchor = x + across * em, y + down * em
                middle = anchor[0] + side * wide, anchor[1] + level * tall
                box = middle[0] - wide, middle[1] - tall, middle[0] + wide, middle[1] + tall
                if self._is_free(box, taken):
                    label = MapLabel(lines, box, anchor, side, leader)
                    if (cost := cost + self._price(index, label, others)) < least:
                        best, least = label, cost
        if best:
            self.labels[index] = best
            self._boxes.append(_padded(best.box, 0.3 * em, 0.08 * em))
            self._leaders += self._path(index, best)
        return best is not None

    def _is_free(self, box: Box, taken: list[Box]) -> bool:
        inside = box[0] >= 0 and box[1] >= 0 and box[2] <= self.size[0] and box[3] <= self.size[1]
        return inside and not meets(box, self._boxes) and not meets(box, taken)

    def _path(self, index: int, label: MapLabel) -> list[Box]:
        """Small boxes along its leader line."""
        (x, y), (a, b) = self.spots[index], label.anchor
        return [around((x + t * (a - x), y + t * (b - y)), 1.5) for t in _ALONG if label.leader]

    def _price(self, index: int, label: MapLabel, markers: list[Box]) -> float:
        box, path, margin = label.box, self._path(index, label), 0.47 * self.font.size
        if any(meets(step, self._boxes) for step in path):
            return math.inf
        price = _ON_SPLIT * sum(box[n] < self.split[n] < box[n + 2] for n in (0, 1))
        if label.leader:
            return price + _LEADER_OVER_POINT * any(meets(step, markers) for step in path)
        # Without a leader line, a label that touches another point could be read as its name.
        return price + _MISTAKABLE * meets(_padded(box, margin, margin), markers)
