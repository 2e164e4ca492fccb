"""What if: one set of scores, the named scenarios side by side, and matching the benchmark."""

from collections.abc import Iterable, Mapping

from shapley_core.analysis.actions.scores import ends
from shapley_core.analysis.actions.what_if import Estimate, Prediction
from shapley_core.analysis.level import Metric
from shapley_core.analysis.numbers import number
from shapley_core.analysis.result import Result
from shapley_core.analysis.roles import Term
from shapley_core.common.words import counted, listed
from shapley_core.report.exhibit import Cell, Table
from shapley_core.report.story import wording
from shapley_core.report.story.actions import level
from shapley_core.report.story.actions.cautions import caution
from shapley_core.report.story.actions.priorities import MAX_ROWS, benchmark_name

_HOW_TO_READ = (
    "People with these scores tend to give this outcome. It comes from a logit model of all the "
    "drivers, and the range covers sampling error in the size of the change."
)


def _terms(result: Result) -> dict[str, Term]:
    return {term.name: term for term in result.roles.drivers}


def is_possible(result: Result, scores: Mapping[str, float]) -> bool:
    """Not with nothing to move, or where this wave or focus has no score on a moved driver."""
    scored = zip(result.spec.drivers, result.directions.better, strict=True)
    absent = {name for name, end in scored if end} - set(result.advice.means)
    return bool(scores) and absent.isdisjoint(scores)


def possible_scenarios(result: Result) -> list[str]:
    return [name for name, scores in result.spec.scenarios.items() if is_possible(result, scores)]


def _score(term: Term, mean: float) -> Cell:
    low, high = ends(term)
    if (low, high) == (0, 1):
        return Cell(f"{mean:.0%}", 100 * mean)
    return Cell(number(mean, ",.2f" if high - low <= 20 else ",.1f"), mean)


def _footnote(result: Result, *notes: str) -> str:
    said = "The other drivers stay as they are. Linked with, not proof of cause."
    return wording.sentences(level.base_note(result), *notes, said)


def _caution(result: Result, scores: Mapping[str, float]) -> str:
    """A twin that is itself moved makes the figure circular, which comes before anything else."""
    twins = [name for name in scores if result.doubts.at[name, "twin"]]
    if twins and not result.is_noise:
        name = wording.named(_terms(result)[twins[0]].label, 45)
        return f"{name} looks like the outcome itself, so moving it says nothing of what to do."
    return caution(result)


def _headline(result: Result, openings: Iterable[str], found: Estimate) -> str:
    """The fullest opening that leaves room for the effect."""
    metric, noun = result.metric, level.noun(result)
    now, then = metric.text(found.now), metric.text(found.expected)
    effects = [
        f"goes with {noun} at {then}, against {now} today",
        f"is worth {metric.change(found.change)} {metric.unit}",
    ]
    if found.within_chance or result.is_noise:
        effects = [f"changes {noun} by an amount that is within chance", "is within chance"]
    return wording.fitted(*(f"{opening} {effect}" for opening in openings for effect in effects))


def _what_moved(result: Result, scores: Mapping[str, float]) -> list[str]:
    """Ways to open a headline, the fullest first."""
    terms, means = _terms(result), result.advice.means
    rises = {score > means[name] for name, score in scores.items()}
    verb = "Moving" if len(rises) != 1 else "Raising" if rises.pop() else "Lowering"
    labels = [terms[name].label for name in scores]
    if len(scores) == 1:
        [(name, score)] = scores.items()
        now, then = (_score(terms[name], value).text for value in (means[name], score))
        named = wording.named(labels[0])
        return [f"{verb} {named} from {now} to {then}", f"{verb} {named}", f"{verb} one driver"]
    return [f"{verb} {what}" for what in _some(labels)]


def _some(labels: list[str]) -> list[str]:
    named = [wording.named(label) for label in labels]
    return [listed(named, 3), listed(named, 2), counted(len(labels), "driver")]


def _row(label: str, found: Estimate, metric: Metric) -> tuple[Cell, ...]:
    return (
        Cell(label, strong=True),
        Cell(metric.text(found.now), found.now),
        Cell(metric.text(found.expected), found.expected, strong=True),
        Cell(f"{metric.text(found.low)} to {metric.text(found.high)}", heat=0.0),
    )


