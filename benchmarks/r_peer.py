"""Time R's relaimpo and domir, on a machine that has them."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

SCRIPT = Path(__file__).with_suffix(".R")


def installed():
    if not shutil.which("Rscript"):
        return False
    command = ["Rscript", "-e", "library(relaimpo); library(domir)"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def fit(job, table):
    """R's own time for a job of r_peer.R, and the importances that it found."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "answers.csv"
        table.to_csv(path, index=False)
        printed = subprocess.check_output(["Rscript", SCRIPT, job, path], text=True)
    seconds, *importance = map(float, printed.split())
    return seconds, np.array(importance)
