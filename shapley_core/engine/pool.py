"""Spread work over the cores, report its progress, and stop when the watcher says so.

Numba's own fallback threading is unsafe for concurrent callers, and each visitor is one, so the
kernels release the interpreter lock and run on this pool instead.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Done = TypeVar("Done")

WORKERS = min(os.cpu_count() or 1, 16)
_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="shapley")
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


def stages(items: Sequence[Job]) -> Iterator[Job]:
    """Yield each item, so that the progress made on it counts as its part of the whole."""
    outer = _watcher.get()
    if outer is None:
        yield from items
        return
    for done, item in enumerate(items):
        _watcher.set(partial(_as_part, outer, done, len(items)))
        yield item
        report(1.0)
    _watcher.set(outer)


def _as_part(watcher: Callable[[float], None], done: int, parts: int, fraction: float) -> None:
    watcher((done + fraction) / parts)


class _OneBlasThread:
    """While the pool works, BLAS keeps to its caller's thread: its own only get in the way."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _controller().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_controller = cache(ThreadpoolController)
one_blas_thread = _OneBlasThread()


def run(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """The results in order. Few jobs wait at a time, so one visitor cannot hold up another."""
    if len(jobs) == 1 or threading.current_thread().name.startswith("shapley"):
        with one_blas_thread:
            yield from map(work, jobs)
        return
    waiting: deque[Future[Done]] = deque()
    ahead = 2 * WORKERS
    with one_blas_thread:
        try:
            waiting.extend(_pool.submit(work, job) for job in jobs[:ahead])
            for done in range(len(jobs)):
                result = waiting.popleft().result()
                if done + ahead < len(jobs):
                    waiting.append(_pool.submit(work, jobs[done + ahead]))
                report((done + 1) / len(jobs))
                yield result
        finally:
            for future in waiting:
                future.cancel()


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
