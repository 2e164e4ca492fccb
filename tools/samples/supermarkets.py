"""A continuous tracker, as an SPSS file: 8 invented supermarkets, rated over six quarters.

The client is Greenway. Traps: people rate only the shops that they use; a poorly rated chain
opens in the fourth quarter, which drags down any market figure that lets the mix of brands move.
Planted: Greenway leads on fresh food and trails far behind Thrift & Co on value for money; its
staff ratings fall in the last two quarters, most in the last, and take its NPS with them; online
ordering matters more each quarter, for every brand.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from tools.samples.answers import opinions, rating, weights

N = 4800
FIRST_DAY, DAYS, QUARTERS = "2025-01-01", 546, 6
CLIENT, NEWCOMER = "Greenway", "Dash Mart"
# The share who shop there, and its standing among them.
BRANDS = {
    "Greenway": (0.62, 0.12),
    "Thrift & Co": (0.48, 0.2),
    "Harvest Hall": (0.36, 0.22),
    "Larder": (0.34, 0.0),
    "Northgate": (0.3, -0.08),
    "Basket Bros": (0.26, -0.15),
    "Corner Pantry": (0.22, -0.22),
    "Dash Mart": (0.26, -0.7),
}
# Each rating's topic, and the points of recommendation that go with one point of it.
RATINGS = {
    "Value for money": ("price", 0.62),
    "Helpful staff": ("service", 0.55),
    "Fresh food": ("range", 0.42),
    "Items in stock": ("range", 0.26),
    "Checkout speed": ("service", 0.2),
    "Online ordering": ("ease", 0.02),
    "Clean stores": ("service", 0.1),
    "Special offers": ("price", 0.08),
    "Easy parking": ("ease", 0.04),
}
STRENGTHS = {
    ("Greenway", "Fresh food"): 0.55,
    ("Greenway", "Helpful staff"): 0.3,
    ("Greenway", "Value for money"): -0.35,
    ("Thrift & Co", "Value for money"): 0.6,
    ("Thrift & Co", "Special offers"): 0.3,
    ("Harvest Hall", "Clean stores"): 0.3,
    ("Larder", "Online ordering"): 0.55,
    ("Northgate", "Easy parking"): 0.6,
}
CLIENT_STAFF = (0, 0, 0, 0, -0.2, -0.8)
ONLINE_GAIN = 0.08
POINTS = {1: "Very poor", 2: "Poor", 3: "Fair", 4: "Good", 5: "Excellent", 9: "Don't know"}
RECOMMEND = "How likely are you to recommend this supermarket to a friend?"
REGIONS = {1: "North", 2: "Midlands", 3: "South"}


def write(folder: Path) -> None:
    rng = np.random.default_rng(5)
    dates = pd.Timestamp(FIRST_DAY) + pd.to_timedelta(np.sort(rng.integers(DAYS, size=N)), "D")
    quarter = pd.factorize(dates.to_period("Q"))[0]
    shops, ratings, recommend = _answers(rng, quarter)
    age = rng.choice([1, 2, 3], N, p=[0.25, 0.38, 0.37])
    columns = {
        "respid": ("Respondent ID", np.arange(1, N + 1)),
        "date": ("Interview date", dates.date),
        "S1": ("Age", age),
        "S2": ("Region", rng.choice(list(REGIONS), N)),
    }
    codes = {"S1": {1: "18-34", 2: "35-54", 3: "55+"}, "S2": REGIONS}
    for b, brand in enumerate(BRANDS):
        asked = np.where(shops[:, b], recommend[:, b], np.nan)
        columns[f"Q1_{b + 1}"] = f"{RECOMMEND} - {brand}", asked
    for r, name in enumerate(RATINGS):
        for b, brand in enumerate(BRANDS):
            asked = np.where(shops[:, b], ratings[:, b, r], np.nan)
            columns[f"Q2_{r + 1}_{b + 1}"] = f"{name} - {brand}", asked
            codes[f"Q2_{r + 1}_{b + 1}"] = POINTS
    columns["weight"] = "Weight", weights(rng, np.where(age == 1, 1.25, 0.92))
    pyreadstat.write_sav(
        pd.DataFrame({name: values for name, (_, values) in columns.items()}),
        folder / "supermarket_tracker.sav",
        file_label="Synthetic supermarket tracker",
        column_labels={name: label for name, (label, _) in columns.items()},
        variable_value_labels=codes,
        variable_format=dict.fromkeys(columns, "F8.0") | {"weight": "F8.3", "date": "DATE11"},
        row_compress=True,
    )


def _answers(
    rng: np.random.Generator, quarter: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Use and recommendation by person and brand; ratings by person, brand and item."""
    brand, item = list(BRANDS).index, list(RATINGS).index
    use, standing = np.array(list(BRANDS.values())).T
    shops = rng.random((N, len(BRANDS))) < use
    shops[quarter < QUARTERS // 2, brand(NEWCOMER)] = False
    shops[~shops.any(axis=1), brand(CLIENT)] = True

    image = np.tile(3.45 + standing[:, None], (N, 1, len(RATINGS)))
    for (name, strength), size in STRENGTHS.items():
        image[:, brand(name), item(strength)] += size
    image[:, brand(CLIENT), item("Helpful staff")] += np.array(CLIENT_STAFF)[quarter]
    topics = [topic for topic, _ in RATINGS.values()]
    views = opinions(rng, N * len(BRANDS), topics, halo=0.42).reshape(image.shape)
    ratings = rating(image + 0.88 * views + rng.normal(0, 0.2, (N, 1, 1)), 1, 5)

    effects = np.tile([effect for _, effect in RATINGS.values()], (N, 1))
    effects[:, item("Online ordering")] += ONLINE_GAIN * quarter
    liking = ((ratings - 3.5) * effects[:, None]).sum(axis=2) + rng.normal(0, 0.45, (N, 1))
    recommend = rating(7.9 + liking + rng.normal(0, 1.05, liking.shape), 0, 10)
    ratings[rng.random(ratings.shape) < 0.01] = 9
    return shops, ratings, recommend