def _rows(result: Result, prediction: Prediction, most: int | None) -> tuple[tuple[Cell, ...], ...]:
    metric, terms, means = result.metric, _terms(result), result.advice.means
    name = "NPS" if metric.kind == "nps" else f"Outcome, {metric.name.lower()}"
    rows = [_row(name, prediction.level, metric)]
    if metric.kind in ("nps", "top_box"):
        rows.append(_row("Outcome, mean", prediction.outcome, Metric("mean", metric.scale)))
    for driver, score in list(prediction.scores.items())[:most]:
        figures = (_score(terms[driver], value) for value in (means[driver], score))
        rows.append((Cell(terms[driver].label), *figures, Cell("")))
    return tuple(rows)


def moved(result: Result) -> Table:
    prediction = result.what_if()
    return Table(
        key="what_if",
        name="What if",
        headline=_headline(result, _what_moved(result, prediction.scores), prediction.level),
        caution=_caution(result, prediction.scores),
        footnote=_footnote(result),
        how_to_read=_HOW_TO_READ,
        columns=("Measure", "Today", "What if", "95% range"),
        rows=_rows(result, prediction, None),
    )


def matched_first(result: Result) -> Prediction:
    """The benchmark matched on the first priorities or, with none, on all that are behind."""
    found = result.advice.priorities
    return (
        found.closing(1.0, found.first.tolist()) if len(found.first) else result.match_benchmark()
    )


def matched(result: Result) -> Table:
    """On the first priorities, which can be acted on, and then on every driver that is behind."""
    every, first, rival = result.match_benchmark(), matched_first(result), benchmark_name(result)
    labels = [_terms(result)[name].label for name in first.scores]
    headline = _headline(result, (f"Matching {rival} on {it}" for it in _some(labels)), first.level)
    rows = _rows(result, first, MAX_ROWS - 3)
    if len(every.scores) > len(labels):
        label = f"If matched on all {len(every.scores)} drivers with any gap"
        rows += (_row(label, every.level, result.metric),)
    more = len(labels) - MAX_ROWS + 3
    return Table(
        key="match_benchmark",
        name="What if we matched them?",
        headline=headline if labels else f"{result.scope.group} is behind {rival} on no driver",
        caution=caution(result),
        footnote=_footnote(result, f"{counted(more, 'more driver')} moved." * (more > 0)),
        how_to_read=f"{_HOW_TO_READ} A driver that is not actionable is never moved.",
        columns=("Measure", "Today", "If matched", "95% range"),
        rows=rows,
    )


def scenarios(result: Result) -> Table:
    """The best for the outcome first."""
    metric, terms = result.metric, _terms(result)
    aim = -1 if result.directions.lower_is_better else 1
    kept, possible, means = result.spec.scenarios, possible_scenarios(result), result.advice.means
    found = [(name, result.what_if(kept[name])) for name in possible]
    found.sort(key=lambda item: -aim * item[1].level.change)
    absent = [name for name in kept if name not in possible]
    rows = []
    for name, prediction in found:
        steps = [
            f"{terms[d].label} from {_score(terms[d], means[d]).text} to {_score(terms[d], s).text}"
            for d, s in prediction.scores.items()
        ]
        one = prediction.level
        change = metric.change(one.change) + ", within chance" * one.within_chance
        rows.append(
            (
                Cell(name, strong=True),
                Cell(listed(steps, 4)),
                *_row(name, one, metric)[2:],
                Cell(change, one.change),
            )
        )
    name, best = found[0]
    named = wording.named(name)
    moves = (f"{named}, {how[0].lower()}{how[1:]}," for how in _what_moved(result, best.scores))
    return Table(
        key="scenarios",
        name="Scenarios",
        headline=_headline(result, [*moves, named], best.level),
        caution=_caution(result, {d: s for _, one in found for d, s in one.scores.items()}),
        footnote=_footnote(
            result,
            f"Today: {metric.text(best.level.now)}.",
            f"No scores here for: {listed(absent, 3)}." * bool(absent),
        ),
        how_to_read=_HOW_TO_READ,
        columns=("Scenario", "What moves", metric.name, "95% range", "Change"),
        rows=tuple(rows),
    )
