"""A tidy CSV of airline passengers.

Planted: value for money leads in Economy and seat comfort in Business; cabin noise is negative;
punctuality falls in wave 3 and its importance steps up there; Wi-Fi improves and hardly matters.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from tools.samples.answers import opinions, rating, standard, weights

N = 2400
CABINS = {"Economy": 0.6, "Premium economy": 0.2, "Business": 0.2}
# Topic, mean score, lift per cabin class, effect on the overall rating in Economy and in Business.
SERVICES = {
    "Value for money": ("price", 3.3, -0.1, 0.80, 0.25),
    "Cabin crew": ("people", 4.0, 0.15, 0.48, 0.55),
    "Seat comfort": ("seat", 2.9, 0.5, 0.30, 0.85),
    "Legroom": ("seat", 2.7, 0.7, 0.12, 0.10),
    "Punctuality": ("airport", 3.7, 0.0, 0.22, 0.30),
    "Food and drink": ("extras", 3.0, 0.35, 0.12, 0.35),
    "In-flight entertainment": ("extras", 3.5, 0.2, 0.08, 0.05),
    "Wi-Fi": ("extras", 2.6, 0.1, 0.0, 0.08),
    "Cleanliness": ("people", 4.0, 0.1, 0.10, 0.10),
    "Check-in and boarding": ("airport", 3.6, 0.25, 0.14, 0.14),
    "Baggage handling": ("airport", 3.8, 0.1, 0.05, 0.05),
    "Cabin noise": ("seat", 2.8, -0.2, -0.22, -0.30),
}
SKIPPED = {"Wi-Fi": 0.04, "In-flight entertainment": 0.03, "Baggage handling": 0.03}


def write(folder: Path) -> None:
    rng = np.random.default_rng(1)
    cabin = rng.choice(len(CABINS), N, p=list(CABINS.values()))
    wave = np.repeat([1, 2, 3, 4], N // 4)
    topic, mean, lift, economy, business = zip(*SERVICES.values(), strict=True)
    at = list(SERVICES).index

    views = np.sign(np.add(economy, business)) * opinions(rng, N, topic)
    scores = mean + np.outer(cabin, lift) + views
    scores[:, at("Punctuality")] -= 0.6 * (wave == 3) + 0.35 * (wave == 4)
    scores[:, at("Wi-Fi")] += 0.2 * (wave - 1)
    scores = rating(scores, 1, 5)

    effects = economy + np.outer(cabin / 2, np.subtract(business, economy))
    effects[:, at("Punctuality")] += 0.65 * (wave >= 3)
    feeling = (effects * standard(scores)).sum(axis=1) + rng.normal(0, 1.35, N)

    answers = pd.DataFrame(scores, columns=list(SERVICES), dtype="Int64")
    blank = rng.random(scores.shape) < [SKIPPED.get(name, 0.007) for name in SERVICES]
    about = {
        "Respondent ID": np.arange(10001, 10001 + N),
        "Wave": [f"Wave {number}" for number in wave],
        "Cabin": np.array(list(CABINS))[cabin],
        "Overall rating": rating(6.7 + 0.9 * feeling, 0, 10),
        "Would recommend": np.where(feeling + rng.logistic(0, 0.7, N) > -0.9, "Yes", "No"),
    }
    survey = pd.concat([pd.DataFrame(about), answers.mask(blank)], axis=1)
    survey["Weight"] = weights(rng, np.array([1.2, 0.75, 0.65])[cabin])
    survey.to_csv(folder / "airline.csv", index=False, lineterminator="\n")
