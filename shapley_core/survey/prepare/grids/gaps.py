"""What to ask about a stacked grid: brands under another name, and brands that lack a question."""

from collections.abc import Sequence

import numpy as np

from shapley_core.common.questions import Option, Question
from shapley_core.common.words import listed, quoted
from shapley_core.survey.column import Column
from shapley_core.survey.prepare.grids.spellings import key
from shapley_core.survey.prepare.preparation import Preparation, Stack
from shapley_core.survey.prepare.stacking import BRAND
from shapley_core.survey.survey import Survey

_ENOUGH = 30
"""Among fewer rows than this, a brand may lack an answer by chance."""


def grid_questions(
    survey: Survey, preparation: Preparation, outcome: str | None, drivers: Sequence[str]
) -> list[Question]:
    """The open questions about the outcome and drivers of a survey, as `preparation` left it."""
    stack = survey.stack
    if stack is None:
        return []

    def stacked(name: str | None) -> list[str]:
        names = preparation.averages.get(survey.resolve(name), (name,)) if name else ()
        return [own for own in map(survey.resolve, names) if own in stack.questions]

    used = list(dict.fromkeys(own for name in (outcome, *drivers) for own in stacked(name)))
    codes, brands = Column.groups(survey[BRAND])
    asked = _guesses(stack, preparation, used, brands)
    rows = np.bincount(codes, minlength=len(brands))
    gaps: dict[str, list[str]] = {}
    for name in used:
        column, sources = survey[name], dict(zip(stack.brands, stack.questions[name], strict=True))
        answered = np.bincount(codes[Column.groups(column)[0] >= 0], minlength=len(brands))
        for brand, n, answers in zip(brands, rows, answered, strict=True):
            lacks = answered.any() and not answers and (n >= _ENOUGH or sources[brand] is None)
            if lacks and brand not in preparation.brands_with_gaps:
                gaps.setdefault(brand, []).append(name)
    if gaps:
        asked.append(_gaps(gaps, preparation, brands, set(stacked(outcome)), drivers))
    return asked


def _without(brands: Sequence[str], lost: Sequence[str], opening: str) -> list[Option]:
    kept = [brand for brand in brands if brand not in lost]
    label = f"{opening} {listed(lost, 3)} out"
    return [Option(label, {"filters": {BRAND: kept}})] if kept else []


def _guesses(
    stack: Stack, preparation: Preparation, used: Sequence[str], brands: Sequence[str]
) -> list[Question]:
    """One question for each name, however many lists have it."""
    where: dict[tuple[str, str], list[str]] = {}
    confirmed = {(key(name), brand) for name, brand in preparation.same_brands.items()}
    spelt: dict[str, str] = {}
    for question in used:
        for brand, guess in stack.guesses.get(question, {}).items():
            name = spelt.setdefault(key(guess.name), guess.name)
            if brand in brands and (key(name), brand) not in confirmed:
                where.setdefault((name, brand), []).append(question)
    asked = []
    for (name, brand), questions in where.items():
        options = [
            Option("Yes, they are one brand", {"same_brands": {name: brand}}),
            *_without(brands, [brand], "No: leave"),
        ]
        likely = stack.guesses[questions[0]][brand].likely
        asked.append(
            Question(
                "same brand",
                tuple(questions),
                f"Is {name} the same as {brand}?",
                tuple(options if likely else options[::-1]),
                f"{quoted(questions, 2)} has {name} and no {brand}, unlike the rest."
                + ("" if likely else " Neither their spelling nor their answers are alike."),
            )
        )
    return asked


def _gaps(
    gaps: dict[str, list[str]],
    preparation: Preparation,
    brands: Sequence[str],
    outcome: set[str],
    drivers: Sequence[str],
) -> Question:
    lacked = list(dict.fromkeys(name for names in gaps.values() for name in names))
    known = [*preparation.brands_with_gaps, *gaps]
    options = _without(brands, list(gaps), "Leave")
    rest = [name for name in drivers if name not in lacked]
    if rest and outcome.isdisjoint(lacked) and set(lacked) <= set(drivers):
        drop = Option(f"Leave {quoted(lacked, 2)} out", {"drivers": rest})
        options.insert(0 if len(gaps) > len(brands) / 2 else len(options), drop)
    options.append(Option("Carry on with those answers missing", {"brands_with_gaps": known}))
    return Question(
        "brand gap",
        tuple(lacked),
        f"{listed(gaps, 4)} {'has' if len(gaps) == 1 else 'have'} no answers to "
        f"{quoted(lacked, 2)}. What should be done?",
        tuple(options),
        "A brand needs the outcome and every driver to count in full.",
    )
