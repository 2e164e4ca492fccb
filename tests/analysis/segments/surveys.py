"""Small surveys in groups, for the tests of comparisons."""

import numpy as np

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.comparisons import Design
from benchmarks.synthetic import names

PLAIN = Design((160, 120, 200))
WEIGHTED = Design((160, 120, 200), weighted=True)
STACKED = Design((160, 120, 200), brands=4, weighted=True)


def survey(**sizes):
    table = synthetic.ratings(np.random.default_rng(0), sum(sizes.values()), 4)
    return table.assign(team=np.repeat(list(sizes), list(sizes.values())))


def compare(table, by="team", **options):
    asked = {"outcome": "y", "drivers": names(4), "resamples": 100}
    return sc.compare(table, by=by, **asked | options)


def drawn(design, moved=0.0, seed=1):
    """With each row's NPS points, and a weight of 1 where the design has none."""
    table = design.survey(np.random.default_rng(seed), moved)
    points = 100.0 * (table["recommend"] >= 9) - 100.0 * (table["recommend"] <= 6)
    return table.assign(points=points, weight=table["weight"] if design.weighted else 1.0)


def mean(table, name):
    given = table.dropna(subset=name)
    return np.average(given[name], weights=given["weight"])
