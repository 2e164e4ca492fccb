"""Report the progress of long work, and stop it when the watcher says so."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

Job = TypeVar("Job")

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[float], None] | None) -> Iterator[None]:
    """Call `watcher` with the fraction done of each stretch of work. If it raises, work stops."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(fraction)


def checkpoint() -> None:
    """Give the watcher a chance to stop work whose length is not known."""
    report(0.0)


@contextmanager
def part(start: float, stop: float) -> Iterator[None]:
    """Count the progress made inside as this stretch of the whole."""
    outer = _watcher.get()
    with watching(outer and partial(_as_part, outer, start, stop)):
        yield
    report(stop)


def stages(items: Sequence[Job]) -> Iterator[Job]:
    """Yield each item, so that the progress made on it counts as its part of the whole."""
    outer = _watcher.get()
    if outer is None:
        yield from items
        return
    for done, item in enumerate(items):
        _watcher.set(partial(_as_part, outer, done / len(items), (done + 1) / len(items)))
        yield item
        report(1.0)
    _watcher.set(outer)


def _as_part(watcher: Callable[[float], None], start: float, stop: float, fraction: float) -> None:
    watcher(min(start + fraction * (stop - start), stop))
