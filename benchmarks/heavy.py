"""The heaviest analyses, in CPU seconds, each beside a yardstick from the same run."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import shapley_core as sc
from benchmarks import synthetic, timing
from benchmarks.synthetic import names
from benchmarks.timing import against, cpu, row
from shapley_core import engine


def study(drivers, rows, blanks=0.0, *, yes_no=False, segments=12):
    """A survey that is already read and scored, and the options that analyse it."""
    rng = np.random.default_rng([rows, drivers])
    table = synthetic.blanked(rng, synthetic.ratings(rng, rows, drivers), blanks).copy()
    if yes_no:
        table["y"] = (table["y"] >= 7) * 1.0
    survey = sc.read_survey(table.assign(segment=[f"S{i % segments}" for i in range(rows)]))
    for name in survey.names[:-1]:
        survey[name].scores()
    return {"survey": survey, "outcome": "y", "drivers": names(drivers)}


def compared(options, **more):
    return cpu(lambda: sc.compare(**options, by="segment", **more).table, 2)


def yes_no():
    options = study(20, 6000, 0.05, yes_no=True)
    logistic, linear = (compared(options, model=model) for model in ("logistic", "linear"))
    against("Yes/no, 20 drivers, 5% blanks, 12 segments of 500", logistic, "linear", linear, 5)
    for drivers, rows in ((60, 20_000), (30, 200_000)):
        shares = partial(sc.analyze, **study(drivers, rows, 0.05, yes_no=True))
        work = f"Yes/no, {drivers} drivers, 5% blanks, {rows:,} rows"
        for what, resamples, repeats in (("shares", 0, 2), ("with intervals", 1000, 1)):
            logistic, linear = (
                cpu(partial(shares, model=model, resamples=resamples), repeats)
                for model in ("logistic", "linear")
            )
            against(f"{work}: {what}", logistic, "linear", linear, 5)


def cliff():
    """The whole base is exact up to 30 drivers, and sampled from 31."""
    sampled = study(31, 6000)
    exact = sampled | {"drivers": names(30)}
    seconds = compared(exact), compared(sampled)
    against("12 segments of 500, 30 drivers", seconds[0], "31 drivers", seconds[1], 2)
    own = [
        both - cpu(partial(sc.analyze, **options, resamples=0), 2)
        for both, options in zip(seconds, (exact, sampled), strict=True)
    ]
    against("The same, less the whole base's shares", own[0], "31 drivers", own[1], 2)


def wide():
    options, results = study(200, 5000), []
    intervals = cpu(lambda: results.append(sc.analyze(**options)), 2)
    row("200 drivers, 5,000 rows: with intervals", intervals, *[""] * 4)
    with tempfile.TemporaryDirectory() as folder:
        workbook = cpu(lambda: sc.export(results[0], xlsx=Path(folder, "tables.xlsx")))
    row("The same: its workbook", workbook, *[""] * 4)
    against("The same: robustness", cpu(lambda: results[1].robustness), "intervals", intervals, 5)


def decks():
    comparison = sc.compare(**study(12, 20_000, segments=100), by="segment")
    with tempfile.TemporaryDirectory() as folder:
        seconds = cpu(lambda: sc.export(comparison, decks=Path(folder, "decks.zip")))
    row("A deck for each of 100 segments of 200, 12 drivers", seconds, *[""] * 4)


SECTIONS = {"yes_no": yes_no, "cliff": cliff, "wide": wide, "decks": decks}


def run(*sections):
    engine.warm_up()
    with tempfile.TemporaryDirectory() as folder:  # Imports are not part of any row.
        small = sc.compare(**study(3, 600, segments=2), by="segment")
        sc.export(small, pptx=Path(folder, "deck.pptx"), xlsx=Path(folder, "tables.xlsx"))
    timing.ratio_heading("Heavy analyses, in CPU seconds")
    for name in sections or SECTIONS:
        SECTIONS[name]()
