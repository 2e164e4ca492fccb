"""How are we doing? The outcome's level in words, and whose it is."""

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.actions.scores import scale_words
from shapley_core.analysis.result import Result
from shapley_core.common.words import counted
from shapley_core.report.exhibit import Cell, Table
from shapley_core.report.story import wording


def noun(result: Result) -> str:
    """What a headline calls the level: "NPS", or "the mean score"."""
    nouns = {"nps": "NPS", "percent": "the outcome", "top_box": "the top box", "mean": "the mean"}
    return nouns[result.metric.kind]


def whose(result: Result) -> str:
    """ "Burger Chef, Q4 2017", or nothing where it is everyone."""
    return ", ".join(filter(None, (result.scope.label, result.scope.wave)))


def span(result: Result, low: float, high: float) -> str:
    return f"{result.metric.text(low)} to {result.metric.text(high)}"


def sentence(result: Result) -> str:
    level, metric, scope = result.level, result.metric, result.scope
    outcome, value = wording.quote(wording.outcome(result)), metric.text(level.value)
    said = {
        "nps": f"NPS is {value}",
        "percent": f"{outcome} stands at {value}",
        "top_box": f"{value} give {metric.top:g} or more for {outcome}",
        "mean": f"{outcome} averages {value} {scale_words(metric.scale)}".strip(),
    }[metric.kind]
    who = f"{scope.label}: " if scope.label else ""
    when = f" in {scope.wave}" if scope.wave else ""
    base = counted(level.n, "respondent") + ", a low base" * (level.n < LOW_BASE)
    return f"{who}{said}{when} (95% range {span(result, level.low, level.high)}; {base})"


def base_note(result: Result) -> str:
    """For advice, whose scores are the topline's and whose importance is the model's."""
    note = wording.base_note(result)
    if not whose(result) and result.level.n == result.people:
        return note
    scores = f"Scores: {whose(result) or 'all who answered'} ({result.level.n:,})."
    return f"{note.replace('. Base: ', '. Importance: ', 1)} {scores}"


def table(result: Result) -> Table:
    level, text = result.level, result.metric.text
    figures = (Cell(text(value), value) for value in (level.value, level.low, level.high))
    return Table(
        key="level",
        name="Level",
        headline=wording.fitted(sentence(result), f"The level is {text(level.value)}"),
        footnote=f"Everyone who answered, {'' if result.spec.weight else 'un'}weighted.",
        how_to_read="The outcome as the topline gives it, with the range that allows for chance.",
        columns=("Who", level.name, "95% low", "95% high", "Respondents"),
        rows=((Cell(whose(result) or "Everyone"), *figures, Cell(f"{level.n:,}", level.n)),),
    )
