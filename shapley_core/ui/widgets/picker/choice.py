"""Which column is in which zone, and how an edit from the browser changes that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Zone:
    """A place to drop columns."""

    key: str
    title: str
    hint: str
    """Shown while the zone is empty."""
    many: bool = False
    folded: bool = False
    """Out of sight until it is asked for or holds a column."""
    themes: bool = False
    """Its columns can be grouped into named themes. At most one zone has this."""
    categories: bool = False
    """Its numeric columns have a switch to treat them as categories."""


@dataclass(frozen=True)
class Choice:
    """The columns in each zone, by the zone's key. A themed column is in its zone too."""

    columns: Mapping[str, tuple[str, ...]]
    themes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    categorical: tuple[str, ...] = ()

    def one(self, zone: str) -> str | None:
        """The column in a zone that takes only one."""
        return next(iter(self.columns.get(zone, ())), None)


class Place(NamedTuple):
    """Where a column is. An edit is a list of these; a zone of None takes the column out."""

    name: str
    zone: str | None
    theme: str | None
    categorical: bool


def places(choice: Choice) -> list[Place]:
    """A choice in the form that the browser draws."""
    theme_of = {name: theme for theme, names in choice.themes.items() for name in names}
    categorical = set(choice.categorical)
    return [
        Place(name, zone, theme_of.get(name), name in categorical)
        for zone, names in choice.columns.items()
        for name in names
    ]


def edited(
    choice: Choice, edit: Iterable[Place], zones: Sequence[Zone], order: Sequence[str]
) -> Choice:
    """The choice after an edit, in the file's order. Columns that it does not name stay put."""
    moved = {place.name: place for place in edit}
    now = [place for place in places(choice) if place.name not in moved] + list(moved.values())
    position = {name: index for index, name in enumerate(order)}
    columns: dict[str, tuple[str, ...]] = {}
    themes: dict[str, list[str]] = {}
    categorical: list[str] = []
    for zone in zones:
        held = [place for place in now if place.zone == zone.key]
        held = sorted(held, key=lambda p: position.get(p.name, -1)) if zone.many else held[-1:]
        columns[zone.key] = tuple(place.name for place in held)
        for place in held:
            if zone.themes and place.theme:
                themes.setdefault(place.theme, []).append(place.name)
            if zone.categories and place.categorical:
                categorical.append(place.name)
    return Choice(columns, {name: tuple(of) for name, of in themes.items()}, tuple(categorical))
