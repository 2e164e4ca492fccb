"""Two waves of a brand tracker, as SPSS files: 35 tick-box attributes by 6 invented brands.

Traps: a "None of these" column per attribute; blanks for the brands that a person has not heard of,
beside zeros for "not ticked"; consideration coded 1 = Yes, 2 = No, with an undeclared 99; big
brands that collect more ticks on everything; one attribute reworded in wave 2.
Planted: great-tasting coffee leads in wave 1, and value for money overtakes it in wave 2;
convenient locations matters far more for Daily Drip; "overpriced" and "crowded" are negative.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from scipy.special import expit

from tools.samples.answers import opinions, weights

N = 1500
# The share who have heard of it, and its standing among them.
BRANDS = {
    "Bean Street": (0.98, 0.45),
    "Copper Kettle": (0.94, 0.2),
    "Daily Drip": (0.90, 0.0),
    "Mocha Lane": (0.82, -0.1),
    "Northern Roast": (0.68, -0.2),
    "Perk & Pour": (0.52, -0.35),
}
# Each attribute's effect on the log-odds of considering the brand, by topic.
ATTRIBUTES = {
    "coffee": {
        "Has great-tasting coffee": 1.5,
        "Uses high-quality beans": 0.35,
        "Gets my order right every time": 0.3,
        "Has skilled baristas": 0.1,
        "Has a wide choice of drinks": 0.15,
        "Has exciting seasonal drinks": 0.0,
    },
    "food": {
        "Has fresh food": 0.3,
        "Has healthy options": 0.1,
        "Is good for breakfast": 0.1,
        "Has tempting cakes and pastries": 0.0,
        "Caters for special diets": 0.0,
    },
    "price": {
        "Is good value for money": 0.55,
        "Has a rewarding loyalty scheme": 0.35,
        "Often has special offers": 0.0,
        "Is overpriced": -0.6,
    },
    "ease": {
        "Has convenient locations": 0.5,
        "Serves you quickly": 0.3,
        "Has an easy-to-use app": 0.1,
        "Is open when I need it": 0.1,
        "Is good for takeaway": 0.0,
        "Is always crowded": -0.25,
    },
    "place": {
        "Has friendly staff": 0.5,
        "Is a relaxing place to sit": 0.4,
        "Is clean and tidy": 0.2,
        "Is a good place to work": 0.0,
        "Is a good place to meet friends": 0.15,
        "Welcomes families": 0.0,
    },
    "image": {
        "Is a brand I trust": 0.8,
        "Is for people like me": 0.7,
        "Is modern": 0.0,
        "Is growing in popularity": 0.1,
        "Sources its coffee ethically": 0.15,
        "Cares about the environment": 0.0,
        "Supports the local community": 0.0,
        "Has advertising I like": 0.0,
    },
}
REWORDED = {"Has an easy-to-use app": "Has an easy-to-use mobile app"}
TICKED = {0: "Not selected", 1: "Selected"}
HEARD = "Which of these coffee shops have you heard of?"
CONSIDER = "Would you consider this coffee shop next time you buy a coffee?"


def write(folder: Path) -> None:
    for wave in (1, 2):
        _write_wave(folder / f"coffee_wave{wave}.sav", wave)


def _write_wave(path: Path, wave: int) -> None:
    rng = np.random.default_rng([3, wave])
    heard, ticks, consider = _answers(rng, wave)
    columns, labels, value_labels = {}, {}, {}

    def add(name: str, label: str, values: np.ndarray, codes: dict[int, str] | None = None) -> None:
        columns[name], labels[name] = values.astype(float), label
        if codes:
            value_labels[name] = codes

    age = rng.choice([1, 2, 3], N, p=[0.28, 0.37, 0.35])
    add("respid", "Respondent ID", wave * 100_000 + np.arange(1, N + 1))
    add("S1", "How old are you?", age, {1: "18-34", 2: "35-54", 3: "55+"})
    add("S2", "Are you...?", rng.choice([1, 2], N), {1: "Male", 2: "Female"})
    for b, brand in enumerate(BRANDS):
        add(f"Q1_{b + 1}", f"{HEARD} - {brand}", heard[:, b], TICKED)
    for b, brand in enumerate(BRANDS):
        asked = np.where(heard[:, b], consider[:, b], np.nan)
        add(f"Q4_{b + 1}", f"{CONSIDER} - {brand}", asked, {1: "Yes", 2: "No", 99: "Don't know"})
    for a, attribute in enumerate(name for topic in ATTRIBUTES.values() for name in topic):
        wording = REWORDED.get(attribute, attribute) if wave == 2 else attribute
        for b, brand in enumerate(BRANDS):
            shown = np.where(heard[:, b], ticks[:, b, a], np.nan)
            add(f"Q5_{a + 1}_{b + 1}", f"{wording} - {brand}", shown, TICKED)
        none = ~(ticks[:, :, a] & heard).any(axis=1)
        add(f"Q5_{a + 1}_99", f"{wording} - None of these", none, TICKED)
    add("weight", "Weight", weights(rng, np.where(age == 1, 1.2, 0.92)))

    pyreadstat.write_sav(
        pd.DataFrame(columns),
        path,
        file_label=f"Synthetic coffee shop tracker, wave {wave}",
        column_labels=labels,
        variable_value_labels=value_labels,
        variable_format=dict.fromkeys(columns, "F8.0") | {"weight": "F8.3"},
        row_compress=True,
    )


def _answers(rng: np.random.Generator, wave: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Awareness and consideration by person and brand; ticks by person, brand and attribute."""
    topics = [topic for topic, names in ATTRIBUTES.items() for _ in names]
    effect = {name: size for names in ATTRIBUTES.values() for name, size in names.items()}
    at = list(effect).index
    awareness, standing = np.array(list(BRANDS.values())).T
    effects = np.tile(list(effect.values()), (len(BRANDS), 1))
    effects[list(BRANDS).index("Daily Drip"), at("Has convenient locations")] += 1.5
    if wave == 2:
        effects[:, at("Is good value for money")] += 1.7

    # A brand's image is the same in both waves.
    image = np.random.default_rng(3).normal(-0.55, 0.25, effects.shape)
    views = opinions(rng, N * len(BRANDS), topics, halo=0.42).reshape(N, *effects.shape)
    keenness_to_tick = rng.normal(0, 0.25, (N, 1, 1))
    favour = np.where(effects < 0, -0.6, 1)
    ticks = image + favour * (views + standing[:, None]) + keenness_to_tick > 0

    log_odds = -2.7 + standing + (effects * ticks).sum(axis=2) + rng.normal(0, 0.7, (N, 1))
    consider = np.where(rng.random(log_odds.shape) < expit(log_odds), 1, 2)
    consider[rng.random(consider.shape) < 0.025] = 99
    heard = rng.random(consider.shape) < awareness
    heard[~heard.any(axis=1), 0] = True
    return heard, ticks, consider
