"""Start the app's server in this process, and open it in the browser."""

import os
import socket
import threading
import time
import webbrowser

from shapley_core import engine
from shapley_core.errors import ChoiceError
from shapley_core.paths import APP

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8521)


def launch(port: int | None, open_browser: bool) -> int:
    """Serve the app until it is stopped, and return the exit status.

    Streamlit reads the .streamlit/config.toml beside app.py after the user's own files and before
    the STREAMLIT_* variables, so the private settings hold in any folder.
    """
    import click

    from shapley_core.ui.server.streamlit_internals import run_command

    address = os.environ.get("STREAMLIT_SERVER_ADDRESS") or LOOPBACK
    port = choose_port(address, port if port is not None else _port_from_environment())
    if not engine.was_compiled():
        print("Tuning the calculations for this computer. This happens only once.", flush=True)
        engine.warm_up()
    host = LOOPBACK if address in {"0.0.0.0", "::"} else address
    threading.Thread(target=_announce, args=(host, port, open_browser), daemon=True).start()
    options = [f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    try:
        run_command(["run", str(APP / "app.py"), *options])
    except click.ClickException as error:
        raise ChoiceError(error.format_message()) from None
    except click.Abort:
        pass  # Ctrl+C is the usual way to stop.
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def choose_port(address: str, asked: int | None) -> int:
    """The port that was asked for, or else the first free one. Port 0 means any."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in (*USUAL_PORTS, 0) if asked is None else (asked,):
        try:
            with socket.create_server((address, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError):
            continue
    raise ChoiceError(
        f"The app cannot listen on port {port} of {address}: it is in use or not allowed. "
        "Close the program that holds it, choose another port, or leave the port out."
    )


def _port_from_environment() -> int | None:
    text = os.environ.get("STREAMLIT_SERVER_PORT")
    if text and not text.isdecimal():
        raise ChoiceError(f"STREAMLIT_SERVER_PORT must be a whole number, not “{text}”.")
    return int(text) if text else None


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    print(f"Shapley Drivers is at {url}\nKeep this window open. Ctrl+C stops it.", flush=True)
    if open_browser:
        webbrowser.open(url)
