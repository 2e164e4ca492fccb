"""Set everything up from uv.lock, then run it. Needs only Python and pip.

python run.py                  open the app
python run.py analyze ...      or anything else that the shapley-drivers command takes
python run.py test ...         run the tests; further arguments go to pytest
python run.py benchmark ...    time the product against its peers
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
UV = TOOLS / "bin" / ("uv.exe" if WINDOWS else "uv")

# The dependency groups that each task needs, and the module that it runs.
TASKS = {"test": (["dev"], "pytest"), "benchmark": (["dev", "peers"], "benchmarks")}
COMMAND = "import sys; from shapley_core.cli import main; sys.exit(main())"


def install(command, **variables):
    """Run a set-up step. What it prints stays off standard output, which may be wanted as JSON."""
    step = subprocess.run(
        [str(part) for part in command], env={**os.environ, **variables}, stdout=sys.stderr
    )
    if step.returncode:
        sys.exit(
            "Set-up did not finish, for the reason above. It needs pip and, the first time, "
            "a connection to pypi.org. Run the same command to try again."
        )


def set_up(groups):
    """Bring .venv into line with uv.lock, which takes a moment when it already is."""
    if not PYTHON.exists():
        print("Setting up. This takes a few minutes, the first time only.", file=sys.stderr)
    if not UV.exists():
        # With --target, pip installs even where the system's Python is externally managed.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        options = ["--no-user", "--upgrade", "--only-binary", ":all:", "--target", TOOLS]
        install([*pip, *options, "uv>=0.14,<0.15"], PIP_REQUIRE_VIRTUALENV="0")
    options = [
        "--frozen",
        "--inexact",
        "--system-certs",
        "--no-default-groups",
        "--compile-bytecode",
    ]
    install(
        [UV, "sync", "--project", ROOT, *options, *(f"--group={group}" for group in groups)],
        UV_PROJECT_ENVIRONMENT=str(VENV),
        VIRTUAL_ENV=str(VENV),
        # uv takes this Python if its version is supported, and otherwise finds or fetches another.
        PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    )


def main(arguments):
    if arguments and arguments[0] in TASKS:
        groups, module = TASKS[arguments[0]]
        command = [str(PYTHON), "-m", module, *arguments[1:]]
        os.chdir(ROOT)
    else:
        groups, command = [], [str(PYTHON), "-P", "-c", COMMAND, *arguments]
    set_up(groups)
    if not WINDOWS:
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl+C reaches the child too, which is left to answer it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
