"""Seeded simulations of the intervals and tests: `python -m benchmarks.validation [PART ...]`."""

import sys

import numpy as np
import pandas as pd

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.engine import linear, sampling, tree
from shapley_core.engine.game import Game
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_shapley import LogitGame

POPULATION = 300_000


def weighted(rng, rows):
    """A quarter of the population is half of the sample, and is driven by other things."""
    table = synthetic.linear(rng, rows)
    over = rng.random(rows) < 0.5
    weight = np.where(over, 0.5, 1.5) * rng.lognormal(0, 0.3, rows)
    return table.assign(y=table["y"] + over * 0.4 * (table["x4"] - table["x1"]), weight=weight)


def yes_no(rng, rows):
    table = synthetic.linear(rng, rows)
    return table.assign(y=(table["y"] > 0.4).astype(float))


def rare_yes(rng, rows):
    table = synthetic.linear(rng, rows)
    return table.assign(y=(table["y"] > 1.55).astype(float))


def ordered(rng, rows):
    table = synthetic.linear(rng, rows)
    return table.assign(y=np.digitize(table["y"], [-1.2, -0.4, 0.3, 1.1]) + 1.0)


def many(rng, rows):
    return synthetic.linear(rng, rows, np.linspace(0.2, 0.0, 24), noise=1.4)


def many_yes_no(rng, rows):
    table = synthetic.linear(rng, rows, np.linspace(0.3, 0.0, 16), noise=1.4)
    return table.assign(y=(table["y"] > 0.4).astype(float))


def wide(rng, rows):
    return synthetic.linear(rng, rows, 0.3 * 0.93 ** np.arange(160), noise=2.0)


def sampled_yes_no(rng, rows):
    """With blanks, and too many drivers for a group's shares to be exact."""
    table = synthetic.linear(rng, rows, np.linspace(0.35, 0.0, 15), noise=1.4)
    return synthetic.blanked(rng, table.assign(y=(table["y"] > 0.4).astype(float)), 0.05)


def with_noise(make):
    """Adds four drivers that have nothing to do with the outcome, the last a rare tick."""

    def made(rng, rows):
        table = make(rng, rows)
        noise = rng.standard_normal((len(table), 3))
        if "person" in table:
            noise += rng.standard_normal((len(table), 3))[table["person"]]
        tick = (rng.random(len(table)) < 0.04).astype(float)
        return table.assign(x7=noise[:, 0], x8=noise[:, 1], x9=noise[:, 2], x10=tick)

    return made


