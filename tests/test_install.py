"""The wheel carries the whole app, and the lock file can be installed with no compiler."""

import re
import tomllib
from collections import defaultdict

import pytest
from packaging.utils import parse_wheel_filename

from tests.wheel import ROOT, unpacked_wheel

SYSTEMS = {
    "Windows": "win_amd64",
    "macOS on Apple silicon": "macosx.*(arm64|universal2)",
    "macOS on Intel": "macosx.*(x86_64|universal2)",
    "Linux on Intel": "manylinux.*x86_64",
    "Linux on Arm": "manylinux.*aarch64",
}


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}


def test_the_wheel_holds_the_app_inside_the_package(tmp_path):
    site = unpacked_wheel(tmp_path)
    app = site / "shapley_core" / "_app"
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["shapley_core"]
    assert {path.name for path in app.iterdir()} == {"app.py", "pages", "assets", ".streamlit"}
    assert [path.name for path in (app / ".streamlit").iterdir()] == ["config.toml"]
    assert files_in(app / "pages") == files_in(ROOT / "pages")
    assert files_in(app / "assets") == files_in(ROOT / "assets")
    assert files_in(site / "shapley_core") >= files_in(ROOT / "shapley_core")


@pytest.mark.parametrize("minor", [11, 12, 13])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_locked_library_has_a_wheel(system, minor):
    def fits(tag):
        stable = tag.abi == "abi3" and int(tag.interpreter.removeprefix("cp3")) <= minor
        python = stable or tag.interpreter in ("py3", f"cp3{minor}")
        return python and re.fullmatch(f"any|{SYSTEMS[system]}", tag.platform)

    tags = defaultdict(list)
    for package in tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]:
        names = [wheel["url"].rsplit("/", 1)[1] for wheel in package.get("wheels", [])]
        tags[package["name"]] += [tag for name in names for tag in parse_wheel_filename(name)[3]]
    without = [name for name, own in tags.items() if not any(map(fits, own))]
    assert without == ["shapley-drivers"]
