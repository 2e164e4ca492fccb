"""Make one long library call in a process of its own, so that a server goes on answering.

Compiled code that keeps Python's lock stops every other thread, and so every other visitor.
"""

import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from shapley_core.common import progress
from shapley_core.common.limits import MB
from shapley_core.errors import LimitError

T = TypeVar("T")

LARGE = 2 * MB
_BYTES_A_SECOND = 20 * MB
"""Only paces the progress bar, since the call itself reports nothing."""
_CHILD = """import pickle, sys
function, options = pickle.load(sys.stdin.buffer)
pickle.dump(function(pickle.load(sys.stdin.buffer), **options), sys.stdout.buffer)"""

_serving: ContextVar[bool] = ContextVar("serving", default=False)


@contextmanager
def serving_others() -> Iterator[None]:
    token = _serving.set(True)
    try:
        yield
    finally:
        _serving.reset(token)


def call(function: Callable[..., T], data: bytes, **options: Any) -> T:
    """`function(data, **options)`. While serving others, large data goes by pipe to a child."""
    if not _serving.get() or len(data) < LARGE:
        return function(data, **options)
    asked = pickle.dumps((function, options)) + pickle.dumps(data)
    command, pipe = [sys.executable, "-P", "-c", _CHILD], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as thread,
    ):
        answer, start = thread.submit(_exchange, child, asked), time.monotonic()
        try:
            while not wait([answer], 0.1).done:
                progress.report(
                    1 - 0.5 ** ((time.monotonic() - start) * _BYTES_A_SECOND / len(data))
                )
        finally:
            child.kill()
    if child.returncode:
        raise LimitError("The file could not be read, perhaps for lack of memory. Try it again.")
    return cast(T, pickle.loads(answer.result()))


def _exchange(child: "subprocess.Popen[bytes]", asked: bytes) -> bytes:
    """One write: `communicate` would wait for Python's lock again after every 4 kB."""
    assert child.stdin and child.stdout
    with suppress(OSError), child.stdin:
        child.stdin.write(asked)
    answer = child.stdout.read()
    child.wait()
    return answer
