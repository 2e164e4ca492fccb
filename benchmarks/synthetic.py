"""Synthetic surveys with known structure, for the benchmarks, the simulations and the tests."""

import numpy as np
import pandas as pd

EFFECTS = (0.45, 0.3, 0.2, 0.15, 0.1, 0.05)


def names(count):
    return [f"x{i + 1}" for i in range(count)]


def correlated(rng, rows, drivers, correlation=0.35):
    """Standard normal columns with one correlation between every two."""
    own = rng.standard_normal((rows, drivers))
    return np.sqrt(1 - correlation) * own + np.sqrt(correlation) * rng.standard_normal((rows, 1))


def frame(x, y, **more):
    return pd.DataFrame(x, columns=names(x.shape[1])).assign(y=y, **more)


def linear(rng, rows, effects=EFFECTS, correlation=0.35, noise=0.85):
    """With the usual effects, R² is about 0.53."""
    x = correlated(rng, rows, len(effects), correlation)
    return frame(x, x @ np.array(effects) + noise * rng.standard_normal(rows))


def ratings(rng, rows, drivers, points=10):
    """Ratings from 1 in a few correlated clusters, and a 0–10 outcome with R² near 0.55."""
    clusters = rng.standard_normal((rows, 5))[:, np.arange(drivers) % 5]
    x = 0.85 * correlated(rng, rows, drivers, 0.3) + 0.5 * clusters
    signal = x @ rng.exponential(size=drivers)
    y = 0.77 * signal / signal.std() + 0.64 * rng.standard_normal(rows)
    scores = np.clip(np.round((points + 1) / 2 + x * points / 5), 1, points)
    return frame(scores, np.clip(np.round(6 + 2.2 * y), 0, 10))


def blanked(rng, table, rate):
    drivers = [name for name in table if name.startswith("x")]
    return table.assign(**table[drivers].mask(rng.random((len(table), len(drivers))) < rate))


def stacked(rng, people, each=6):
    """Several rows a person. People differ in their level and in what drives them."""
    person = np.repeat(np.arange(people), each)
    x = 0.8 * correlated(rng, len(person), 6) + 0.6 * correlated(rng, people, 6)[person]
    effects = np.array(EFFECTS) + 0.15 * rng.standard_normal((people, 6))
    noise = 0.6 * rng.standard_normal(len(person)) + 0.55 * rng.standard_normal(people)[person]
    brand = np.tile(np.arange(each), people)
    return frame(x, (x * effects[person]).sum(axis=1) + noise, person=person, brand=brand)


BRANDS = ("Alder", "Birch", "Cedar", "Hazel", "Rowan")
ATTRIBUTES = (
    "Low prices", "Fresh food", "Wide range", "Friendly staff", "Short queues", "Clean stores",
    "Easy parking", "Good offers", "Own brands", "Local produce", "Opening hours", "Home delivery",
    "Loyalty card", "Full shelves", "Clear signs",
)  # fmt: skip
RECOMMEND = "How likely are you to recommend"


def tracker(rng, people):
    """A weighted brand grid in four waves and twelve regions. Cedar improves from wave to wave."""
    wave = np.arange(people) % 4
    columns = {
        "Wave": [f"Wave {number + 1}" for number in wave],
        "Region": [f"Region {letter}" for letter in rng.choice(list("ABCDEFGHIJKL"), people)],
        "Weight": rng.lognormal(0, 0.3, people).round(3),
    }
    effects = 0.45 * 0.75 ** np.arange(len(ATTRIBUTES))
    for brand in BRANDS:
        x = correlated(rng, people, len(ATTRIBUTES)) + 0.3 * rng.standard_normal(len(ATTRIBUTES))
        x[:, :2] += 0.15 * wave[:, None] * (brand == "Cedar")
        y = 6.5 + 1.4 * (x @ effects + rng.standard_normal(people))
        scores = np.where(rng.random(x.shape) < 0.01, np.nan, np.clip(np.round(3.3 + x), 1, 5))
        columns[f"{RECOMMEND} - {brand}"] = np.clip(np.round(y), 0, 10)
        columns |= {
            f"{name} - {brand}": own for name, own in zip(ATTRIBUTES, scores.T, strict=True)
        }
    return pd.DataFrame(columns)
