"""Undo and redo, against a plain list of every state."""

import gc
import weakref

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.study import Study
from shapley_core.survey import read_survey
from shapley_core.ui.session.source import Source
from shapley_core.ui.session.work import MOST_SURVEYS, Work

CHOSEN = Study(analyses=[Spec(outcome="a")])


def source():
    return Source(read_survey(pd.DataFrame({"a": [1, 2, 3]})))


def step(work, **changes):
    work.change(**changes)
    work.end_step()


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["undo", "redo", 0, 1, 2, 3])))
def test_undo_and_redo_walk_along_the_changes(actions):
    work, seeds, at = Work(), [0], 0
    for action in actions:
        if action in ("undo", "redo"):
            getattr(work, action)()
            at = min(max(at + (1 if action == "redo" else -1), 0), len(seeds) - 1)
        else:
            step(work, study=Study(analyses=[Spec(seed=action)]))
            if action != seeds[at]:
                seeds, at = [*seeds[: at + 1], action], at + 1
        assert (work.spec.seed, len(work.past)) == (seeds[at], at)
        assert len(work.future) == len(seeds) - 1 - at


def test_one_click_is_one_step_and_looking_at_another_analysis_is_none():
    work = Work()
    work.change(study=CHOSEN)
    step(work, study=CHOSEN.added(copy=True))
    step(work, study=work.now.study.with_(active=0))
    work.undo()
    assert (work.now.study, work.past) == (Study(), [])


def test_choices_wait_behind_wrong_files_until_others_are_made():
    work = Work()
    step(work, source=source(), study=CHOSEN)
    left = work.now
    for _ in range(2):
        step(work, source=source(), study=Study())
        assert work.left_behind() is left
    step(work, study=CHOSEN)
    assert work.left_behind() is None
    step(work, study=Study())
    assert work.left_behind() is None


def test_old_surveys_are_let_go_with_what_was_computed_from_them():
    work, surveys = Work(), []
    for number in range(MOST_SURVEYS + 2):
        step(work, source=source(), study=CHOSEN)
        work.cache.get(f"slot {number}", work.now.source, None, lambda: work.survey, 1)
        surveys.append(weakref.ref(work.survey))
    gc.collect()
    assert [survey() is not None for survey in surveys] == [False] * 2 + [True] * MOST_SURVEYS
    work.clear()
    gc.collect()
    assert [survey() for survey in surveys] == [None] * len(surveys)
