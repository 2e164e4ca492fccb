"""A recommendation study, as Qualtrics exports it with choice text.

Traps: three header rows, preview and spam rows, don't knows, an NPS group column, an open answer,
and overall satisfaction, which is the outcome's twin.
Planted: reliability matters most; solving a problem first time matters and scores badly; speed at
peak times matters far more in the North; the TV package has no effect of its own.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from tools.samples.answers import opinions, rating, standard, weights, words

N, PREVIEWS, SPAM = 1200, 14, 3
REGIONS = {"North": 0.27, "Midlands": 0.24, "South": 0.31, "Scotland": 0.14, "Islands": 0.04}
SATISFACTION = (
    "Extremely dissatisfied",
    "Somewhat dissatisfied",
    "Neither satisfied nor dissatisfied",
    "Somewhat satisfied",
    "Extremely satisfied",
)
STEM = "Thinking about the last six months, how satisfied are you with each of the following?"
# Topic, mean score, effect on recommendation, share of don't knows.
ITEMS = {
    "The reliability of your connection": ("network", 3.8, 0.85, 0.004),
    "Your download speed at peak times, such as weekday evenings": ("network", 3.3, 0.22, 0.01),
    "The strength of the Wi-Fi signal in every room of your home": ("network", 3.2, 0.18, 0.01),
    "The value for money of your monthly package": ("price", 2.9, 0.62, 0.004),
    "The way we tell you about price changes": ("price", 2.6, 0.22, 0.03),
    "How easy your bill is to understand": ("price", 3.9, 0.06, 0.015),
    "The time you wait to speak to someone": ("service", 2.7, 0.14, 0.05),
    "The friendliness and knowledge of our advisers": ("service", 4.0, 0.20, 0.05),
    "Getting a problem solved the first time you contact us": ("service", 2.8, 0.55, 0.06),
    "Engineers arriving when they said they would": ("service", 3.8, 0.06, 0.10),
    "How easy it was to set up your router": ("digital", 4.1, 0.04, 0.02),
    "Managing your account in the app or on the website": ("digital", 3.6, 0.12, 0.04),
    "The choice of channels in the TV package": ("digital", 3.4, 0.0, 0.08),
    "The rewards you get for staying with us": ("price", 2.5, 0.16, 0.04),
}
COMMENTS = (
    "Drops out most evenings, and I work from home.",
    "Price went up twice this year.\nNobody told us.",
    'The engineer was great, but the "quick fix" took three calls',
    "No complaints",
    "Fast, reliable, a bit pricey",
    "Put the loyal customers first for once",
)


def write(folder: Path) -> None:
    rng = np.random.default_rng(2)
    n = N + PREVIEWS + SPAM
    status = np.array(["Survey Preview"] * PREVIEWS + ["IP Address"] * (N + SPAM))
    status[rng.choice(np.arange(PREVIEWS, n), SPAM, replace=False)] = "Spam"
    real = status == "IP Address"
    region = rng.choice(list(REGIONS), n, p=list(REGIONS.values()))
    topic, mean, effect, unsure = zip(*ITEMS.values(), strict=True)

    peak_speed_in_north = np.outer(region == "North", np.arange(len(ITEMS)) == 1)
    scores = rating(mean + 1.1 * opinions(rng, n, topic) - 0.6 * peak_speed_in_north, 1, 5)
    effects = effect + 0.9 * peak_speed_in_north
    feeling = standard((effects * standard(scores)).sum(axis=1) + rng.normal(0, 1.75, n))
    recommend = rating(7.1 + 2.3 * feeling + rng.normal(0, 0.4, n), 0, 10)
    overall = rating(3.5 + 1.1 * feeling + rng.normal(0, 0.25, n), 1, 5)
    recommend[~real] = rng.integers(0, 11, (~real).sum())
    answers = words(scores, SATISFACTION)
    answers[rng.random(scores.shape) < unsure] = "Don't know"

    columns = _recorded(rng, status)
    question = "How likely are you to recommend Larkfield Broadband to a friend or colleague?"
    group = np.select([recommend >= 9, recommend >= 7], ["Promoter", "Passive"], "Detractor")
    columns["Q1_NPS_GROUP", f"{question} - Group", "QID1_NPS_GROUP"] = group
    columns["Q1", question, "QID1"] = recommend
    columns["Q2", "What is the main reason for your score?", "QID2_TEXT"] = _comments(rng, n)
    columns["Q3", "Overall, how satisfied are you with Larkfield Broadband?", "QID3"] = words(
        overall, SATISFACTION
    )
    for number, item in enumerate(ITEMS, 1):
        columns[f"Q4_{number}", f"{STEM} - {item}", f"QID4_{number}"] = answers[:, number - 1]
    ages = rng.choice(["18-34", "35-54", "55+"], n, p=[0.22, 0.38, 0.4])
    columns["Q5", "How old are you?", "QID5"] = ages
    columns["Region", "Region", "Region"] = np.where(real, region, "")
    weight = weights(rng, np.where(ages == "18-34", 1.4, 0.9))
    columns["Weight", "Weight", "Weight"] = np.where(real, weight, np.nan)

    export = pd.DataFrame(
        {
            (name, label, json.dumps({"ImportId": code}, separators=(",", ":"))): values
            for (name, label, code), values in columns.items()
        }
    )
    export.to_csv(folder / "broadband_qualtrics.csv", index=False, lineterminator="\n")


def _recorded(rng: np.random.Generator, status: np.ndarray) -> dict[tuple[str, str, str], object]:
    """The columns that Qualtrics adds to every export, by name, label and import code."""
    n = len(status)
    start = np.datetime64("2026-03-02T08:00:00") + np.sort(rng.integers(0, 21 * 86400, n))
    seconds = rng.lognormal(5.7, 0.4, n).astype(int)
    ids = ["R_" + rng.bytes(8).hex()[:15] for _ in range(n)]
    channel = np.where(status == "Survey Preview", "preview", "email")
    return {
        ("StartDate", "Start Date", "startDate"): start,
        ("EndDate", "End Date", "endDate"): start + seconds,
        ("Status", "Response Type", "status"): status,
        ("IPAddress", "IP Address", "ipAddress"): "",
        ("Progress", "Progress", "progress"): 100,
        ("Duration (in seconds)", "Duration (in seconds)", "duration"): seconds,
        ("Finished", "Finished", "finished"): True,
        ("RecordedDate", "Recorded Date", "recordedDate"): start + seconds + 1,
        ("ResponseId", "Response ID", "_recordId"): ids,
        ("RecipientLastName", "Recipient Last Name", "recipientLastName"): "",
        ("RecipientFirstName", "Recipient First Name", "recipientFirstName"): "",
        ("RecipientEmail", "Recipient Email", "recipientEmail"): "",
        ("ExternalReference", "External Data Reference", "externalDataReference"): "",
        ("LocationLatitude", "Location Latitude", "locationLatitude"): "",
        ("LocationLongitude", "Location Longitude", "locationLongitude"): "",
        ("DistributionChannel", "Distribution Channel", "distributionChannel"): channel,
        ("UserLanguage", "User Language", "userLanguage"): "EN-GB",
    }


def _comments(rng: np.random.Generator, n: int) -> list[str]:
    """Open answers from a third of the people, varied enough to be no list of choices."""
    months = rng.integers(2, 120, n)
    return [
        f"{rng.choice(COMMENTS)} (customer for {length} months)" if rng.random() < 0.33 else ""
        for length in months
    ]
