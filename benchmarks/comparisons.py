"""Seeded simulations of the comparisons: `python -m benchmarks.comparisons [PART ...]`."""

import sys
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names
from shapley_core.analysis.segments.outcomes import Outcomes
from shapley_core.report.story.segments.chapters import Chapters

EFFECTS = np.array([0.7, 0.5, 0.35, 0.2, 0.15, 0.0])
DRIVERS = names(len(EFFECTS))
TICKED = np.array([0.0, 0.3, 0.6, 0.9, 1.3, 1.75])
"""How keen a person must be to tick each box: from half of them down to one in 25."""
POPULATION = 100_000


@dataclass(frozen=True)
class Design:
    sizes: tuple[int, ...]
    """The people in each group."""
    brands: int = 1
    """With several, each person rates about two in three of them."""
    weighted: bool = False
    ticks: bool = False
    """Tick-boxes and a yes/no outcome, in place of 1–5 ratings and NPS."""
    blanks: float = 0.0
    options: dict = field(default_factory=dict)

    def survey(self, rng, moved=0.0, sizes=None):
        """`moved` is added to the last group's opinions, in standard deviations."""
        sizes = sizes or self.sizes
        group = np.repeat(np.arange(len(sizes)), sizes)
        shown = rng.random((len(group), self.brands)) < (1 if self.brands == 1 else 0.67)
        person, brand = np.nonzero(shown)
        # The young are a third of the population and half of the sample, and rate higher.
        young = (rng.random(len(group)) < 0.5) & self.weighted
        weight = np.where(young, 0.5, 1.0) * rng.lognormal(0, 0.35, len(group))
        own = synthetic.correlated(rng, len(group), len(EFFECTS)) + 0.4 * young[:, None]
        x = 0.6 * own[person] + 0.8 * synthetic.correlated(rng, len(person), len(EFFECTS))
        x += (group[person] == len(sizes) - 1)[:, None] * moved
        noise = 0.7 * rng.standard_normal(len(group))[person] + rng.standard_normal(len(person))
        if self.ticks:
            x = (x > TICKED).astype(float)
            y = (2 * x @ EFFECTS + noise > 1.8).astype(float)
        else:
            x = np.clip(np.round(3.4 + x), 1, 5)
            y = np.clip(np.round(7.4 + (x - 3.4) @ EFFECTS + noise), 0, 10)
        about = {"group": group[person] + 1, "person": person, "weight": weight[person]}
        table = synthetic.frame(x, y, brand=np.array(list("ABCDEFGH"))[brand], **about)
        return synthetic.blanked(rng, table, self.blanks).rename(columns={"y": "recommend"})

    def compare(self, table, **options):
        asked = {"by": "group", "outcome": "recommend", "drivers": DRIVERS, "waves": False}
        asked |= {"weight": "weight"} if self.weighted else {}
        asked |= {"respondent": "person", "controls": ["brand"]} if self.brands > 1 else {}
        return sc.compare(table, **asked | self.options | options, accept_proposals=True)

    def runs(self, count, moved=0.0):
        for run in range(count):
            yield self.compare(self.survey(np.random.default_rng([4, run]), moved), seed=run)


WAVES = {"waves": True}
ALIKE = {
    "Four of 200": Design((200,) * 4),
    "Weighted, 8, 25, 60, 300 and 900": Design((8, 25, 60, 300, 900), weighted=True),
    "Rare ticks, 20, 60, 100 and 600": Design(
        (20, 60, 100, 600), ticks=True, options={"model": "linear"}
    ),
    "Stacked and weighted, 60, 100 and 240": Design((60, 100, 240), brands=4, weighted=True),
    "Stacked, one brand against five": Design(
        (300,), brands=6, options={"by": "brand", "focus": "A"}
    ),
    "Six waves of 200": Design((200,) * 6, options=WAVES),
    "Five waves of 150, stacked and weighted": Design(
        (150,) * 5, brands=4, weighted=True, options=WAVES
    ),
}
APART = {
    "Two of 150": Design((150, 150)),
    "Two of 500": Design((500, 500)),
    "Weighted, 300, 200 and 400": Design((300, 200, 400), weighted=True),
    "Two waves of 200, stacked and weighted": Design(
        (200, 200), brands=4, weighted=True, options=WAVES
    ),
    "Ticks, two of 500": Design((500, 500), ticks=True, options={"model": "linear"}),
    "15% blanks, two of 400": Design((400, 400), blanks=0.15),
}
MOVED = np.array([-0.4, 0.0, 0.25, -0.3, 0.0, 0.3])
FALL = np.array([0.0, -0.7, 0.0, 0.0, 0.0, 0.0])


