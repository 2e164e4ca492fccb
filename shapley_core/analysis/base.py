"""The base: which rows an analysis uses, and their answers as the engine takes them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from shapley_core.analysis import models
from shapley_core.analysis.preparation_questions import preparation_questions
from shapley_core.analysis.questions import scoring_questions
from shapley_core.analysis.roles import MAX_CATEGORIES, MAX_MODEL_COLUMNS, Roles, Term
from shapley_core.analysis.routing import Routing
from shapley_core.analysis.spec import MIN_TO_SHOW, FitSpec, Missing, Model
from shapley_core.analysis.topline import Topline, persons
from shapley_core.analysis.weights import capped, weights_of
from shapley_core.common.questions import OpenQuestion
from shapley_core.engine import moments
from shapley_core.engine.game import Game
from shapley_core.engine.kernels import Flags, Floats, Ints
from shapley_core.engine.pool import one_blas_thread
from shapley_core.errors import DataError, LimitError
from shapley_core.survey import Survey

T = TypeVar("T")

COMPLETE_ENOUGH = 0.7
"""`auto` keeps to complete rows while they are this part of those who answered the outcome."""
_REMEMBERED = 64
MIN_BATTERY = 5
"""Fewer ratings than this are often all alike by chance, so they show no straight-lining."""


@dataclass(frozen=True, eq=False)
class Base:
    source: Survey
    """As it was read."""
    survey: Survey
    """As the Spec prepares it."""
    spec: FitSpec
    roles: Roles
    rows: Ints
    """The survey's rows that are used."""
    weights: Floats
    """With a mean of 1."""
    columns: Floats
    """[column, row] in standard deviations: a constant 1, the controls, drivers and outcome."""
    centre: Floats
    spread: Floats
    """A score is its column's centre plus its spread times the value."""
    fixed: int
    """How many columns the controls take."""
    game: Game
    missing: Missing
    model: Model
    steps: tuple[tuple[str, int], ...]
    """The rows left after each step."""
    sole_blanks: Ints
    """Per driver, the rows that would be complete but for it."""
    complete: int
    eligible: int
    """Rows with an outcome and a weight, of which `complete` have every answer."""
    topline: Topline
    """Everyone in the survey, for levels and scores. A part of a base keeps the whole's."""
    segment: str | None = None
    """Where this is one segment of a base, such as "Region: North"."""
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that every presentation of this base can share. The least recently used goes."""
        found = self._kept[key] = (
            self._kept.pop(key) if key in self._kept else one_blas_thread(make)()
        )
        for old in list(self._kept)[:-_REMEMBERED]:
            self._kept.pop(old, None)
        return cast(T, found)

    @property
    def n(self) -> int:
        return len(self.rows)

    @cached_property
    def person(self) -> Ints:
        """Each row's person, numbered from 0."""
        return np.asarray(pd.factorize(self.topline.person[self.rows])[0], dtype=np.int64)

    @cached_property
    def people(self) -> int:
        return int(self.person.max()) + 1

    @cached_property
    def effective_n(self) -> float:
        """Kish's effective base: the unweighted rows that would be as precise."""
        return effective(self.weights)

    @cached_property
    def effective_people(self) -> float:
        return effective(np.bincount(self.person, self.weights).astype(float))

    @cached_property
    def weighted_n(self) -> float:
        """The sum of the weights as the file has them."""
        if self.spec.weight is None:
            return float(self.n)
        return float(weights_of(self.survey, self.spec)[self.rows].sum())

    @cached_property
    def answered(self) -> list[int]:
        """How many people answered each driver, whatever the model does with blanks."""
        return [self.topline.people_in(term.answered()) for term in self.roles.drivers]

    @cached_property
    def intact(self) -> float:
        """About how much of the information on two columns the blanks leave."""
        return float(
            np.mean([np.mean(~np.isnan(self.columns[c])) for c in self.first_columns]) ** 2
        )

    @property
    def first_columns(self) -> Ints:
        """Where each driver starts in `columns`."""
        return 1 + self.fixed + self.game.starts[:-1]

    def scores(self, term: Term) -> Floats:
        return term.column.scores()[self.rows]

    def where(self, keep: Flags, segment: str | None) -> "Base":
        """Some of the rows, with the same columns and method."""
        weights = self.weights[keep]
        return replace(
            self,
            rows=self.rows[keep],
            weights=weights / weights.mean(),
            columns=np.compress(keep, self.columns, axis=1),
            steps=(*self.steps, (segment or "A part", len(weights))),
            segment=segment,
        )

    def check(self) -> None:
        """Refuse a base that cannot support the model."""
        outcome, drivers = self.columns[-1], len(self.roles.drivers)
        _require_rows(self.n, len(self.columns), drivers, "")
        if np.nanmin(outcome, initial=np.inf) >= np.nanmax(outcome, initial=-np.inf):
            raise DataError(
                f"Everyone gave the same answer to the outcome {self.roles.outcome.mention}, so "
                "there is nothing to explain. Choose an outcome that varies."
            )
        if self.missing != "listwise":
            answered = np.array([term.usable()[self.rows] for term in self.roles.terms])
            _require_pairs(self.roles.terms, answered, len(self.columns))

    @classmethod
    def of(cls, source: Survey, spec: FitSpec) -> "Base":
        survey = source.prepare(spec)
        routing = Routing.of(survey, spec, Roles.check(survey, spec))
        if questions := [
            *preparation_questions(source, spec),
            *scoring_questions(source, spec),
            *routing.questions,
        ]:
            raise OpenQuestion(questions)
        roles = Roles.of(source, spec, routing.routes)
        answered = np.array([term.usable() for term in roles.terms])
        weights = weights_of(survey, spec)
        keep, steps = np.ones(survey.n_rows, dtype=bool), [("Rows of data", survey.n_rows)]
        if spec.weight:
            keep &= weights > 0
            steps.append(("With a weight above zero", int(keep.sum())))
        if spec.drop_straightliners:
            keep &= same_answers(roles, slice(None)) != 0
            steps.append(("Without straight-liners", int(keep.sum())))
        topline = Topline(_kept_weights(weights, keep, spec), persons(survey, spec))
        eligible = keep & answered[-1]
        blanks = (~answered).sum(axis=0, dtype=np.int16)
        complete = eligible & (blanks == 0)
        if not eligible.any():
            raise DataError(f"Nobody in the base answered the outcome {roles.outcome.mention}.")
        missing = spec.missing
        if missing == "auto":
            missing = "listwise" if complete.sum() >= COMPLETE_ENOUGH * eligible.sum() else "em"
        if missing == "pairwise":
            keep &= blanks < len(answered)
            steps.append(("Answered any of the questions", int(keep.sum())))
        else:
            keep = complete if missing == "listwise" else eligible
            steps.append(("Answered the outcome", int(eligible.sum())))
        if missing == "listwise":
            steps.append(("Answered every question", int(keep.sum())))
            if not keep.any():
                _require_pairs(roles.terms, answered[:, eligible], 1)
            why = f" Only they, of {eligible.sum():,}, answered every question."
            size = len(roles.terms) + 1
            _require_rows(int(keep.sum()), size, len(roles.drivers), why * bool(blanks.any()))
        rows = np.flatnonzero(keep)
        weights = weights[rows] / weights[rows].max()
        if spec.max_weight:
            weights = capped(weights, spec.max_weight)
        columns, widths = model_columns(roles.terms, rows)
        levels = len(pd.unique(columns[-1][~np.isnan(columns[-1])]))
        model = models.choose(spec.model, levels, roles.outcome.mention, missing)
        centre, spread = standardise(columns)
        held = len(roles.controls)
        game = Game(widths[held:-1], tuple(places for _, places in roles.groups))
        sole = (~answered[held:-1, eligible & (blanks == 1)]).sum(axis=1)
        base = cls(
            source, survey, spec, roles, rows, weights / weights.mean(), columns, centre, spread,
            sum(widths[:held]), game, missing, model, tuple(steps), sole,
            int(complete.sum()), int(eligible.sum()), topline,
        )  # fmt: skip
        if spec.filters and base.people < MIN_TO_SHOW:
            raise DataError(
                f"The filter leaves fewer than {MIN_TO_SHOW} people, whose answers could be told "
                "from the results. Widen the filter."
            )
        base.check()
        return base


