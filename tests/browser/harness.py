"""Run the app and drive it in a real browser. The browser tests and the benchmarks share this."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
from playwright.sync_api import Browser, ElementHandle, Locator, Page, sync_playwright

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.saved import Saved
from shapley_core.analysis.study.study import Study
from shapley_core.ui.server.launch import LOOPBACK, choose_port

LAPTOP = {"width": 1366, "height": 768}
APP_COMMAND = (
    sys.executable,
    "-c",
    "from shapley_core.ui.server.launch import launch; raise SystemExit(launch(None, False))",
)
# As an init script, this lets a test drop the connection with `window.socket.close()`.
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...options) { super(...options); window.socket = this; }
}"""
NO_BROWSER = "No Chrome, Chromium or Edge was found. Install one, or set SHAPLEY_BROWSER to it."


def find_browser() -> str | None:
    """The browser named by SHAPLEY_BROWSER, on the PATH, or in its usual Windows or macOS place."""
    commands = ["chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge"]
    windows = [
        Path(os.environ[root], maker, "Application", program)
        for maker, program in [
            ("Google/Chrome", "chrome.exe"),
            ("Chromium", "chrome.exe"),
            ("Microsoft/Edge", "msedge.exe"),
        ]
        for root in ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
        if root in os.environ
    ]
    macos = [
        root / f"{name}.app/Contents/MacOS/{name}"
        for name in ["Google Chrome", "Chromium", "Microsoft Edge"]
        for root in [Path("/Applications"), Path.home() / "Applications"]
    ]
    chosen = os.environ.get("SHAPLEY_BROWSER")
    places = [chosen] if chosen else [*commands, *windows, *macos]
    return next(filter(None, (shutil.which(str(place)) for place in places)), None)


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process
    log: Path
    """Everything that the server has printed."""


@contextmanager
def serve(
    command: Sequence[str] = APP_COMMAND,
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Iterator[Server]:
    """Run `command`, with these extra variables, until it answers on a free loopback port."""
    port = choose_port(LOOPBACK, 0)
    environment = {**os.environ, "STREAMLIT_SERVER_PORT": str(port), **(env or {})}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "server.log")
        with log.open("wb") as out:
            process = psutil.Popen(
                command, env=environment, cwd=cwd, stdout=out, stderr=subprocess.STDOUT
            )
        server = Server(f"http://{LOOPBACK}:{port}", process, log)
        try:
            deadline = time.monotonic() + 120
            while not _healthy(server.url):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The app did not start:\n{log.read_text(errors='replace')}")
                time.sleep(0.05)
            yield server
        finally:
            # On Windows a virtual environment's python.exe runs the real one as its child.
            with suppress(psutil.NoSuchProcess):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.wait()


def _healthy(url: str) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/_stcore/health", timeout=5):
            return True
    except OSError:
        return False


@contextmanager
def open_browser(executable: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        nowhere_else = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
        browser = playwright.chromium.launch(executable_path=executable, args=[nowhere_else])
        yield browser
        browser.close()


@contextmanager
def visit(browser: Browser, url: str, *, dark: bool = False) -> Iterator[Page]:
    """A new visitor's page, not yet loaded: `page.goto("/drivers")` is relative to `url`.

    It fails, on closing, if it asked for anything beyond loopback.
    """
    context = browser.new_context(
        base_url=url, viewport=LAPTOP, color_scheme="dark" if dark else "light"
    )
    requests: list[str] = []
    context.on("request", lambda request: requests.append(request.url))
    page = context.new_page()
    page.on("websocket", lambda socket: requests.append(socket.url))
    try:
        yield page
    finally:
        context.close()
    outside = [url for url in requests if urlsplit(url).hostname not in {None, LOOPBACK}]
    assert not outside, f"Requests left this machine: {outside}"


_IDLE = """quiet => {
    const app = document.querySelector('[data-testid="stApp"]');
    const idle = app?.dataset.testScriptState === "notRunning"
        && app.dataset.testConnectionState === "CONNECTED"
        && app.querySelector('[data-testid="stTopNavLink"], [data-testid="stSidebarNav"]')
        && (!app.querySelector(".st-key-tab-token") || window.shapleyTab?.isOwn)
        && !app.querySelector('[data-testid="stSkeleton"], [data-testid="stAppSkeleton"]');
    if (!idle || window.idleSince === undefined) window.idleSince = performance.now();
    return idle && performance.now() - window.idleSince >= quiet;
}"""


def settle(page: Page, quiet_ms: int = 400) -> None:
    """Wait until the script has stopped and no rerun has begun for `quiet_ms`."""
    page.evaluate("delete window.idleSince")
    page.wait_for_function(_IDLE, arg=quiet_ms, timeout=120_000)
    assert page.get_by_test_id("stException").count() == 0, "The screen shows an exception."


def nav_link(page: Page, screen: str) -> Locator:
    return page.get_by_test_id("stTopNavLink").filter(has_text=screen)


def go_to(page: Page, screen: str) -> None:
    """Switch screens as a visitor does, which keeps the session."""
    nav_link(page, screen).click()
    settle(page)


def uploader(page: Page, label: str) -> Locator:
    """The file input of the drop zone with these words in its label."""
    return page.locator(f'section[aria-label*="{label}" i] input[type=file]')


def choose_file(page: Page, label: str, file: Path | tuple[str, bytes]) -> ElementHandle:
    """Give a drop zone a file, or a name and its content. Returns the zone's input."""
    if isinstance(file, tuple):
        file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
    zone = uploader(page, label).element_handle(timeout=120_000)
    zone.set_input_files(file)
    return zone


def upload(page: Page, label: str, file: Path | tuple[str, bytes]) -> None:
    """Choose a file, and wait until the app has taken it, which replaces the drop zone."""
    zone = choose_file(page, label, file)
    page.wait_for_function("zone => !zone.isConnected", arg=zone, timeout=120_000)
    settle(page)


def saved_file(spec: Spec) -> tuple[str, bytes]:
    return "saved.json", Saved(study=Study(analyses=(spec,)), columns={}).to_bytes()


def load_analysis(page: Page, spec: Spec) -> None:
    """Make all these choices at once, from a saved analysis. It ends on the Drivers screen."""
    go_to(page, "Data")
    upload(page, "saved analysis", saved_file(spec))
