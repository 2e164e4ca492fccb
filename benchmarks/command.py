"""How long the command takes from start to finish, beside Python importing pandas."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.reading import ROWS, seconds, write_export
from shapley_core.paths import ASSETS

SAMPLE = ASSETS / "samples" / "broadband_qualtrics.csv"


def keeping_bytecode(folder):
    """As on a second start, whether or not this environment lets Python keep its compiled code."""
    return {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}


def best(folder, *arguments):
    """Of three runs."""
    env = os.environ | keeping_bytecode(folder)
    command = [sys.executable, *arguments]
    job = partial(subprocess.run, command, env=env, check=True, capture_output=True)
    return min(seconds(job) for _ in range(3))


def run():
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.csv")
        write_export(large, "codes", 500)
        studies = {
            "Broadband sample, 14 drivers": (SAMPLE, "Q1", [f"Q4_{i}" for i in range(1, 15)]),
            f"{ROWS:,} × 500, 20 drivers": (large, "Q1_1", [f"Q2_{i}" for i in range(1, 21)]),
        }
        files = ["--pptx", Path(folder, "deck.pptx"), "--xlsx", Path(folder, "tables.xlsx")]
        print(f"The command (importing pandas takes {best(folder, '-c', 'import pandas'):.2f} s)")
        print("\n| Case | Table with intervals | Deck and workbook too |\n|---|--:|--:|")
        for name, (path, outcome, drivers) in studies.items():
            command = ["-m", "shapley_core.cli", "analyze", path, "--outcome", outcome]
            command += ["--drivers", *drivers]
            table, deck = (best(folder, *command, *more) for more in ([], files))
            print(f"| {name} | {table:.2f} s | {deck:.2f} s |", flush=True)
