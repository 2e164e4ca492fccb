"""What the server does in the background: warm up, and forget visitors who have left."""

import asyncio
import gc
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

import streamlit as st
from streamlit import runtime

# In the order in which a visitor comes to need them.
HEAVY_MODULES = (
    "pandas",
    "shapley_core.survey",
    "numba",
    "shapley_core.engine",
    "shapley_core.analysis",
    "plotly.graph_objects",
    "pptx",
)
SWEEP_SECONDS = 60

_importing = threading.Event()
_turn = threading.Lock()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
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
    """Free the sessions whose time is up, and with them their uploads and results.

    Streamlit drops an expired session only when another visitor disconnects, so the last survey
    of the day would stay in memory overnight. It has no public call for this.
    """
    sessions: Any = runtime.get_instance()._session_mgr
    while True:
        await asyncio.sleep(min(SWEEP_SECONDS, st.get_option("server.disconnectedSessionTTL")))
        sessions._session_storage._cache.expire()
        gc.collect()
