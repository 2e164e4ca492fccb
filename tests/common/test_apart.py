"""A long library call is made in another process, and ends with the choice that asked for it."""

import hashlib
import os
import zlib

import psutil
import pytest

from shapley_core.common import apart, progress
from shapley_core.errors import LimitError

DATA = bytes(range(256)) * (apart.LARGE // 256)


def process_that_runs(_data):
    return os.getpid()


def test_only_a_server_sends_the_call_elsewhere_and_the_answer_is_the_same():
    assert apart.call(process_that_runs, DATA) == os.getpid()
    with apart.serving_others():
        assert apart.call(process_that_runs, b"small") == os.getpid()
        assert apart.call(zlib.compress, DATA, level=1) == zlib.compress(DATA, level=1)
        with pytest.raises(LimitError):
            apart.call(zlib.decompress, DATA)


def test_a_watcher_that_says_stop_ends_the_child():
    before, running = set(psutil.Process().children()), set()

    def stop(_fraction):
        running.update(set(psutil.Process().children()) - before)
        raise InterruptedError

    with apart.serving_others(), progress.watching(stop), pytest.raises(InterruptedError):
        apart.call(hashlib.scrypt, DATA, salt=b"", n=2**10, r=8, p=20_000, maxmem=2**26)
    assert [child.is_running() for child in running] == [False]
