"""Set everything up from uv.lock, then run it. Needs only Python and pip.

python run.py                  open the app
python run.py analyze ...      or anything else that the shapley-drivers command takes
python run.py test ...         run the tests on every core; further arguments go to pytest
python run.py benchmark ...    time the product against its peers

This file runs on whatever Python the machine has, so it keeps to what Python 3.8 can read.
"""

from __future__ import annotations

import ast
import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
UV = TOOLS / "bin" / ("uv.exe" if WINDOWS else "uv")
RECEIPT = VENV / "set-up.txt"
"""The fingerprint of the files that .venv was set up from, and then its dependency groups."""

MOST_WORKERS = 8
# The dependency groups that each task needs, and the module that it runs.
TASKS = {"test": (["dev"], "pytest"), "benchmark": (["dev", "peers"], "benchmarks")}
COMMAND = "import sys; from shapley_core.cli import main; sys.exit(main())"
# pip's settings for a company's network, and the variable that gives each one to uv.
PIP_SETTINGS = {
    "index-url": "UV_DEFAULT_INDEX",
    "cert": "SSL_CERT_FILE",
    "proxy": "HTTPS_PROXY",
    "trusted-host": "UV_INSECURE_HOST",
}


def fingerprint() -> str:
    sources = (ROOT / name for name in ("uv.lock", "pyproject.toml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def has_python() -> bool:
    """Whether .venv exists, and the Python that it was made from is still installed."""
    settings = VENV / "pyvenv.cfg"
    if not (PYTHON.exists() and settings.exists()):
        return False
    lines = (line.partition("=") for line in settings.read_text(encoding="utf-8").splitlines())
    return any(key.strip() == "home" and Path(home.strip()).exists() for key, _, home in lines)


def installed_groups() -> set[str] | None:
    """None unless .venv is in line with uv.lock."""
    receipt = RECEIPT.read_text(encoding="utf-8").split() if RECEIPT.exists() else []
    return set(receipt[1:]) if receipt[:1] == [fingerprint()] and has_python() else None


def pip_settings() -> list[str]:
    """Lines such as "global.index-url='https://mirror/simple'"."""
    ask = [sys.executable, "-m", "pip", "config", "list"]
    return subprocess.run(ask, capture_output=True, text=True, errors="replace").stdout.splitlines()


def network_settings() -> dict[str, str]:
    """The environment, with pip's mirror, certificate and proxy wherever uv has none of its own."""
    listed = dict(line.split("=", 1) for line in pip_settings() if "=" in line)
    settings = {
        variable: ast.literal_eval(listed[f"{section}.{name}"]).strip()
        for section in ("global", "install", ":env:")
        for name, variable in PIP_SETTINGS.items()
        if f"{section}.{name}" in listed
    }
    if "UV_INDEX_URL" in os.environ:
        settings["UV_DEFAULT_INDEX"] = os.environ["UV_INDEX_URL"]
    return {**settings, **os.environ}


def failure(environment: dict[str, str]) -> str:
    """It names a mirror by its host alone, as the address may hold a password."""
    mirror = urlsplit(environment.get("UV_DEFAULT_INDEX", "")).hostname
    places = "pypi.org and files.pythonhosted.org"
    if mirror and mirror != "pypi.org":
        places = f"your package mirror, {mirror}"
    return (
        f"\nSet-up did not finish, for the reason above. It needs pip, and must reach {places}.\n"
        "Unless this computer has Python 3.11, 3.12 or 3.13, it also fetches one from "
        "releases.astral.sh or from github.com and release-assets.githubusercontent.com.\n"
        "If your company has its own package mirror, ask for its address and run:\n"
        "    python -m pip config set global.index-url ADDRESS\n"
        "Then start again. Once set up, it needs no connection."
    )


def shorten_import_path() -> None:
    """Point .venv to this folder as "../../..", which no code page can misread.

    On Windows, Python before 3.12.4 reads the installer's "C:/Users/Zoë" as "C:/Users/ZoÃ«".
    """
    for link in VENV.glob("Lib/site-packages/*.pth" if WINDOWS else "lib/*/site-packages/*.pth"):
        if "shapley_drivers" in link.name:
            link.write_text(os.path.relpath(ROOT, link.parent) + "\n", encoding="ascii")


def set_up(groups: set[str]) -> None:
    """Install exactly what uv.lock names. `uv sync --frozen` would do that, but never by mirror."""
    print("Setting up. This takes a few minutes, the first time only.", file=sys.stderr)
    environment = {
        **network_settings(),
        "PIP_REQUIRE_VIRTUALENV": "0",
        "UV_SYSTEM_CERTS": "1",
        # OneDrive refuses the hard links that uv would otherwise make.
        "UV_LINK_MODE": "copy",
        # uv takes this Python if its version is supported, and otherwise finds or fetches another.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    }

    def step(*command: str | Path) -> None:
        """What it prints stays off standard output, which may be wanted as JSON."""
        parts = [str(part) for part in command]
        if subprocess.run(parts, cwd=ROOT, env=environment, stdout=sys.stderr).returncode:
            sys.exit(failure(environment))

    if not UV.exists():
        # With --target, pip installs even where the system's Python is externally managed.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        options = ["--no-user", "--upgrade", "--only-binary", ":all:", "--no-warn-script-location"]
        step(*pip, *options, "--target", TOOLS, "uv>=0.14,<0.15")
    if not has_python():
        step(UV, "venv", "--quiet", "--clear", ".venv")
    # Paths are relative, as uv would split one that holds a space.
    locked, wanted = ".venv/requirements.txt", [f"--group={group}" for group in sorted(groups)]
    export = ["export", "--quiet", "--frozen", "--no-emit-project", "--no-default-groups"]
    step(UV, *export, *wanted, "--output-file", locked)
    install = ["pip", "install", "--python", PYTHON, "--no-deps"]
    step(UV, *install, "--compile-bytecode", "--requirements", locked)
    step(UV, *install, "--quiet", "--editable", ".")
    shorten_import_path()
    RECEIPT.write_text(" ".join([fingerprint(), *sorted(groups)]), encoding="utf-8")


def on_every_core() -> list[str]:
    """pytest's options. A later "-n 0" overrides them."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(allowed or 1, MOST_WORKERS)
    return ["-n", str(workers), "--dist", "loadfile", "--no-loadscope-reorder"]


def main(arguments: list[str]) -> int:
    if arguments and arguments[0] in TASKS:
        groups, module = TASKS[arguments[0]]
        options = on_every_core() if module == "pytest" else []
        command = [str(PYTHON), "-m", module, *options, *arguments[1:]]
        os.chdir(ROOT)
    else:
        groups, command = [], [str(PYTHON), "-P", "-c", COMMAND, *arguments]
    installed = installed_groups()
    if installed is None or not installed.issuperset(groups):
        set_up({*groups, *(installed or ())})
    # Python skips the .pth file where iCloud has marked .venv as hidden.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    if not WINDOWS:
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl+C reaches the child too, which is left to answer it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
