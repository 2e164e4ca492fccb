"""Score each kind of advice against a planted truth, on synthetic studies.

Run `python -m benchmarks.advice`. The tests run a few studies of each kind.
"""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from numpy.random import Generator

import shapley_core as sc
from benchmarks import synthetic
from shapley_core.analysis.result import Result
from shapley_core.engine.kernels import Floats

PEOPLE = 700
POPULATION = 20_000
"""The true gains are worked out on this many people."""


def ratings(rng: Generator, people: int, centres: Floats, overlap: float = 0.4) -> Floats:
    """Five-point ratings that share a halo."""
    own = rng.standard_normal((people, len(centres)))
    latent = np.sqrt(overlap) * rng.standard_normal((people, 1)) + np.sqrt(1 - overlap) * own
    return np.asarray(np.clip(np.round(centres + latent), 1, 5))


def answers(signal: Floats, noise: Floats, centre: float = 7.0) -> Floats:
    """From 0 to 10."""
    return np.asarray(np.clip(np.round(centre + signal + noise), 0, 10))


def analyze(x: Floats, y: Floats) -> Result:
    drivers = synthetic.names(x.shape[1])
    return sc.analyze(synthetic.frame(x, y), outcome="y", drivers=drivers, resamples=400)


def study(rng: Generator, centres: Floats, effects: Floats, people: int = PEOPLE) -> Result:
    x = ratings(rng, people, centres)
    return analyze(x, answers((x - centres) @ effects, 1.4 * rng.standard_normal(people)))


def first_priority(rng: Generator, people: int = PEOPLE) -> tuple[float, float, float]:
    """Of ten drivers: the part of the best true gain that the first priority earns, the same for
    the largest share, and how many of the gains' intervals hold the true gain."""
    centres, effects = rng.uniform(2.8, 4.3, 10), rng.dirichlet(np.ones(10)) * 1.8
    x, noise = ratings(rng, POPULATION, centres), 1.4 * rng.standard_normal(POPULATION)
    signal = (x - centres) @ effects
    moved = [answers(signal + step, noise).mean() for step in (0.2 * (5 - x) * effects).T]
    true = pd.Series(moved - answers(signal, noise).mean(), synthetic.names(10))
    result = study(rng, centres, effects, people)
    found = result.priorities()
    covered = true[found.index].between(found["gain_low"], found["gain_high"]).mean()
    picks = found.index[0], result.table["share"].idxmax()
    return true[picks[0]] / true.max(), true[picks[1]] / true.max(), float(covered)


def winner_among_equals(rng: Generator, equals: int) -> bool:
    """Of eight drivers, this many are alike and the rest matter less."""
    effects = np.where(np.arange(8) < equals, 0.25 if equals == 8 else 0.45, 0.1)
    return len(study(rng, np.full(8, 3.5), effects).start_with) == 1


def advice_on_noise(rng: Generator) -> bool:
    return bool(study(rng, rng.uniform(2.8, 4.3, 8), np.zeros(8)).start_with)


def advice_on_stacked_noise(rng: Generator) -> bool:
    """250 weighted people with four rows each, and habits of their own in every answer."""
    person = np.repeat(np.arange(250), 4)
    x = np.round(
        (ratings(rng, 250, np.full(8, 3.5))[person] + ratings(rng, 1000, np.full(8, 3))) / 2
    )
    y = answers(rng.standard_normal(250)[person], rng.standard_normal(1000))
    table = synthetic.frame(x, y).assign(w=rng.lognormal(0, 0.5, 250)[person], person=person)
    drivers = synthetic.names(8)
    result = sc.analyze(
        table, outcome="y", drivers=drivers, weight="w", respondent="person", resamples=400
    )
    return bool(result.start_with)


def clear_winner_named(rng: Generator) -> bool:
    """It has three times the others' effect, and the same score."""
    return study(rng, np.full(8, 3.5), np.array([0.6, *[0.2] * 7])).start_with == ["x1"]


def advice_on_a_borrower(rng: Generator) -> bool:
    """The last driver is rated lowest and echoes all the others, but has no effect."""
    x = ratings(rng, PEOPLE, np.full(6, 3.9))
    echo = np.clip(np.round(1.2 * x.mean(axis=1) - 2.3 + 0.5 * rng.standard_normal(PEOPLE)), 1, 5)
    y = answers((x - 3.9) @ np.full(6, 0.35), 1.4 * rng.standard_normal(PEOPLE))
    return "x7" in analyze(np.column_stack([x, echo]), y).start_with


