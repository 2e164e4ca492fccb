"""The shares themselves: ranking, waterfall, themes and table."""

from dataclasses import replace

from shapley_core.analysis.models import MODELS
from shapley_core.analysis.result import Result
from shapley_core.report.exhibit import Bars, Cell, Table, Waterfall
from shapley_core.report.story import wording
from shapley_core.report.story.leaders import Leaders, model_caution
from shapley_core.report.story.numbers import BLANK, cell, percent
from shapley_core.report.story.shares import MAX_STEPS, Shares

_READ_SHARES = (
    "Each bar is a driver’s share of what all the drivers together explain, averaged over every "
    "order in which they could enter the model. The shares add up to 100%. They show what is "
    "linked with the outcome, and do not prove cause."
)
_LINES = "Lines show 95% intervals."


def ranking(result: Result) -> Bars:
    shares, known, told = Shares.of(result), result.uncertainty is not None, Leaders.of(result)
    return Bars(
        key="ranking",
        name="Ranking",
        headline=told.headline,
        caution=told.caution,
        footnote=wording.footnote(result, _LINES if known else None, *shares.notes()),
        how_to_read=wording.sentences(
            _READ_SHARES,
            "The line on a bar is its 95% interval. Drivers are tied where the interval for the "
            "gap between them includes zero." * known,
        ),
        measure=wording.SHARE,
        bars=shares.ranked(),
    )


def leaders(result: Result) -> Bars:
    """The top of a long ranking."""
    shares = Shares.of(result)
    bars, lines = shares.leaders(), _LINES if result.uncertainty else None
    themed = "An item’s share is its part of its theme’s." if result.roles.themes else None
    footnote = wording.footnote(result, lines, themed, *shares.notes(len(bars) - 1))
    return replace(
        ranking(result), key="leaders", name="Leading drivers", bars=bars, footnote=footnote
    )


def _doubt(result: Result) -> str:
    """For a chart that ranks nothing: only what undermines the shares themselves."""
    told = Leaders.of(result)
    return told.caution if told.twins else model_caution(result)


def waterfall(result: Result) -> Waterfall:
    """By theme where the items are too many to show."""
    by_theme = result.roles.themes and len(result.table) > MAX_STEPS
    shares = Shares.of_themes(result) if by_theme else Shares.of(result)
    return Waterfall(
        key="waterfall",
        name="Waterfall to 100%",
        headline=shares.concentration(),
        caution=_doubt(result),
        footnote=wording.footnote(result, *shares.notes(MAX_STEPS)),
        how_to_read=f"Each step adds one {shares.noun}’s share, largest first, up to 100%.",
        subject=shares.noun.capitalize(),
        measure=wording.SHARE,
        steps=shares.steps(),
    )


def explained(result: Result) -> Waterfall:
    shares, name = Shares.of(result), wording.fit_name(result)
    who = "The drivers and controls" if result.roles.controls else "The drivers"
    what = MODELS[result.model].explains
    return Waterfall(
        key="explained",
        name="Waterfall to R²",
        headline=f"{who} explain {result.r2:.0%} of the {what} in the outcome",
        caution=_doubt(result) if Leaders.of(result).twins else "",
        footnote=wording.footnote(result, *shares.notes(MAX_STEPS)),
        how_to_read=f"Each step is the part of the outcome that one driver explains. They add up "
        f"to the model’s {name}. The rest is down to chance, or to things that were not asked.",
        measure=f"Part of the outcome explained ({name}, %)",
        steps=shares.steps((result.r2_controls, name)),
    )


def themes(result: Result) -> Bars:
    told = Leaders.of_themes(result)
    return Bars(
        key="themes",
        name="Themes",
        headline=told.headline,
        caution=_doubt(result) or told.caution,
        footnote=wording.footnote(
            result, _LINES if result.uncertainty else None, *told.shares.notes()
        ),
        how_to_read="Importance is first split between the themes, each counted as one driver, so "
        "a theme gains nothing from having more items.",
        subject="Theme",
        measure=wording.SHARE,
        bars=told.shares.ranked(),
    )


def themes_and_items(result: Result) -> Bars:
    items, whole, roles = Shares.of(result), Shares.of_themes(result), result.roles
    bars, order, headings = items.bars(), items.order, whole.bars()
    named = [i for i in whole.order if i < len(roles.themes)]
    rows = [
        replace(bars[item], theme=f"{headings[i].label}: {headings[i].text}")
        for i in named
        for item in order
        if item in roles.groups[i][1]
    ]
    alone = [i for i in order if not any(i in own for own in roles.themes.values())]
    heading = f"In no theme: {percent(items.shown[alone].sum(), items.decimals)}"
    rows += [replace(bars[i], theme=heading) for i in alone]
    top, first = headings[named[0]], rows[0]
    return Bars(
        key="theme_items",
        name="Themes and their items",
        headline=wording.fitted(
            f"{(opening := f'{wording.named(top.label)} takes {top.text.split()[0]}')}, led by "
            f"{wording.named(first.label)} with {first.text.split()[0]}",
            opening,
        ),
        caution=_doubt(result),
        footnote=wording.footnote(result, _LINES if result.uncertainty else None, *items.notes()),
        how_to_read="Importance is split between the themes first, and then among each theme’s "
        "items (Owen values), so the items add up to their theme.",
        measure=wording.SHARE,
        bars=tuple(rows),
    )


def table(result: Result) -> Table:
    shares, found, known = Shares.of(result), result.table, result.uncertainty is not None
    columns = ["Driver", "Share", f"Importance ({wording.fit_name(result)})", "Direction"]
    if known:
        columns += ["95% from", "95% to", "Possible ranks", "Chance of top three"]
    some_noise = shares.noise is not None and bool(shares.noise.any())
    columns += ["Beyond noise"] * some_noise
    bases_differ = found["answered"].min() < 0.9 * found["answered"].max()
    columns += ["Answered by"] * bool(bases_differ)
    rows, shown = [], shares.shown
    for i in shares.order:
        row = found.iloc[i]
        unsigned = "Categories" if result.roles.drivers[i].categorical else BLANK
        cells = [
            Cell(row["label"]),
            Cell(percent(shown[i], shares.decimals), float(row["share"]), strong=True),
            cell(row["importance"], ".3f"),
            Cell((unsigned, "Positive", "Negative")[row["direction"]]),
        ]
        if shares.noise is not None:
            ranks = dict.fromkeys(map(str, (row["rank_low"], row["rank_high"])))
            cells += [
                *(cell(row[end], ".1f", "%") for end in ("share_low", "share_high")),
                Cell(" to ".join(ranks)),
                cell(100 * row["top_three"], ".0f", "%"),
                *[Cell("No" if shares.noise[i] else "Yes")] * some_noise,
            ]
        rows.append((*cells, *[cell(row["answered"], ",")] * bool(bases_differ)))
    real = 0 if shares.noise is None else int((~shares.noise).sum())
    count = f"All {real}" if real == len(found) else f"{real or 'None'} of the {len(found)}"
    verb = "has" if real <= 1 else "have"
    return Table(
        key="table",
        name="Table of shares",
        headline=f"{count} drivers {verb} a link with the outcome beyond noise"
        if known and len(found) > 1
        else "Each driver’s share of importance",
        footnote=wording.footnote(result),
        how_to_read="Importance is the driver’s part of the model’s fit, and share is the same "
        "rebased to 100. Drivers whose possible ranks overlap may change places in another sample.",
        columns=tuple(columns),
        rows=tuple(rows),
        together=((4, 5),) * known,
    )
