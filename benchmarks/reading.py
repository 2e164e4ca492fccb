"""How long a big synthetic export takes to read, against pandas.read_csv on the same file.

The goal for 100,000 rows by 200 columns: a first result within three times read_csv, with
decoding timed apart, in under 1 GB. Each file is measured in a process of its own.
The goal for a workbook: within 1.5 times calamine alone, with the size limits checked.
"""

import gc
import io
import multiprocessing
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import xlsxwriter
from python_calamine import CalamineWorkbook

from shapley_core import analyze, read_survey
from shapley_core.common.limits import MB
from shapley_core.survey.read.delimited import as_utf8

ROWS = 100_000
ANSWERS = {
    "codes": ["1", "2", "3", "4", "5", "99"],
    "text": ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "Don’t know"],
    "decimals": [f"{value:.4f}" for value in np.linspace(0, 10, 100_001)],
}
CASES = (("codes", 200), ("text", 200), ("decimals", 200), ("codes", 500))
WORKBOOKS = ((2_000, 150), (20_000, 150))


def write_export(path: Path, form: str, columns: int) -> None:
    """Batteries of twenty questions. One answer in a hundred is the last, a don't know."""
    rng, answers = np.random.default_rng(0), np.array(ANSWERS[form], dtype=object)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(f"Q{i // 20 + 1}_{i % 20 + 1}" for i in range(columns)) + "\n")
        for _ in range(ROWS // 1000):
            level = (rng.random((1000, 1)) + rng.random((1000, columns))) / 2
            codes = (level * (len(answers) - 1)).astype(int)
            codes[rng.random(codes.shape) < 0.01] = -1
            file.writelines(",".join(row) + "\n" for row in answers[codes].tolist())


def seconds(job: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    gc.collect()
    start = clock()
    job()
    return clock() - start


def peak_memory(job: Callable[[], object]) -> int:
    """The most memory that the whole process holds while the job runs."""
    process, peak = psutil.Process(), 0
    worker = threading.Thread(target=job)
    worker.start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        worker.join(0.005)
    return peak


def measure(path: Path) -> str:
    drivers = [f"Q2_{i}" for i in range(1, 11)]

    def first_result(source: Path | pd.DataFrame = path, encoding: str | None = None) -> object:
        survey = read_survey(source, encoding=encoding)
        return analyze(survey, outcome="Q1_1", drivers=drivers, resamples=0).table

    first_result(pd.read_csv(path, nrows=500))  # loads the compiled kernels
    peak = peak_memory(first_result)
    data = path.read_bytes()
    # Detection can take ten times as long as the rest, and its jitter would swamp a difference.
    jobs = (
        lambda: first_result(encoding="utf-8"),
        lambda: as_utf8(data, "utf-8"),
        lambda: pd.read_csv(path),
    )
    whole, converting, theirs = np.min([list(map(seconds, jobs)) for _ in range(3)], axis=0)
    ours = whole - converting
    decoding = seconds(lambda: as_utf8(data))
    survey = read_survey(path, encoding="utf-8")
    kinds = seconds(lambda: [survey[name].kind for name in survey.names])
    return (
        f"{len(data) / MB:6.0f} {theirs:9.2f} {decoding:9.2f} {ours:13.2f} "
        f"{ours / theirs:6.2f} {peak / MB:8.0f} {kinds:10.2f}"
    )


def write_workbook(rows: int, columns: int) -> bytes:
    """Half codes and half words, under questions of the usual length."""
    codes = np.random.default_rng(0).integers(0, 5, (rows, columns))
    cells = (codes + 1).astype(object)
    cells[:, columns // 2 :] = np.array(ANSWERS["text"], dtype=object)[codes[:, columns // 2 :]]
    stem = "Thinking of your most recent visit to one of our shops, how far do you agree with this?"
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [f"{stem} [Statement {i}]" for i in range(columns)])
        for number, row in enumerate(cells.tolist(), start=1):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def measure_workbook(rows: int, columns: int) -> str:
    data = write_workbook(rows, columns)

    def calamine() -> object:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()

    jobs = (calamine, lambda: read_survey(io.BytesIO(data)))
    times = [[seconds(job, time.process_time) for job in jobs] for _ in range(3)]
    theirs, ours = np.min(times, axis=0)
    return (
        f"{rows:7,} {columns:8} {len(data) / MB:6.1f} {theirs:9.2f} {ours:12.2f} "
        f"{ours / theirs:6.2f}"
    )


def run_workbooks() -> None:
    print("Reading a workbook (CPU seconds; goal: ratio at most 1.5)")
    print("   rows  columns     MB  calamine  read_survey  ratio")
    for rows, columns in WORKBOOKS:
        print(measure_workbook(rows, columns), flush=True)


def run() -> None:
    run_workbooks()
    print(f"Reading {ROWS:,} rows (seconds; goal: ratio at most 3, peak under 1,024 MB)")
    print("answers  columns     MB  read_csv  decoding  first result  ratio  peak MB  all kinds")
    for form, columns in CASES:
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh,
        ):
            path = Path(folder) / "synthetic.csv"
            write_export(path, form, columns)
            print(f"{form:8} {columns:7} {fresh.submit(measure, path).result()}", flush=True)


if __name__ == "__main__":
    run()