def _straight_line(rng: Generator) -> tuple[Floats, Floats]:
    centres = rng.uniform(3.2, 4.0, 6)
    x = ratings(rng, PEOPLE, centres)
    return x, (x - centres) @ np.linspace(0.7, 0.2, 6)


def _has_bend(x: Floats, y: Floats) -> bool:
    return bool((analyze(x, y).advice.penalty_reward.kinds != "Neither").any())


def false_bend_yes_no(rng: Generator) -> bool:
    x, signal = _straight_line(rng)
    return _has_bend(x, 1.0 * (signal + rng.logistic(size=PEOPLE) > -1.5))


def false_bend(rng: Generator, centre: float) -> bool:
    x, signal = _straight_line(rng)
    return _has_bend(x, answers(signal, 1.4 * rng.standard_normal(PEOPLE), centre))


def must_have_found(rng: Generator) -> bool:
    """The first driver costs a point for each step below the middle, and earns nothing above it."""
    x = ratings(rng, PEOPLE, np.full(6, 3.3))
    signal = np.minimum(x[:, 0] - 3, 0) + (x[:, 1:] - 3.3) @ np.full(5, 0.25)
    y = answers(signal, 1.4 * rng.standard_normal(PEOPLE))
    return bool(analyze(x, y).advice.penalty_reward.kinds[0] == "Must-have")


def advice_on_a_chance_gap(rng: Generator) -> bool:
    """Five brands that are all alike, with the first as the focus against the best rival."""
    x = ratings(rng, PEOPLE, np.full(8, 3.5))
    y = answers((x - 3.5) @ np.linspace(0.5, 0.1, 8), 1.4 * rng.standard_normal(PEOPLE))
    table = synthetic.frame(x, y).assign(brand=rng.choice(list("ABCDE"), PEOPLE))
    focus = sc.Focus(column="brand", group="A")
    result = sc.analyze(table, outcome="y", drivers=synthetic.names(8), resamples=400, focus=focus)
    return bool(result.start_with)


FALSE_CLAIMS: dict[str, Callable[[Generator], bool]] = {
    "A sole winner among eight equal drivers": lambda rng: winner_among_equals(rng, 8),
    "A sole winner between two equal leaders": lambda rng: winner_among_equals(rng, 2),
    "Advice on an outcome that is pure noise": advice_on_noise,
    "The same, weighted and stacked": advice_on_stacked_noise,
    "Advice on a driver that only borrows its share": advice_on_a_borrower,
    "Advice to close a gap between identical brands": advice_on_a_chance_gap,
    "A must-have or delighter on a straight line, yes/no outcome": false_bend_yes_no,
    "The same, 0–10 outcome near its ceiling": lambda rng: false_bend(rng, 9.0),
    "The same, 0–10 outcome in mid-scale": lambda rng: false_bend(rng, 6.0),
}
TRUE_CLAIMS: dict[str, Callable[[Generator], bool]] = {
    "A clear winner is named alone": clear_winner_named,
    "A planted must-have is found": must_have_found,
}


def generators(studies: int) -> Iterator[Generator]:
    return (np.random.default_rng([14, number]) for number in range(studies))


def rate(claim: Callable[[Generator], bool], studies: int) -> float:
    return float(np.mean([claim(rng) for rng in generators(studies)]))


def earned(studies: int, people: int = PEOPLE) -> Floats:
    return np.asarray(np.mean([first_priority(rng, people) for rng in generators(studies)], axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=300)
    studies = parser.parse_args().studies
    print("| People | First priority | Largest share | Gains' coverage |\n|--:|--:|--:|--:|")
    for people in (300, PEOPLE, 2000):
        figures = " | ".join(f"{value:.1%}" for value in earned(studies, people))
        print(f"| {people:,} | {figures} |", flush=True)
    print(f"\n| Claim | Of {studies} studies |\n|---|--:|")
    for name, claim in (FALSE_CLAIMS | TRUE_CLAIMS).items():
        print(f"| {name} | {rate(claim, studies):.1%} |", flush=True)


if __name__ == "__main__":
    main()
