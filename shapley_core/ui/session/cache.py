"""What was computed from a visitor's work. Any of it can be thrown away and computed again."""

from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar, cast

T = TypeVar("T")

KEEP = 3
"""Values that a slot usually holds: enough to step back twice without waiting."""


class _Entry(NamedTuple):
    source: object
    key: object
    value: object


class Cache:
    """Named slots, each with its few most recently used values. Keys need only be comparable."""

    def __init__(self) -> None:
        self._slots: dict[str, list[_Entry]] = {}

    def get(self, slot: str, source: object, key: object, compute: Callable[[], T], keep: int) -> T:
        held = self._slots.get(slot, ())
        entry = next((e for e in held if e.source is source and e.key == key), None)
        entry = entry or _Entry(source, key, compute())
        others = (other for other in self._slots.get(slot, ()) if other is not entry)
        self._slots[slot] = [entry, *others][:keep]
        return cast(T, entry.value)

    def keep_only(self, sources: Collection[object]) -> None:
        """Let go of whatever came from any other source."""
        self._slots = {
            slot: [entry for entry in entries if entry.source in sources]
            for slot, entries in self._slots.items()
        }
