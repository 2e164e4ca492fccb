"""run.py and the launchers, in a folder whose name has spaces and accents. Nothing is fetched."""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAUNCHER = "Start on Windows.bat" if os.name == "nt" else "Start on Mac.command"
MIRROR = "https://ann:secret@packages.example/simple"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Zoë Á (1)"
    (folder / "shapley_core").mkdir(parents=True)
    for name in ("run.py", "uv.lock", "pyproject.toml", LAUNCHER):
        shutil.copy(ROOT / name, folder)
    (folder / "shapley_core/__init__.py").touch()
    (folder / "shapley_core/cli.py").write_text("import sys\ndef main(): print(sys.argv[1:])")
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    """The copy of run.py, on a machine whose pip has a mirror."""
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for name in (*module.PIP_SETTINGS.values(), "UV_INDEX_URL", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    module.pip_settings = lambda: [f"global.index-url='{MIRROR}'"]
    return module


def editable_link(run):
    (site,) = run.VENV.rglob("site-packages")
    return site / "_shapley_drivers.pth"


@pytest.fixture
def steps(run, monkeypatch):
    """The set-up's steps as (command, environment), with a stand-in for pip's installs and uv."""
    taken = []

    def pretend(command, **options):
        taken.append((command, options["env"]))
        if command[1] == "venv":
            venv.create(run.VENV, symlinks=os.name != "nt")
        if "--editable" in command:
            editable_link(run).write_text(str(run.ROOT), encoding="utf-8")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", pretend)
    return taken


def output(command, **variables):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=os.environ | variables, text=True, **options) as child:
        return child.stdout.read().strip(), child.wait()


def test_set_up_uses_pips_mirror_and_copies_files(run, steps):
    run.set_up({"dev"})
    installs = [env for command, env in steps if command[1:3] == ["pip", "install"]]
    assert [(env["UV_DEFAULT_INDEX"], env["UV_LINK_MODE"]) for env in installs] == [
        (MIRROR, "copy")
    ] * 2
    assert not any("secret" in part for command, _ in steps for part in command)


def test_the_nearest_setting_wins(run, monkeypatch):
    listed = ["global.index-url='https://a.example'", "install.index-url='https://b.example'"]
    run.pip_settings = lambda: [*listed, r"global.cert='C:\\certs\\ca.pem'"]
    settings = run.network_settings()
    assert settings["UV_DEFAULT_INDEX"] == "https://b.example"
    assert settings["SSL_CERT_FILE"] == r"C:\certs\ca.pem"
    monkeypatch.setenv("UV_DEFAULT_INDEX", "https://c.example")
    assert run.network_settings()["UV_DEFAULT_INDEX"] == "https://c.example"


def test_a_failed_set_up_names_every_place_and_no_password_and_is_tried_again(run, monkeypatch):
    run.pip_settings = list
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 1))
    with pytest.raises(SystemExit, match=r"(?s)pypi.org and files.pythonhosted.org.*github.com"):
        run.set_up(set())
    assert run.installed_groups() is None
    message = run.failure({"UV_DEFAULT_INDEX": MIRROR})
    assert "packages.example" in message
    assert "secret" not in message


def test_once_set_up_it_starts_quietly_without_uv_until_the_lock_changes(run, steps, folder):
    run.set_up({"dev"})
    assert not run.UV.exists()
    assert output([sys.executable, folder / "run.py", "a b"]) == ("['a b']", 0)
    assert run.installed_groups() == {"dev"}
    (folder / "uv.lock").write_text("changed")
    assert run.installed_groups() is None


def test_the_environment_finds_the_package_by_a_path_that_any_code_page_reads(run, steps):
    run.set_up(set())
    assert editable_link(run).read_bytes().isascii()
    assert output([run.PYTHON, "-I", "-c", "import shapley_core.cli"]) == ("", 0)


def test_an_environment_whose_python_was_uninstalled_is_set_up_again(run, steps):
    run.set_up(set())
    (run.VENV / "pyvenv.cfg").write_text(f"home = {run.ROOT / 'gone'}", encoding="utf-8")
    assert run.installed_groups() is None


def test_the_tests_take_every_core(run, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    assert run.on_every_core()[:4] == ["-n", "3", "--dist", "loadfile"]


def test_the_launcher_starts_the_app_from_anywhere(run, steps, folder):
    run.set_up(set())
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    assert output([folder / LAUNCHER, "--no-browser"], PATH=path) == ("['--no-browser']", 0)


def test_without_python_the_launcher_says_what_to_install(folder):
    said, code = output([folder / LAUNCHER], PATH=str(folder))
    assert "https://www.python.org/downloads/" in said
    assert "Python 3.13" in said
    assert code == 1


def test_the_windows_launcher_has_the_line_ends_that_its_labels_need():
    text = (ROOT / "Start on Windows.bat").read_bytes()
    assert text.isascii()
    assert text.count(b"\n") == text.count(b"\r\n")
