"""The questions on scoring that have to be settled before a result is shown."""

from collections.abc import Iterable, Iterator, Sequence

from shapley_core.analysis.spec import FitSpec
from shapley_core.common.questions import Question
from shapley_core.common.words import listed
from shapley_core.survey import Column, Preparation, Survey, language
from shapley_core.survey.prepare.recodes import observed_scale
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.asking import Hearing, option, tally
from shapley_core.survey.scoring.testimony import links


def scoring_questions(survey: Survey, spec: FitSpec) -> list[Question]:
    """The open questions on the columns whose scores this analysis uses, once for each battery.

    `survey` is as it was read, before the Spec prepares it.
    """
    whole = _unfiltered(survey, spec)

    def scored(names: Iterable[str | None]) -> list[Column]:
        grouped = {
            whole.resolve(name) for name in (*spec.categorical, *spec.groups) if name in whole
        }
        found = (whole[name] for name in names if name and name in whole)
        return [c for c in found if c.name not in grouped or c.kind != "category"]

    as_groups = {whole.resolve(name) for name in spec.categorical if name in whole}
    outcome = whole[spec.outcome] if spec.outcome and spec.outcome in whole else None
    drivers = [c for c in scored(spec.drivers) if c.name not in as_groups]
    # What is held constant as a category needs no order.
    controls = [
        c for c in scored(spec.controls) if c.name not in as_groups and c.kind != "category"
    ]
    asked = _questions(whole, spec, [*filter(None, [outcome]), *drivers, *controls], outcome)
    if outcome and outcome.kind == "scale" and drivers and not asked:
        asked += _on_direction(outcome, drivers, spec.lower_is_better is not None)
    return asked


def open_questions(survey: Survey, spec: Preparation, names: Iterable[str]) -> list[Question]:
    """The open questions on these columns, once for each battery."""
    whole = _unfiltered(survey, spec)
    return _questions(whole, spec, [whole[name] for name in names if name in whole], None)


def _unfiltered(survey: Survey, spec: Preparation) -> Survey:
    """With every respondent, so that a filter neither raises a question nor hides an answer."""
    return survey.prepare(spec.part(Preparation).model_copy(update={"filters": {}}))


def _questions(
    survey: Survey, spec: Preparation, columns: list[Column], outcome: Column | None
) -> list[Question]:
    averages = {c: [survey[item] for item in spec.averages.get(c.name, ())] for c in columns}
    used = {c.name: c for column, items in averages.items() for c in (*items, column)}
    heard = dict(used)
    for column in [c for c in used.values() if c.battery and c.scoring.rivals]:
        mates = survey.batteries[str(column.battery)]
        at = mates.index(column.name)
        near = mates[max(at - t.BATTERY_REACH, 0) : at + t.BATTERY_REACH + 1]
        heard |= {name: survey[name] for name in near}
    asked = Hearing(list(heard.values()), outcome).questions() if heard else ()
    mixed = (_on_average(average, items) for average, items in averages.items() if items)
    return [one for one in asked if used.keys() & one.columns] + list(filter(None, mixed))


def _on_average(average: Column, items: list[Column]) -> Question | None:
    """In the mean of a 1 to 5 and a 0 to 10 item, the second counts more than twice as much."""
    scales = [item.scale for item in items if item.scale]
    if average.scoring.settled or not scales:
        return None
    own = {item.name: observed_scale(item) for item in items}
    widths = [high - low for low, high in own.values()]
    if max(widths) < t.UNLIKE_WIDTH * min(widths) or not min(widths):
        return None
    low, high = usual = max(scales, key=scales.count)
    stretched = {name: {"stretch_to": usual} for name in own if own[name] != usual}
    spans = listed(f"{ends[0]:g} to {ends[1]:g}" for ends in dict.fromkeys(own.values()))
    return Question(
        "average",
        (average.name,),
        f"Should the items of “{average.name}” be put on one scale before they are averaged?",
        (
            option(f"Put them all on {low:g} to {high:g}", stretched),
            option("Average them as they are", {average.name: {"confirmed": True}}),
        ),
        f"They run {spans}, so those on the longest scale would count the most.",
    )


def _on_direction(outcome: Column, drivers: list[Column], aim_is_set: bool) -> Iterator[Question]:
    """Ratings that read as praise, yet run against the rest, may be coded from 1 = best.

    With no wording to the contrary, a rating that runs against the rest is a negative driver.
    """
    ratings = [c for c in drivers if c.kind == "scale" and not language.says("negative", c.label)]
    if len(ratings) < 2 or not any(
        map(_may_be_upside_down, (outcome, *ratings)) or _is_praise(outcome)
    ):
        return
    hearing = Hearing([outcome, *ratings])
    scores = hearing.table([hearing.scores(column) for column in ratings])
    against = links(hearing.scores(outcome), scores) < t.AGAINST
    if against.mean() <= t.MOST:
        with_it = {c.battery for c, down in zip(ratings, against, strict=True) if not down}
        doubted = [
            column
            for column, own, down in zip(ratings, scores, against, strict=True)
            if down
            and _may_be_upside_down(column)
            and (column.battery is None or column.battery not in with_it)
            and links(own, scores[~against]).mean() < t.AGAINST
        ]
        rest = "the outcome and the other ratings"
    elif _may_be_upside_down(outcome):
        doubted, rest = [outcome] * (not aim_is_set), "nearly every driver"
    else:
        unsure = (
            c for c, down in zip(ratings, against, strict=True) if down and not c.scoring.sure_way
        )
        doubted, rest = (
            [c for c in unsure if _is_praise(outcome) and not c.scoring.settled],
            "the outcome",
        )
    if doubted:
        yield _turn(doubted, rest)


def _is_praise(column: Column) -> bool:
    said = (language.says(topic, column.label) for topic in ("praise", "negative", "bad_outcome"))
    return tuple(said) == (True, False, False)


def _may_be_upside_down(column: Column) -> bool:
    scoring, labels = column.scoring, column.cells.labels
    if scoring.settled:
        return False
    ends_only = scoring.from_words and 0 < len(labels) < len(column.cells.values) / 2
    if scoring.sure_way:
        return ends_only and language.says("praise", " ".join(labels.values()))
    return scoring.from_words or _is_praise(column)


def _turn(columns: Sequence[Column], rest: str) -> Question:
    return Question(
        "direction",
        tuple(column.name for column in columns),
        "Does this scale run the other way, with its lowest score meaning the most?",
        (
            option("Turn it round", {column.name: {"reverse": True} for column in columns}),
            option("Keep it as it is", {column.name: {"confirmed": True} for column in columns}),
        ),
        f"As it is scored now, it runs against {rest}. The shares are the same either way.",
        tally(columns),
    )
