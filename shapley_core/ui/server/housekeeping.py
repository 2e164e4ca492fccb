"""The server's housekeeping: warm up, stay off the network and disk, forget visitors who left."""

import asyncio
import ctypes
import gc
import logging
import sys
import threading
import time
import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from importlib import import_module

import streamlit as st

from shapley_core.ui.server import starlette_internals, streamlit_internals

# In the order in which a visitor comes to need them.
HEAVY_MODULES = (
    "pandas",
    "shapley_core.survey",
    "numba",
    "shapley_core.ui.session.analysis",
    "shapley_core.ui.widgets.exhibits",
    "shapley_core.report.deck",
    "scipy.stats",
)
SWEEP_SECONDS = 60

_importing = threading.Event()
_turn = threading.Lock()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    streamlit_internals.check()
    starlette_internals.keep_uploads_in_memory()
    streamlit_internals.never_look_up_own_address()
    for name in streamlit_internals.ERROR_LOGGERS:
        logging.getLogger(name).addFilter(_without_message)
    _importing.set()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


@contextmanager
def imports_paused() -> Iterator[None]:
    """Hold the warm-up between two imports: two threads that import one package can deadlock."""
    with _turn if _importing.is_set() else nullcontext():
        yield


def _without_message(record: logging.LogRecord) -> bool:
    """Log an error's type and place only: its message may quote a respondent's answer."""
    if record.exc_info and st.get_option("client.showErrorDetails") != "full":
        _, error, frames = record.exc_info
        place = "".join(traceback.format_tb(frames))
        record.msg, record.args = "Unexpected %s, at:\n%s", (type(error).__name__, place)
        record.exc_info = None
    return True


def _warm_up() -> None:
    try:
        for name in HEAVY_MODULES:
            with _turn:
                import_module(name)
            time.sleep(0.01)  # Lets a waiting screen take its turn.
    finally:
        _importing.clear()
    import_module("shapley_core.engine").warm_up()


async def _sweep() -> None:
    """Free the sessions whose time is up, and with them their uploads and results."""
    while True:
        await asyncio.sleep(min(SWEEP_SECONDS, st.get_option("server.disconnectedSessionTTL")))
        streamlit_internals.end_expired_sessions()
        gc.collect()
        _return_memory()


def _return_memory() -> None:
    """Arrow's allocator and glibc's keep what is freed, and the process would never shrink."""
    if not _importing.is_set():
        import_module("pyarrow").default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
