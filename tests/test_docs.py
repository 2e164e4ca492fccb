"""The reference's examples run as written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
