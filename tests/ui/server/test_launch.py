import signal
import socket
import subprocess
import sys
import time

import pytest

from shapley_core.errors import ShapleyError
from shapley_core.ui.server import launch as launcher
from shapley_core.ui.server.launch import LOOPBACK, choose_port, launch
from tests.browser.harness import APP_COMMAND, serve

CARELESS_SETTINGS = """
[server]
address = "127.0.0.2"
allowedHosts = ["*"]
[browser]
gatherUsageStats = true
"""
# In place of a browser, this prints the address that it was given and the settings in force.
REPORTING_LAUNCH = """
import webbrowser
import streamlit as st
from shapley_core.ui.server.launch import launch

names = "server.address server.allowedHosts browser.gatherUsageStats server.maxUploadSize".split()
webbrowser.open = lambda url: print("OPENED", url, *map(st.get_option, names), flush=True)
launch(None, True)
"""


@pytest.fixture
def busy_port():
    with socket.create_server((LOOPBACK, 0)) as holder:
        yield holder.getsockname()[1]


def test_a_busy_default_port_moves_to_a_free_one(busy_port, monkeypatch):
    monkeypatch.setattr(launcher, "USUAL_PORTS", [busy_port])
    port = choose_port(LOOPBACK, None)
    assert port not in (0, busy_port)
    assert choose_port(LOOPBACK, port) == port


def test_a_busy_port_that_was_asked_for_is_refused(busy_port, monkeypatch):
    with pytest.raises(ShapleyError, match=f"port {busy_port} .* in use"):
        launch(busy_port, open_browser=False)
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", str(busy_port))
    with pytest.raises(ShapleyError, match=f"port {busy_port} .* in use"):
        launch(None, open_browser=False)


@pytest.mark.parametrize("text", ["70000", "eighty", "-1"])
def test_what_is_no_port_is_refused(text, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", text)
    with pytest.raises(ShapleyError, match=text):
        launch(None, open_browser=False)


def test_a_bad_setting_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", "0")
    monkeypatch.setenv("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", "plenty")
    run = subprocess.run(APP_COMMAND, capture_output=True, text=True, timeout=120)
    assert "ChoiceError" in run.stderr
    assert "STREAMLIT_SERVER_MAX_UPLOAD_SIZE" in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process.")
def test_ctrl_c_stops_the_app_quietly():
    with serve() as server:
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert "Abort" not in server.log.read_text()


def test_private_settings_beat_a_folders_own_and_yield_to_variables(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(CARELESS_SETTINGS)
    command = [sys.executable, "-c", REPORTING_LAUNCH]
    with serve(command, cwd=tmp_path, env={"STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "7"}) as server:
        deadline = time.monotonic() + 30
        while "OPENED" not in server.log.read_text() and time.monotonic() < deadline:
            time.sleep(0.1)
        log = server.log.read_text()
    assert f"OPENED {server.url} 127.0.0.1 ['127.0.0.1', 'localhost'] False 7" in log
