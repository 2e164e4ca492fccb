"""The analysis against its peers, each goal a ratio within this run."""

import time
import tracemalloc
from functools import cache, partial

import numpy as np
import pingouin
import statsmodels.api as sm
from ls_spa import ls_spa

import shapley_core as sc
from benchmarks import r_peer, synthetic
from benchmarks.synthetic import names
from shapley_core import engine
from shapley_core.engine import linear, sampling
from shapley_core.engine.game import Game, all_subsets
from shapley_core.report import exports
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import Storyboard


def timed(job, repeats=3):
    """The best time of a few, and the job's result."""
    best = np.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        best = min(best, time.perf_counter() - start)
    return best, result


def ratings(drivers, rows=2000):
    return synthetic.ratings(np.random.default_rng([rows, drivers]), rows, drivers)


def ours(table, verb=sc.analyze, **options):
    """On a survey that is already read, up to and including the table."""
    survey, drivers = sc.read_survey(table), [name for name in table if name.startswith("x")]

    def job():
        result = verb(survey, outcome="y", drivers=drivers, **options)
        assert len(result.table)
        return result

    return timed(job)


def pingouin_fit(table, repeats=1):
    fit = partial(pingouin.linear_regression, table.drop(columns="y"), table["y"], relimp=True)
    seconds, found = timed(fit, repeats)
    return seconds, found["relimp"].dropna().to_numpy()


def row(work, seconds, peer, ratio, goal, met):
    verdict = "met" if met else "MISSED"
    print(f"| {work} | {seconds:.3g} s | {peer} | {ratio} | {goal} | {verdict} |", flush=True)


def faster(work, seconds, peer, theirs, times):
    ratio = theirs / seconds
    row(
        work,
        seconds,
        f"{peer}: {theirs:,.1f} s",
        f"{ratio:,.0f}× faster",
        f"{times:,}×",
        ratio >= times,
    )


@cache
def pingouin_exact(drivers):
    return pingouin_fit(ratings(drivers), 3 if drivers <= 15 else 1)


def within(work, seconds, most):
    """Most goals are stated in pingouin's time for 15 drivers."""
    unit = pingouin_exact(15)[0]
    row(
        work,
        seconds,
        "pingouin, 15 drivers",
        f"{seconds / unit:.2f} of its time",
        f"under {most}",
        seconds < most * unit,
    )


def against_pingouin(drivers, goal):
    theirs, expected = pingouin_exact(drivers)
    seconds, result = ours(ratings(drivers), resamples=0)
    np.testing.assert_allclose(result.table["importance"], expected, atol=1e-9)
    faster(f"Exact, {drivers} drivers", seconds, "pingouin", theirs, goal)


def exact():
    against_pingouin(15, 100)
    seconds, result = ours(ratings(30), resamples=0)
    assert result.exact
    within("Exact, 30 drivers", seconds, 0.5)


def sampled():
    """Errors are against 50,000 orders from other seeds."""
    table, game = ratings(100), Game.plain([1] * 100)
    matrix = np.corrcoef(table.T)
    truth = sampling.proportions(
        sum(sampling.values(matrix[None], game, seed)[0] for seed in range(250))
    )
    x, y = ((part - part.mean()).to_numpy() for part in (table[names(100)], table["y"]))
    theirs, found = timed(lambda: ls_spa(x, x, y, y))
    seconds, result = ours(table, resamples=0)
    assert result.error < linear.TARGET_ERROR
    error, peer = (
        100 * np.abs(sampling.proportions(np.asarray(v)) - truth).max()
        for v in (result.table["share"], found.attribution)
    )
    row(
        f"100 drivers: worst error {error:.4f} points",
        seconds,
        f"ls-spa: {theirs:.1f} s, {peer:.2f} points",
        f"{error / peer:.3f} of its error in {seconds / theirs:.2f} of its time",
        "0.1 and 0.5",
        error < peer / 10 and seconds < theirs / 2,
    )


def resampled():
    table = ratings(10)
    faster(
        "1,000 resamples, 10 drivers",
        ours(table)[0],
        "1,000 pingouin calls",
        1000 * pingouin_fit(table, 10)[0],
        300,
    )
    within("1,000 resamples, 20 drivers", ours(ratings(20))[0], 1)
    within("1,000 resamples, 50 drivers", ours(ratings(50))[0], 3)