def _kept_weights(weights: Floats, keep: Flags, spec: FitSpec) -> Floats:
    found = np.where(keep, weights / np.nanmax(weights), 0.0)
    if spec.max_weight and keep.any():
        found[keep] = capped(found[keep], spec.max_weight)
    return found


def effective(weights: Floats) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def same_answers(roles: Roles, rows: Ints | slice) -> Floats:
    """Per row, how many ratings break a run of one answer: 0 is a straight-liner, then 1, or more.

    NaN where the row has too few ratings to tell.
    """
    ratings = [driver.column for driver in roles.drivers if driver.column.kind == "scale"]
    low = high = roles.outcome.column.scores()[rows] * np.nan
    given, at_low, at_high = np.zeros((3, len(low)))
    for rating in ratings:
        scores = rating.scores()[rows]
        given += ~np.isnan(scores)
        at_low = np.where(scores < low, 0, at_low) + (scores == (low := np.fmin(low, scores)))
        at_high = np.where(scores > high, 0, at_high) + (scores == (high := np.fmax(high, scores)))
    return np.where(given >= MIN_BATTERY, given - np.maximum(at_low, at_high), np.nan)


def _require_rows(rows: int, columns: int, drivers: int, why: str) -> None:
    if rows < columns:
        raise DataError(
            f"{rows:,} respondent{' is' if rows == 1 else 's are'} too few for {drivers} "
            f"driver{'s' * (drivers > 1)}.{why} The model needs at least {columns}, and ten per "
            "driver is wise. Use fewer drivers or more respondents."
        )


