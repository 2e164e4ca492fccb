"""Every use of what Streamlit does not document. `check` stops the server if a part is gone."""

import asyncio
from operator import attrgetter
from typing import Any

import streamlit as st
from streamlit import net_util, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.web import cli

from shapley_core.ui.server.missing_part import MissingPart

ERROR_LOGGERS = ("streamlit.error_util", "streamlit.runtime.backend_operation_handler")
"""Where Streamlit logs an error raised by a screen, and by a download."""

_PARTS = (
    *(name.removeprefix("streamlit.") + "._LOGGER" for name in ERROR_LOGGERS),
    "net_util.get_internal_ip",
    "net_util.get_external_ip",
)
_RUNTIME_PARTS = (
    "_session_mgr._session_storage._cache.expire",
    "_session_mgr._session_storage._cache.pop",
    "_get_async_objs",
    "is_active_session",
    "uploaded_file_mgr.remove_file",
)
_SESSION_PARTS = ("shutdown", "session_state", "_fragment_storage")


def check() -> None:
    """Refuse to serve: without these, answers could reach the log or stay in memory for good."""
    found = {*dir(AppSession), *AppSession.__init__.__code__.co_names}
    gone = [f"AppSession.{part}" for part in _SESSION_PARTS if part not in found]
    if "_state" not in SafeSessionState.__annotations__:
        gone.append("SafeSessionState._state")
    for owner, parts in ((st, _PARTS), (runtime.get_instance(), _RUNTIME_PARTS)):
        for part in parts:
            try:
                attrgetter(part)(owner)
            except AttributeError:
                gone.append(part)
    if gone:
        raise MissingPart("streamlit", gone)


def run_command(arguments: list[str]) -> None:
    """Run the `streamlit` command in this process."""
    cli.main(arguments, standalone_mode=False)


def never_look_up_own_address() -> None:
    """Any web page can try to connect, and Streamlit would then ask the internet for this
    machine's address, to see whether the page came from there."""
    vars(net_util).update(get_internal_ip=lambda: None, get_external_ip=lambda: None)


def session_id() -> str | None:
    """The session whose script is running."""
    context = get_script_run_ctx()
    return context.session_id if context else None


def is_connected(session: str | None) -> bool:
    return session is not None and runtime.get_instance().is_active_session(session)


def release_upload(file_id: str) -> None:
    """Streamlit would otherwise hold every file ever uploaded until the visitor leaves."""
    if context := get_script_run_ctx():
        uploads: Any = context.uploaded_file_mgr
        uploads.remove_file(context.session_id, file_id)


def empty_session_state() -> None:
    """Forget every key and widget of the running session. A rerun must follow."""
    if context := get_script_run_ctx():
        _empty(context.session_state._state)


def end_expired_sessions() -> None:
    """Streamlit drops an expired session only when another visitor disconnects, and its message
    loop holds on to the last that it served, so the day's last survey would stay overnight."""
    for _, expired in _disconnected().expire():
        _end(expired.session)


def end_if_disconnected(session: str) -> None:
    """End a session that no page will come back to. It may be called from any thread."""

    def end() -> None:
        if left := _disconnected().pop(session, None):
            _end(left.session)

    loop: asyncio.AbstractEventLoop = runtime.get_instance()._get_async_objs().eventloop
    loop.call_soon_threadsafe(end)


def _disconnected() -> Any:
    sessions: Any = runtime.get_instance()._session_mgr
    return sessions._session_storage._cache


def _end(session: Any) -> None:
    session.shutdown()
    _empty(session.session_state)
    session._fragment_storage.clear()


def _empty(held: Any) -> None:
    """Its own `clear` would keep the callbacks of every widget ever drawn. It is emptied in place,
    since a library may remember the thread of a past run, and the thread remembers the state."""
    type(held).__init__(held)
