"""Spread work over the cores, report its progress, and stop when the watcher says so.

Numba's own fallback threading is unsafe for concurrent callers, and each visitor is one, so the
kernels release the interpreter lock and run on this pool instead.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from shapley_core.common import progress

Job = TypeVar("Job")
Done = TypeVar("Done")

WORKERS = min(os.cpu_count() or 1, 16)
_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="shapley")


class _OneBlasThread(ContextDecorator):
    """BLAS keeps to its caller's thread. Its own get in the pool's way, and spin on after each
    small product, which doubled the cost of a comparison."""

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
                progress.report((done + 1) / len(jobs))
                yield result
        finally:
            for future in waiting:
                future.cancel()


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