def _require_pairs(terms: tuple[Term, ...], answered: Flags, least: int) -> None:
    """Every column needs `least` answers, and every two some respondents in common."""
    together = moments.moments(answered, np.ones(answered.shape[1]))
    rarest = int(np.diag(together).argmin())
    if (count := int(together[rarest, rarest])) < least:
        raise DataError(
            f"{f'Only {count:,}' if count else 'None'} of those who answered the outcome answered "
            f"{terms[rarest].mention}, which is too few. Remove it."
        )
    first, second = np.unravel_index(together.argmin(), together.shape)
    if (count := int(together[first, second])) < min(least, 3):
        raise DataError(
            f"{f'Only {count}' if count else 'No respondent'} answered both {terms[first].mention} "
            f"and {terms[second].mention}, so their overlap cannot be measured. Remove one of "
            "them, or analyse the two groups separately."
        )


def model_columns(terms: tuple[Term, ...], rows: Ints) -> tuple[Floats, tuple[int, ...]]:
    """[column, row]: the constant and each term's columns, in their own units and with NaN for
    blanks; and how many columns each term takes."""
    groups = {term.name: term.column.groups()[0][rows] for term in terms if term.categorical}
    levels = {name: np.unique(codes[codes >= 0]) for name, codes in groups.items()}
    for name, found in levels.items():
        if len(found) > MAX_CATEGORIES:
            raise LimitError(
                f"“{name}” has {len(found):,} different answers and no order, and the limit is "
                f"{MAX_CATEGORIES}. It looks like an ID, a date or an open answer: remove it."
            )
    widths = tuple(max(len(levels.get(term.name, ())) - 1, 1) for term in terms)
    if sum(widths) - 1 > MAX_MODEL_COLUMNS:
        raise LimitError(
            f"With their categories, the drivers and controls make {sum(widths) - 1:,} columns, "
            f"and the limit is {MAX_MODEL_COLUMNS}. Remove one with many categories."
        )
    columns = np.ones((1 + sum(widths), len(rows)))
    for term, (start, stop) in zip(terms, pairwise(np.cumsum((1, *widths))), strict=True):
        if term.categorical:
            codes = groups[term.name]
            dummies = codes == np.append(-1, levels[term.name])[start - stop :, None]
            columns[start:stop] = np.where(codes < 0, np.nan, dummies)
        else:
            columns[start] = term.column.scores()[rows]
        if term.route:
            # Any one value would do beside "was asked". The mean keeps the two uncorrelated.
            usual = 0.0 if term.categorical else np.nanmean(term.column.scores())
            columns[start:stop, ~term.route.asked[rows]] = usual
    return columns, widths


def standardise(columns: Floats) -> tuple[Floats, Floats]:
    """In place, so that no column's units or offset costs any precision. A constant becomes 0."""
    centre, spread = np.zeros(len(columns)), np.ones(len(columns))
    for index, column in enumerate(columns[1:], start=1):
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        column -= low
        centre[index] = low
        if high > low:
            column /= high - low
            known = column[~np.isnan(column)]
            mean = known.mean()
            deviation = np.sqrt(np.square(known - mean).mean())
            column -= mean
            column /= deviation
            centre[index], spread[index] = low + mean * (high - low), deviation * (high - low)
    return centre, spread
