"""How long the command takes from start to finish, beside Python importing its libraries."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import features, synthetic, timing
from benchmarks.reading import ROWS, write_export
from shapley_core.paths import ASSETS

SAMPLE = ASSETS / "samples" / "broadband_qualtrics.csv"
ANALYZE = ("-m", "shapley_core.cli", "analyze")


def keeping_bytecode(folder):
    """As on a second start, whether or not this environment lets Python keep its compiled code."""
    return {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}


def clock():
    """The CPU seconds of the commands that have ended. Windows has only the time on the wall."""
    if sys.platform == "win32":
        return time.perf_counter()
    return os.times().children_user + os.times().children_system


def best(folder, *arguments, repeats=3, refused=False):
    env, found = os.environ | keeping_bytecode(folder), []
    for _ in range(repeats):
        start = clock()
        done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True)
        found.append(clock() - start)
        assert bool(done.returncode) == refused, done.stderr
    return min(found)


def outputs(folder):
    return "--pptx", Path(folder, "deck.pptx"), "--xlsx", Path(folder, "tables.xlsx")


def small():
    return *ANALYZE, SAMPLE, "--outcome", "Q1", "--drivers", *(f"Q4_{i}" for i in range(1, 15))


def start(folder):
    imports = best(folder, "-c", "import pandas, numba", repeats=5)
    timing.ratio_heading("The command's start, in CPU seconds")
    for work, arguments, refused, most in (
        ("Broadband sample, 14 drivers, with intervals", small(), False, 1.5),
        ("A missing file", (*ANALYZE, Path(folder, "absent.csv")), True, 0.25),
        ("An unknown option", (*ANALYZE, SAMPLE, "--wrong"), True, 0.25),
    ):
        seconds = best(folder, *arguments, repeats=5, refused=refused)
        timing.against(work, seconds, "importing pandas and Numba", imports, most)


def tracker(folder):
    paths = [Path(folder, f"tracker{people}.csv") for people in timing.PEOPLE]
    for path, people in zip(paths, timing.PEOPLE, strict=True):
        path.write_bytes(features.tracker_file(people))
    roles = ["--stack", "--outcome", synthetic.RECOMMEND, "--drivers", *synthetic.ATTRIBUTES]
    roles += ["--weight", "Weight"]
    waves = [*roles, "--by", "Wave", "--pair", "Wave 1", "Wave 4"]
    sizes = (f"{people:,} people" for people in timing.PEOPLE)
    timing.heading("A tracker through the command, in CPU seconds", "Work", *sizes)
    for work, options in {
        "The suggested analysis": ["--stack"],
        "Level, shares and priorities for a focus": [*roles, "--focus", "Birch"],
        "Waves, with their trends and gap": waves,
        "The same, with the deck and the workbook": [*waves, *outputs(folder)],
    }.items():
        timing.row(work, *(best(folder, *ANALYZE, path, *options, repeats=1) for path in paths))


def large(folder):
    path = Path(folder, "large.csv")
    write_export(path, "codes", 500)
    command = *ANALYZE, path, "--outcome", "Q1_1", "--drivers", *(f"Q2_{i}" for i in range(1, 21))
    timing.heading("A large file, in CPU seconds", "Survey", "Table", "Deck and workbook too")
    seconds = (best(folder, *command, *more, repeats=1) for more in ((), outputs(folder)))
    timing.row(f"{ROWS:,} × 500, 20 drivers", *seconds)


SECTIONS = {"start": start, "tracker": tracker, "large": large}


def run(*sections):
    with tempfile.TemporaryDirectory() as folder:
        best(folder, *small(), *outputs(folder), repeats=1)  # Python keeps its compiled code.
        for name in sections or SECTIONS:
            SECTIONS[name](folder)
            print()
