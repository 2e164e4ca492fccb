"""The reference's examples run as written."""

import doctest
import pkgutil
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import shapley_core
from shapley_core.cli import main

ROOT = Path(__file__).parents[1]


def examples(language):
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_python_examples(folder):
    exec(examples("python"), {})
    assert (folder / "airline.pptx").exists()


def test_the_command_examples(folder):
    for line in examples("sh").splitlines():
        assert main(shlex.split(line)[1:]) == 0
    assert (folder / "study.xlsx").exists()


def test_the_docstrings_examples(folder):
    names = [found.name for found in pkgutil.walk_packages(shapley_core.__path__, "shapley_core.")]
    results = [doctest.testmod(import_module(name)) for name in names if "._app" not in name]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 30


@pytest.mark.parametrize("name", shapley_core.__all__)
def test_every_public_name_is_explained(name):
    public = getattr(shapley_core, name)
    assert vars(public).get("__doc__") if isinstance(public, type) else ">>>" in public.__doc__


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