def alarms(comparison):
    """Whether each family of tests finds anything, and whether the deck explains a gap."""
    table, chapters = comparison.table, Chapters(comparison.overall, comparison)
    found = {
        "levels": comparison.levels["significant"].any(),
        "scores": table["score_significant"].any(),
        "shares": table["significant"].any(),
        "why": chapters.groups.why.found,
    }
    if chapters.rivalry:
        found["rivals"] = chapters.rivalry.table["significant"].any()
    if comparison.waves:
        found["level trend"] = comparison.standings.level.drifts.any()
        found["score trends"] = comparison.trends["score_significant"].any()
        found["share trends"] = comparison.trends["share_significant"].any()
    return found


def false_alarms(design, runs):
    """By family, how often groups drawn from one population show any difference."""
    return pd.DataFrame(map(alarms, design.runs(runs))).mean()


def outcome_alarms(runs, yes_no):
    """How often two outcomes with the same drivers, and their own noise, seem to differ."""
    found = []
    for run in range(runs):
        rng = np.random.default_rng([5, run])
        x = synthetic.correlated(rng, 500, len(EFFECTS))
        y = x @ EFFECTS + rng.standard_normal(500) + rng.standard_normal((2, 500))
        y = (y > 0.5).astype(float) if yes_no else y
        table = synthetic.frame(x, y[0], other=y[1])
        spec = sc.Spec(outcome="y", drivers=DRIVERS, other_outcomes=["other"], seed=run)
        found.append(
            Outcomes.of(sc.Result.of(sc.read_survey(table), spec)).table["significant"].any()
        )
    return np.mean(found)


def coverage(design, runs, population=POPULATION):
    """Per driver, how often its contribution's interval holds that of a very large sample."""
    last = len(design.sizes)
    sizes = [size * population // sum(design.sizes) for size in design.sizes]
    whole = design.survey(np.random.default_rng(0), MOVED, sizes)
    truth = design.compare(whole, resamples=0).gap(1, last).table["contribution"]
    tables = (found.gap(1, last).table for found in design.runs(runs, MOVED))
    return np.mean([truth.between(table["low"], table["high"]) for table in tables], axis=0)


def attribution(design, runs):
    """After a fall in x2 alone: how often it has the largest part, how often that part is clear,
    and how often any other driver's is."""
    found = []
    for comparison in design.runs(runs, FALL):
        table = comparison.gap(1, len(design.sizes)).table
        clear = table["significant"]
        found.append((table["contribution"].idxmin() == "x2", clear["x2"], clear.drop("x2").any()))
    return np.mean(found, axis=0)


def show_alarms(runs=400):
    print(f"Identical groups with any difference found, in {runs} runs")
    for name, design in ALIKE.items():
        rates = false_alarms(design, runs)
        print(f"| {name} | {', '.join(f'{family} {rate:.1%}' for family, rate in rates.items())} |")
    for name, yes_no in (("Two ratings", False), ("Two yes/no outcomes", True)):
        print(f"| {name}, 500 people | shares {outcome_alarms(runs, yes_no):.1%} |")


def show_coverage(runs=300):
    print(f"Coverage of contributions in {runs} runs: the mean, and lowest to highest driver")
    for name, design in APART.items():
        held = coverage(design, runs)
        print(f"| {name} | {held.mean():.1%} | {held.min():.0%} to {held.max():.0%} |")


def show_attribution(runs=100):
    print(f"A fall in one driver, in {runs} runs: it is the largest part, clear, and another is")
    for name, design in APART.items():
        print(f"| {name} | {' | '.join(f'{rate:.0%}' for rate in attribution(design, runs))} |")


PARTS = {"alarms": show_alarms, "coverage": show_coverage, "attribution": show_attribution}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
