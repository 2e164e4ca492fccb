import os
import stat
from pathlib import Path

import numpy as np
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names

on_posix = pytest.mark.skipif(os.name == "nt", reason="Links and modes differ on Windows.")


@pytest.fixture
def result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("survey.csv", "later.csv"):
        synthetic.ratings(np.random.default_rng(len(name)), 120, 3).to_csv(name, index=False)
    survey = sc.add_wave(sc.read_survey("survey.csv"), "later.csv")
    return sc.analyze(survey, outcome="y", drivers=names(3), resamples=0)


def folder():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        ({"xlsx": "survey.csv"}, "would be overwritten"),
        ({"save": "sub/../later.csv"}, "would be overwritten"),
        ({"xlsx": "same.out", "save": "./same.out"}, "two outputs"),
        ({"xlsx": "nowhere/book.xlsx"}, "cannot be written"),
        ({"xlsx": "sub"}, "folder"),
        ({"xlsx": "survey.csv/book.xlsx"}, "cannot be written"),
        ({"xlsx": "x" * 400}, "cannot be written"),
    ],
)
def test_a_bad_target_is_refused_before_any_file_is_replaced(result, targets, cause):
    Path("sub").mkdir()
    Path("deck.pptx").write_bytes(b"last quarter")
    before = folder()
    with pytest.raises(sc.ShapleyError, match=cause):
        sc.export(result, pptx="deck.pptx", **targets)
    assert folder() == before


@on_posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_the_survey_is_safe_under_another_name(result, link):
    link(Path("alias.xlsx"), "survey.csv")
    with pytest.raises(sc.ShapleyError, match="would be overwritten"):
        sc.export(result, xlsx="alias.xlsx")


@on_posix
def test_a_link_is_written_through_and_permissions_are_kept(result):
    real, link = Path("real.json"), Path("link.json")
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    sc.export(result, save=link)
    assert link.is_symlink()
    assert b"analyses" in real.read_bytes()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
