"""An engagement survey, as an Excel workbook with text answers.

Traps: a notes sheet first, title rows above the table, 5% blanks, negatively worded items, themes
of unequal size, an outcome spread over four items, and tiny departments.
Planted: Growth and Leadership matter most, though Manager has the most items; Workload matters far
more, and scores worse, in the Contact centre.
"""

from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from tools.samples.answers import opinions, rating, standard, words

AGREEMENT = (
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
)
# fmt: off
DEPARTMENTS = {
    "Contact centre": 880, "Stores North": 720, "Stores South": 690, "Warehouse": 560,
    "Delivery": 450, "Engineering": 380, "Sales": 330, "IT support": 270, "Finance": 240,
    "Marketing": 210, "Buying": 190, "Online": 180, "Facilities": 160, "People team": 150,
    "Product": 145, "Data and insight": 140, "Quality": 85, "Security": 62, "Training": 48,
    "Property": 37, "Legal": 28, "Communications": 21, "Internal audit": 13, "Sustainability": 8,
    "Executive office": 3,
}
# fmt: on
ENGAGEMENT = (
    "I am proud to work here",
    "I would recommend this company as a great place to work",
    "I see myself still working here in two years",
    "This company motivates me to go beyond what my job requires",
)
# Each item's effect on engagement. Those below zero are worded negatively.
THEMES = {
    "Leadership": {
        "I have confidence in the senior leaders": 0.55,
        "Senior leaders have set out a future that motivates me": 0.35,
        "Senior leaders are open and honest with us": 0.15,
        "Senior leaders show that people matter": 0.2,
        "Change is handled well here": 0.08,
        "Senior leaders are out of touch with everyday work": -0.12,
    },
    "Manager": {
        "My manager cares about my wellbeing": 0.16,
        "My manager gives me useful feedback": 0.08,
        "My manager keeps me informed": 0.03,
        "My manager treats everyone fairly": 0.08,
        "My manager listens to my ideas": 0.05,
        "My manager sets clear goals": 0.03,
        "My manager is there when I need help": 0.03,
        "My manager trusts me to do my job": 0.08,
        "My manager avoids difficult conversations": -0.02,
    },
    "Growth": {
        "There are good career opportunities for me here": 0.75,
        "I get the training I need": 0.12,
        "My job makes good use of my skills": 0.4,
        "I have learned something new in the last six months": 0.1,
        "I feel stuck in my current role": -0.3,
    },
    "Reward": {
        "I am paid fairly for the work I do": 0.35,
        "Our benefits meet my needs": 0.08,
        "I am recognised when I do good work": 0.3,
    },
    "Workload": {
        "My workload is manageable": 0.18,
        "I can balance my work and my home life": 0.18,
        "There are enough people in my team to get the work done": 0.05,
        "I can take time off when I need to": 0.03,
        "I often feel exhausted at the end of the day": -0.15,
    },
    "Teamwork": {
        "People in my team help each other": 0.12,
        "I can rely on the people I work with": 0.06,
        "Other departments work well with us": 0.04,
        "We deal with disagreements constructively": 0.02,
        "We celebrate our successes": 0.03,
        "My team holds itself to high standards": 0.03,
    },
    "Inclusion": {
        "I feel that I belong here": 0.42,
        "I can be myself at work": 0.1,
        "I am treated with respect": 0.15,
        "People of all backgrounds can succeed here": 0.05,
        "My opinion counts": 0.12,
        "I would worry about speaking up if something was wrong": -0.06,
    },
    "Tools": {
        "I have the equipment I need": 0.06,
        "Our systems help me to work efficiently": 0.05,
        "I can find the information I need": 0.02,
        "My workplace is safe and comfortable": 0.03,
        "Too many approvals slow my work down": -0.03,
    },
}
THEME_MEANS = (3.2, 3.9, 3.0, 2.9, 3.3, 4.0, 3.8, 3.4)


def write(folder: Path) -> None:
    rng = np.random.default_rng(4)
    codes = rng.permutation(np.repeat(np.arange(len(DEPARTMENTS)), list(DEPARTMENTS.values())))
    department, n = np.array(list(DEPARTMENTS))[codes], len(codes)
    themes = [theme for theme, items in THEMES.items() for _ in items]
    effect = np.array([size for items in THEMES.values() for size in items.values()])
    of_theme = [list(THEMES).index(theme) for theme in themes]

    strained = np.outer(department == "Contact centre", np.array(themes) == "Workload")
    climate = rng.normal(THEME_MEANS, 0.15, (len(DEPARTMENTS), len(THEMES)))[codes][:, of_theme]
    favour = climate + rng.normal(0, 0.2, len(themes)) + opinions(rng, n, themes) - 0.6 * strained
    scores = rating(np.where(effect < 0, 6 - favour, favour), 1, 5)
    effects = effect * (1 + 3 * strained)
    feeling = standard((effects * standard(scores)).sum(axis=1) + rng.normal(0, 2.4, n))
    engagement = rating(
        [3.9, 3.6, 3.5, 3.4] + 0.9 * feeling[:, None] + rng.normal(0, 0.55, (n, 4)), 1, 5
    )

    headings = [
        f"{theme} - {item}"
        for theme, items in {"Engagement": ENGAGEMENT, **THEMES}.items()
        for item in items
    ]
    answers = pd.DataFrame(words(np.hstack([engagement, scores]), AGREEMENT), columns=headings)
    service = ["Less than 1 year", "1-2 years", "3-5 years", "6-10 years", "More than 10 years"]
    about = {
        "Response ID": np.arange(1, n + 1),
        "Department": department,
        "Length of service": rng.choice(service, n, p=[0.17, 0.24, 0.27, 0.18, 0.14]),
    }
    blank = rng.random(answers.shape) < 0.05
    _save(pd.concat([pd.DataFrame(about), answers.mask(blank)], axis=1), folder)


def _save(survey: pd.DataFrame, folder: Path) -> None:
    with pd.ExcelWriter(folder / "staff_engagement.xlsx", engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2026, 5, 18)})
        notes = ["Staff survey 2026", "Synthetic data.", "A blank is a question that was skipped."]
        writer.book.add_worksheet("Notes").write_column(0, 0, notes)
        survey.to_excel(writer, sheet_name="Responses", startrow=3, index=False)
        title = ["Staff survey 2026: all responses", "Exported 18 May 2026"]
        writer.sheets["Responses"].write_column(0, 0, title)