def stacked(rng, rows):
    return synthetic.stacked(rng, rows // 6)


THEMES = {"A": ["x1", "x4", "x5"], "B": ["x2", "x6"]}
# Name: the survey, its rows, the part of the answers that is blank, and the options.
DESIGNS = {
    "Plain, 150 people": (synthetic.linear, 150, 0, {}),
    "Plain, 600 people": (synthetic.linear, 600, 0, {}),
    "Plain, 5,000 people": (synthetic.linear, 5000, 0, {}),
    "Weighted, 600 people": (weighted, 600, 0, {"weight": "weight"}),
    "200 people, 6 rows each": (stacked, 1200, 0, {"respondent": "person"}),
    "EM, 600 people, 15% blanks": (synthetic.linear, 600, 0.15, {}),
    "Themes, 600 people": (synthetic.linear, 600, 0, {"themes": THEMES}),
    "24 drivers, 600 people": (many, 600, 0, {}),
    "160 drivers, 3,000 people": (wide, 3000, 0, {}),
    "Logistic, 600 people": (yes_no, 600, 0, {}),
    "Logistic, 600 people, one in ten yes": (rare_yes, 600, 0, {}),
    "Logistic and EM, 600 people, 15% blanks": (yes_no, 600, 0.15, {}),
    "Logistic, 16 drivers, sampled, 800 people": (many_yes_no, 800, 0, {}),
    "Ordinal, 600 people": (ordered, 600, 0, {"model": "ordinal"}),
}


def _analyze(table, **options):
    drivers = [name for name in table if name.startswith("x")]
    return sc.analyze(table, outcome="y", drivers=drivers, **options).table


def _tables(make, rows, blanks, options, runs, resamples):
    for run in range(runs):
        rng = np.random.default_rng([1, run])
        table = synthetic.blanked(rng, make(rng, rows), blanks)
        yield _analyze(table, **options, resamples=resamples, seed=run)


def coverage(make, rows, blanks, options, runs, resamples=1000, population=POPULATION):
    """Per driver, how often its interval holds its share in a very large complete sample."""
    truth = _analyze(make(np.random.default_rng(0), population), **options, resamples=0)["share"]
    tables = _tables(make, rows, blanks, options, runs, resamples)
    return np.mean([truth.between(one["share_low"], one["share_high"]) for one in tables], axis=0)


def noise(make, rows, blanks, options, runs, resamples=1000):
    """How often a noise driver is marked as real, and the median of its interval's ends."""
    tables = _tables(with_noise(make), rows, blanks, options, runs, resamples)
    found = pd.concat([table.loc[names(10)[6:]] for table in tables])
    return 1 - found["noise"].mean(), found["share_low"].median(), found["share_high"].median()


def hard_matrix(rng, kind, drivers):
    x = synthetic.correlated(rng, 1000, drivers)
    y = x @ rng.exponential(size=drivers) / 4
    if kind == "near-duplicates":
        x[:, 1:8:2] = x[:, 0:8:2] + 0.02 * rng.standard_normal((1000, 4))
    elif kind == "suppressors":
        x[:, 2] = x[:, 0] + x[:, 1] + 0.2 * x[:, 2]
        x[:, 4] = x[:, 3] + 0.3 * x[:, 4]
        y += 12 * (x[:, 2] - x[:, 0] - x[:, 1]) + 8 * (x[:, 4] - x[:, 3])
    return np.corrcoef(np.column_stack([x, y + y.std() * 0.8 * rng.standard_normal(1000)]).T)


def bound(kind, runs, drivers=22, themes=None):
    """How often the sampled shares' worst error is within its bound, and the worst of all."""
    game = Game((1,) * drivers, themes) if themes else Game.plain([1] * drivers)
    held, worst = [], 0.0
    for run in range(runs):
        matrix = hard_matrix(np.random.default_rng([2, run]), kind, drivers)
        exact, sampled = tree.values(matrix[None], game)[0], linear.sample(matrix, game, run)
        shares = sampling.proportions(np.array([sampled.importance, exact]))
        error = 100 * np.abs(shares[0] - shares[1]).max()
        held.append(error <= sampled.error)
        worst = max(worst, error)
    return np.mean(held), worst


def logit_bound(kind, runs, drivers=11, rows=600):
    """As `bound`, for McFadden's R²."""
    game, held, worst = Game.plain([1] * drivers), [], 0.0
    for run in range(runs):
        rng = np.random.default_rng([4, run])
        *x, y = synthetic.ratings(rng, rows, drivers).to_numpy().T
        x, cuts = np.array(x), {"ordinal": [4, 6, 7, 9], "rare yes": [10]}.get(kind, [7])
        if kind == "ticks":
            x = (x >= rng.integers(6, 11, (drivers, 1))) * 1.0
        x, level = (x - x.mean(axis=1)[:, None]) / x.std(axis=1)[:, None], np.digitize(y, cuts)
        logit, matrix = LogitGame(Logit(x, level, np.ones(rows)), game, 0), np.corrcoef(x, level)
        sampled = logit.sample(matrix, linear.solve(matrix, game, run), run, "full").solution
        shares = sampling.proportions(
            np.array([sampled.importance, logit.exact().solution.importance])
        )
        error = 100 * np.abs(shares[0] - shares[1]).max()
        held.append(error <= sampled.error)
        worst = max(worst, error)
    return np.mean(held), worst


def _grouped(make, sizes):
    def made(rng):
        table = make(rng, sum(sizes))
        return table.assign(group=np.repeat(np.arange(len(sizes)), sizes))

    return made


def _brands(rng):
    return synthetic.stacked(rng, 200).rename(columns={"brand": "group"})


ALIKE = {
    "Four of 200": (_grouped(synthetic.linear, [200] * 4), {}),
    "60, 100, 300 and 1,500": (_grouped(synthetic.linear, [60, 100, 300, 1500]), {}),
    "80 and 2,000": (_grouped(synthetic.linear, [80, 2000]), {}),
    "Twelve of 100, with noise drivers": (_grouped(with_noise(synthetic.linear), [100] * 12), {}),
    "Weighted, 100, 200 and 700": (_grouped(weighted, [100, 200, 700]), {"weight": "weight"}),
    "Stacked, 60, 100 and 240 people": (
        _grouped(stacked, [360, 600, 1440]),
        {"respondent": "person"},
    ),
    "Stacked, by brand": (_brands, {"respondent": "person"}),
    "Logistic, 100, 200 and 900": (_grouped(yes_no, [100, 200, 900]), {}),
    "Logistic, 15 drivers, blanks, 200, 300 and 700": (
        _grouped(sampled_yes_no, [200, 300, 700]),
        {},
    ),
    "Four waves of 300": (_grouped(synthetic.linear, [300] * 4), {"waves": True}),
}


def _comparisons(make, options, runs):
    for run in range(runs):
        table = make(np.random.default_rng([3, run]))
        drivers = [name for name in table if name.startswith("x")]
        yield sc.compare(table, by="group", outcome="y", drivers=drivers, seed=run, **options).table


def false_alarms(make, options, runs):
    """How often groups drawn from one population show any significant difference."""
    return np.mean([table["significant"].any() for table in _comparisons(make, options, runs)])


def power(runs):
    """A driver's mean share in two waves of 500, and how often its rise is found."""

    def waves(rng):
        effects = [(0.165, 0.35, 0.3, 0.2, 0.15, 0.1), (0.43, 0.28, 0.22, 0.14, 0.1, 0.06)]
        parts = [synthetic.linear(rng, 500, one, noise=0.8) for one in effects]
        return pd.concat([part.assign(group=wave) for wave, part in enumerate(parts)])

    moved = [table.xs("x1", level="driver") for table in _comparisons(waves, {"waves": True}, runs)]
    before, after = np.mean([one["share"] for one in moved], axis=0)
    return before, after, np.mean([one["significant"].iloc[1] for one in moved])


def show_coverage():
    print("Coverage of 95% intervals: runs, mean, and lowest to highest driver")
    for name, design in DESIGNS.items():
        runs = 20 if design[0] is wide else 100 if "drivers" in name else 400
        held = coverage(*design, runs)
        print(f"| {name} | {runs} | {held.mean():.1%} | {held.min():.0%} to {held.max():.0%} |")


def show_noise():
    print("Noise marked as real: runs of four drivers, the rate, and the median interval")
    for name in [list(DESIGNS)[i] for i in (0, 1, 3, 4, 5, 9)]:
        make, rows, blanks, options = DESIGNS[name]
        runs = 100 if make is yes_no else 200
        rate, low, high = noise(make, rows, blanks, options, runs)
        print(f"| {name} | {runs} | {rate:.1%} | {low:.2f} to {high:.2f} |")


def show_bound():
    print("The sampling bound: runs, how often it holds, and the worst error in points")
    split = (tuple(range(12)), (12, 13, 14), *((i,) for i in range(15, 22)))
    for kind in ("correlated", "near-duplicates", "suppressors"):
        for label, themes, runs in (("", None, 100), (", in themes", split, 20)):
            held, worst = bound(kind, runs, themes=themes)
            print(f"| {kind}{label} | {runs} | {held:.0%} | {worst:.3f} |")


def show_logit_bound():
    print("The same for McFadden's R²")
    for kind in ("ratings", "ticks", "rare yes", "ordinal"):
        held, worst = logit_bound(kind, 40)
        print(f"| {kind} | 40 | {held:.0%} | {worst:.3f} |")


def show_groups():
    print("Identical groups with any significant difference, in 300 runs")
    for name, (make, options) in ALIKE.items():
        print(f"| {name} | {false_alarms(make, options, 300):.1%} |")
    print("A share that moves from {:.0f}% to {:.0f}% is found in {:.1%}".format(*power(300)))


PARTS = {
    "coverage": show_coverage,
    "noise": show_noise,
    "bound": show_bound,
    "logit_bound": show_logit_bound,
    "groups": show_groups,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