def large():
    """Memory is the peak allocated while reading and analysing, plus the numbers themselves."""
    tenth, table = ours(ratings(30, 100_000))[0], ratings(30, 1_000_000)
    seconds = ours(table)[0]
    row(
        "A million rows, 30 drivers, intervals",
        seconds,
        f"100,000 rows: {tenth:.1f} s",
        f"{seconds / tenth:.1f}× its time",
        "10×",
        seconds < 10 * tenth,
    )
    size = table.memory_usage(index=False).sum()
    tracemalloc.start()
    sc.analyze(table, outcome="y", drivers=names(30))
    ratio = 1 + tracemalloc.get_traced_memory()[1] / size
    tracemalloc.stop()
    row(
        "The same: memory",
        seconds,
        f"the numbers: {size / 1e6:.0f} MB",
        f"{ratio:.1f}× their size",
        "3×",
        ratio < 3,
    )


def questionnaires():
    table = ratings(10)
    table["y"] = (table["y"] >= 7) * 1.0
    x, y = sm.add_constant(table[names(10)].to_numpy()), table["y"].to_numpy()
    models = np.column_stack([np.ones(1024, dtype=bool), all_subsets(10)])[1:]
    theirs = timed(lambda: [sm.Logit(y, x[:, model]).fit(disp=0).llf for model in models], 1)[0]
    faster(
        "Logistic, 10 drivers", ours(table, resamples=0)[0], "statsmodels per subset", theirs, 30
    )

    rng = np.random.default_rng(0)
    themes = {f"Theme {i}": list(items) for i, items in enumerate(np.array_split(names(45), 8))}
    table = synthetic.blanked(rng, synthetic.ratings(rng, 6000, 45, points=5), 0.05)
    seconds, result = ours(table, themes=themes)
    assert result.missing == "em"
    within("45 items in 8 themes, 6,000 rows, 5% blanks, intervals", seconds, 5)

    seconds, result = ours((ratings(35, 9000) >= 7) * 1.0)
    assert result.model == "logistic"
    assert result.error <= 0.25
    within(f"35 yes/no drivers, 9,000 rows, intervals (±{result.error:.2f})", seconds, 5)

    table = ratings(20, 10_000).assign(segment=np.arange(10_000) % 20)
    within(
        "20 segments × 20 drivers, 10,000 rows, tests",
        ours(table, sc.compare, by="segment")[0],
        5,
    )


def against_r():
    """The same answers as R's, and the time that each took."""
    if not r_peer.installed():
        print("\nR with relaimpo and domir was not found, so they were not timed.")
        return
    yes_no = ratings(10).assign(y=lambda table: (table["y"] >= 7) * 1.0)
    for work, table, job, peer, goal in (
        ("Exact, 15 drivers", ratings(15), "exact", "relaimpo", 100),
        ("Exact, 20 drivers", ratings(20), "exact", "relaimpo", 2000),
        ("1,000 resamples, 10 drivers", ratings(10), "resampled", "relaimpo", 300),
        ("Logistic, 10 drivers", yes_no, "logistic", "domir", 30),
    ):
        theirs, expected = r_peer.fit(job, table)
        seconds, result = ours(table, resamples=1000 * (job == "resampled"))
        np.testing.assert_allclose(result.table["importance"], expected, atol=1e-7)
        faster(work, seconds, peer, theirs, goal)


def deck():
    table = ratings(12).assign(segment=np.arange(2000) % 3)
    options = {
        "segments": {"by": "segment"},
        "deck": {"exhibits": {"explained": True, "table": True}},
    }
    result = ours(table, **options)[1]
    exports.deck_file(board := Storyboard.of([Story.of(result)]))
    seconds = timed(lambda: exports.deck_file(Storyboard.of([Story.of(result)])))[0]
    row(f"A deck of {len(board.slides)} exhibits", seconds, "none", "", "about 1 s", seconds < 1.5)


SECTIONS = {
    "exact": exact,
    "twenty": partial(against_pingouin, 20, 2000),
    "sampled": sampled,
    "resampled": resampled,
    "large": large,
    "questionnaires": questionnaires,
    "deck": deck,
    "r": against_r,
}


def run(*sections):
    engine.warm_up()
    print("| Work | Ours | Peer | Ratio | Goal | |\n|---|---|---|---|---|---|")
    for name in sections or SECTIONS:
        SECTIONS[name]()
