"""Synthetic exhibits of every kind, at any size, with short, long or non-Latin labels."""

from dataclasses import replace

import numpy as np

from shapley_core.report.exhibit import (
    Bar,
    Bars,
    Cell,
    Cover,
    Divider,
    Point,
    Quadrants,
    Rivals,
    Series,
    SeriesChart,
    Standing,
    Statements,
    Table,
    Waterfall,
)

LABELS = {
    "short": [
        "Value for money", "Seat comfort", "Cabin staff", "Food and drink", "Waiting time",
        "Wi-Fi", "Boarding", "Baggage handling", "Check-in", "Entertainment", "Cleanliness",
        "Legroom", "Online booking", "Lounge", "Punctuality", "Loyalty scheme", "Mobile app",
    ],
    "long": [
        "The price that I paid was fair for the quality of the service that I received on the day",
        "Staff took the time to understand my needs",
        "When something went wrong I was told promptly what had happened, what would be done about "
        "it and whom I could contact if I was still not satisfied",
        "Easy to book",
        "I could find everything I needed on the website without having to ask for help",
    ],
    "foreign": [
        "客室乗務員の対応は丁寧で、必要なときにすぐに手助けをしてくれた",
        "Соотношение цены и качества обслуживания",
        "جودة الطعام والمشروبات على متن الطائرة",
        "Ευκολία ηλεκτρονικής κράτησης",
        "좌석의 편안함",
        "Flugzeuginnenraumreinigungsqualitätszufriedenheit",
        "ความตรงต่อเวลาของเที่ยวบิน",
    ],
    "hostile": [
        "=1+1", "<b>bold</b> & <a href='http://localhost/x'>link</a>", "$x^2$", "%{x} %{y}",
        "Same", "Same", "bell\x07 nul\x00 tab\t line\nbreak \ud800", "@SUM(A1)", "{=1+1}", "007",
        "http://localhost/page", "-2+3", "_x000A_",
    ],
}  # fmt: skip
CHARTS = (
    "ranking",
    "themes",
    "waterfall",
    "map",
    "penalty",
    "segments",
    "trend",
    "gap",
    "effects",
    "levels",
    "rivals",
)
FOOTNOTE = (
    "Outcome: How likely are you to recommend us to a friend or colleague? (0–10). Base: 1,148 of "
    "1,200 people (weighted 1,151; effective 986), weighted by rim weight. Shapley regression on "
    "complete answers, exact; the drivers explain 58% of the outcome (R² 0.58). Whiskers are 95% "
    "intervals from 1,000 resamples. (−) marks a negative link. Synthetic data."
)


def labels(count, style):
    return [LABELS[style][index % len(LABELS[style])] for index in range(count)]


def signed(value):
    return f"{value:+.1f}".replace("-", "−")


def exhibits(count=15, style="short", seed=0, segments=5):
    """One exhibit of each kind, by key."""
    random = np.random.default_rng(seed)
    names = labels(count, style)
    shares = np.sort(random.gamma(1.3, size=count))[::-1]
    shares = (100 * shares / shares.sum()).tolist()
    tones = ["negative" if index % 7 == 2 else "main" for index in range(count)]
    texts = [
        f"{share:.0f}%" + " (−)" * (tone == "negative")
        for share, tone in zip(shares, tones, strict=True)
    ]
    rows = list(zip(names, shares, texts, tones, strict=True))
    groups = [f"Region {n + 1}" for n in range(segments)]
    if style != "short":
        groups = labels(segments, style)

    def about(key):
        headline = f"{names[0]} matters most, at {texts[0]}"
        return {
            "key": key,
            "name": key.capitalize(),
            "headline": headline,
            "footnote": FOOTNOTE,
            "how_to_read": f"How to read the {key}.",
        }

    def series(name, values, form="{:.0f}%"):
        values = tuple(None if value is None else float(value) for value in values)
        return Series(name, values, tuple("–" if v is None else form.format(v) for v in values))

    def varied(share, size):
        return (share * random.uniform(0.6, 1.4, size)).tolist()

    measure = "Share of importance (%)"
    scores = random.normal(3.7, 0.35, count).tolist()
    made = [
        Cover(key="cover", name="Cover", headline="What drives recommendation", subtitle=names[0]),
        Statements(
            **about("summary"),
            items=tuple(
                (lead, f"{name} is linked with the outcome more than the rest. " * (1 + n % 2))
                for n, (lead, name) in enumerate(
                    zip(
                        ["Top driver", "Fix first", "Who differs", "Base"] * 3,
                        names[: 3 + count // 5],
                        strict=False,
                    )
                )
            ),
        ),
        Bars(
            **about("ranking"),
            measure=measure,
            bars=tuple(Bar(*row, interval=(row[1] * 0.75, row[1] * 1.2 + 0.5)) for row in rows),
        ),
        Bars(
            **about("themes"),
            measure=measure,
            bars=tuple(
                Bar(*row, theme=f"Theme {index // 6 + 1}: 31%") for index, row in enumerate(rows)
            ),
        ),
        Waterfall(
            **about("waterfall"),
            measure="Variation explained (%)",
            steps=(
                *(Bar(n, s * 0.58, f"{s * 0.58:.1f}%", tone) for n, s, _, tone in rows),
                Bar("Explained", 58, "58.0%", "total"),
                Bar("Unexplained", 42, "42.0%", "muted"),
            ),
        ),
        Quadrants(
            **about("map"),
            x_title="Performance (mean score)",
            y_title=measure,
            points=tuple(map(Point, names, scores, shares, tones)),
            split=(float(np.mean(scores)), 100 / count),
            corners=("Fix first", "Keep it up", "Low priority", "Maintain"),
        ),
        SeriesChart(
            **about("penalty"),
            form="diverging",
            measure="Change in the outcome (points)",
            categories=tuple(names),
            series=(
                series("Penalty for low scores", -random.uniform(0.1, 1.2, count), "{:+.2f}"),
                series("Reward for high scores", random.uniform(0.1, 0.9, count), "{:+.2f}"),
            ),
        ),
        SeriesChart(
            **about("segments"),
            form="grouped",
            measure=measure,
            categories=tuple(names),
            series=tuple(series(g, varied(np.array(shares), count)) for g in groups[:3]),
        ),
        SeriesChart(
            **about("trend"),
            form="lines",
            measure=measure,
            categories=tuple(f"Wave {n + 1}" for n in range(segments)),
            series=tuple(
                series(
                    name, [None if n == i == 1 else v for i, v in enumerate(varied(s, segments))]
                )
                for n, (name, s, _, _) in enumerate(rows[:8])
            ),
        ),
        Table(
            **about("heat"),
            columns=("Driver", *groups),
            rows=tuple(
                (
                    Cell(name),
                    *(
                        Cell(f"{v:.0f}%" + " ▲" * high, v, min(v / shares[0], 1), high)
                        for v in varied(share, segments)
                        for high in [v > 1.3 * share]
                    ),
                )
                for name, share, _, _ in rows
            ),
        ),
    ]
    steps = random.normal(-1.5, 3, min(count, 9)).round(1).tolist()
    start = 4.0

    def step(label, value, tone, reach):
        return Bar(label, value, signed(value), tone, (value - reach, value + reach))

    def uncertain(one, reach, **more):
        intervals = tuple(None if v is None else (v - reach, v + reach) for v in one.values)
        return replace(one, intervals=intervals, **more)

    def standing(name, own, *others):
        gap = own - max(others)
        verdict = None if abs(gap) < 5 else "lead" if gap > 0 else "lag"
        texts = (f"{own:.0f}", f"{max(others):.0f}", signed(gap))
        return Standing(
            label=name,
            focus=own,
            benchmark=max(others),
            rivals=others,
            texts=texts,
            verdict=verdict,
        )

    penalty = next(exhibit for exhibit in made if exhibit.key == "penalty")
    moves = tuple(index == 2 for index in range(segments))
    made += [
        Divider(key="appendix", name="Appendix", headline="Appendix", subtitle="The detail"),
        Waterfall(
            **about("gap"),
            caution="The change itself is within chance.",
            measure="NPS",
            steps=(
                step("Wave 1", start, "total", 3),
                *(
                    step(n, v, "negative" if v < 0 else "main", 1.2)
                    for n, v in zip(names, steps, strict=False)
                ),
                step("Wave 2", start + sum(steps), "total", 3),
            ),
        ),
        replace(
            penalty, **about("effects"), series=tuple(uncertain(s, 0.08) for s in penalty.series)
        ),
        SeriesChart(
            **about("levels"),
            form="lines",
            measure="Would buy again (%)",
            categories=tuple(f"Wave {n + 1}" for n in range(segments)),
            series=(
                uncertain(series(groups[0], random.uniform(70, 80, segments)), 3),
                uncertain(
                    series(groups[-1], random.uniform(88, 99, segments)),
                    4,
                    marked=moves,
                    focus=True,
                ),
            ),
            bounds=(0, 100),
        ),
        Rivals(
            **about("rivals"),
            measure="Agree (%)",
            focus=groups[0][:40],
            benchmark="Best rival",
            rivals=("North", "South", "East"),
            rows=tuple(standing(name, *random.uniform(35, 98, 4).tolist()) for name in names),
            bounds=(0, 100),
        ),
    ]
    return {exhibit.key: exhibit for exhibit in made}


def with_far_points():
    """A crowded map with one driver that towers over the rest, and one rated far above them."""
    crowd = (Point(f"Item {i}", 25 + i * 7 % 15, 1 + i / 8) for i in range(24))
    points = (Point("Taste", 30, 41.5), Point("Queues", 82, 2), *crowd)
    return replace(exhibits(3)["map"], points=points, split=(32, 100 / 26))
