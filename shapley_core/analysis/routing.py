"""Tell a question that only some were asked from one with blanks at random.

A routed driver affects only those who were asked it, so it is never imputed: "was asked" is held
constant, and everyone else has no variation on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from shapley_core.analysis.spec import FitSpec
from shapley_core.common.questions import Option, Question
from shapley_core.common.words import quoted
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.survey import Column, Survey, language

_FEW = 0.1
"""Under this part of the base, blanks are taken to be stray ones."""
_NOT_APPLICABLE = 0.15
"""From this part of the base, "not applicable" marks a routed question, and no stray skips."""
_MANY = 0.4
"""From this part of the base, unexplained blanks are asked about even with no sign of routing."""
_NEARBY, _MAX_ANSWERS = 150, 25
"""A filter question is sought among this many columns, and has at most this many answers."""
_MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Route:
    asked: Flags
    """For each row of the survey."""
    filter: str | None = None
    """The wording of the question that decides who is asked, where one was found."""


def answered(column: Column) -> Flags:
    if column.scoring.scores is None:
        return column.groups()[0] >= 0
    return ~np.isnan(column.scores())


@dataclass(eq=False)
class Routing:
    """The routed drivers by name, and the questions on those where the evidence does not say."""

    survey: Survey
    spec: FitSpec
    outcome: Column
    routes: dict[str, Route] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    @classmethod
    def of(cls, survey: Survey, spec: FitSpec, outcome: str) -> "Routing":
        found = cls(survey, spec, survey[outcome])
        if found._base.any():
            unclear = [name for name in spec.drivers if found._is_unclear(name)]
            found.questions = [
                one for block in found._blocks(unclear) if (one := found._ask(block))
            ]
        return found

    @cached_property
    def _base(self) -> Flags:
        return answered(self.outcome)

    @cached_property
    def _blank(self) -> dict[str, Flags]:
        """No answer at all. "Don't know" is an answer from someone who was asked."""
        columns = {name: self.survey[name] for name in self.spec.drivers}
        return {name: ~answered(one) & ~one.cells.filled for name, one in columns.items()}

    def _part(self, rows: Flags) -> float:
        return np.count_nonzero(rows & self._base) / np.count_nonzero(self._base)

    def _is_unclear(self, name: str) -> bool:
        """Notes the driver's route where the user or the evidence gives one."""
        column, blank = self.survey[name], self._blank[name]
        told = {self.survey.resolve(n): v for n, v in self.spec.routed.items() if n in self.survey}
        said = told.get(column.name)
        if said is False or self._part(answered(column)) in (0, 1):
            return False
        excused = column.not_applicable()
        deciding = self._filter(name) if self._part(blank) >= _FEW else None
        if deciding and (said or deciding[0].name != self.outcome.name):
            question, passed = deciding
            if said or not self._is_by_design(question):
                self.routes[name] = Route(~(blank & ~passed | excused), question.short_label)
            return False
        if said:
            out = blank | excused
            self.routes[name] = Route(~out if self._part(out) else answered(column))
        elif self._part(excused) >= _NOT_APPLICABLE:
            self.routes[name] = Route(~excused)
        elif self.spec.missing == "auto" and self._part(blank) >= _FEW:
            fullest = min(map(self._part, self._blank.values()))
            return fullest < self._part(blank) / 4
        return False

    def _is_by_design(self, question: Column) -> bool:
        """A question that is new in wave 2, or put to a random half, applies to everyone."""
        if question.name == self.survey.wave_column:
            return True
        # A heading such as "Survey version", and no question that happens to use the word.
        short = question.short_label if len(question.short_label.split()) <= 3 else ""
        by_design = any(language.says(topic, short) for topic in ("wave", "split_sample"))
        return by_design or language.is_only("period", short)

    def _filter(self, name: str) -> tuple[Column, Flags] | None:
        """A column some of whose answers shut the driver's question, and the rows that it let by.

        "Did you meet our staff?": nobody who said No answered, and most who said Yes did.
        """
        blank, base = self._blank[name], self._base
        for column in self._nearby(name):
            codes, labels = column.groups()
            sizes = np.bincount(codes[base] + 1, minlength=len(labels) + 1)
            blanks = np.bincount(codes[base & blank] + 1, minlength=len(labels) + 1)
            shut = (blanks >= 0.97 * sizes) & (sizes > 0)
            # Place 0 holds its own blanks. They are no evidence: it may be in the same block.
            explained, left = blanks[1:][shut[1:]].sum(), blanks[~shut].sum()
            decides = explained >= max(20, 0.5 * blanks.sum()) and left <= 0.3 * sizes[~shut].sum()
            if decides and sizes[1:][~shut[1:]].sum() >= 0.5 * sizes[~shut].sum():
                return column, ~shut[codes + 1]
        return None

    def _nearby(self, name: str) -> Iterator[Column]:
        """The columns with few answers, those just before the driver first."""
        survey = self.survey
        at = survey.names.index(survey.resolve(name))
        order = sorted(range(len(survey.names)), key=lambda i: at - i if i < at else 3 * (i - at))
        names = [survey.wave_column, *(survey.names[i] for i in order[1 : _NEARBY + 1])]
        for column in (survey[one] for one in names if one):
            few = column.cells.codes is not None and len(column.cells.values) <= _MAX_ANSWERS
            if few and column.kind in ("binary", "category", "scale"):
                yield column

    def _blocks(self, names: list[str]) -> list[list[str]]:
        """Drivers that the same people left blank get one question."""
        blocks: list[list[str]] = []
        for name in names:
            for block in blocks:
                if self._part(self._blank[name] ^ self._blank[block[0]]) < _FEW:
                    block.append(name)
                    break
            else:
                blocks.append([name])
        return blocks

    def _ask(self, block: list[str]) -> Question | None:
        """None where the outcome itself shows that the drivers matter to those who skipped them."""
        blank = self._blank[block[0]]
        deciding = self._filter(block[0])
        random, routed = (0.0, np.inf) if deciding else self._support(block)
        if (random > 2 and routed < 2) or (routed < 3 and self._part(blank) < _MANY):
            return None
        labels = quoted([self.survey[name].short_label for name in block], 3)
        options = [
            Option("Only some were asked", {"routed": dict.fromkeys(block, True)}),
            Option("It applies to everyone", {"routed": dict.fromkeys(block, False)}),
        ]
        reason = f"{self._part(blank):.0%} left it blank, far more than for other drivers."
        if apart := self._never_with(block[0]):
            reason += f" No respondent answered both “{block[0]}” and “{apart}”."
        elif random > max(routed, 1):
            options.reverse()
            reason += " Their outcome varies as if it mattered to them too."
        if deciding:
            reason = (
                "Who was asked depends on the outcome itself, so it cannot explain the outcome."
            )
            rest = [name for name in self.spec.drivers if name not in block]
            themes = {k: [n for n in own if n in rest] for k, own in self.spec.themes.items()}
            options.insert(0, Option("Leave it out", {"drivers": rest, "themes": themes}))
        count = int(np.count_nonzero(blank & self._base))
        return Question(
            "routed",
            tuple(block),
            f"Was {labels} put only to the people it applies to, or did others just skip it?",
            tuple(options),
            reason,
            (("Answered", int(self._base.sum()) - count), ("Blank", count)),
        )

    def _never_with(self, name: str) -> str | None:
        """Another driver that was only put to those who left this one blank."""
        given = ~self._blank[name] & self._base
        return next((other for other, blank in self._blank.items() if blank[given].all()), None)

    def _support(self, block: list[str]) -> tuple[float, float]:
        """For blanks at random, and for routing, in standard errors.

        A driver that affects people who did not answer it leaves its effect in their residuals.
        If it was routed, they have only the error that is left among those who answered it.
        """
        columns = {name: self.survey[name] for name in self.spec.drivers}
        scored = {
            name: one.scores() for name, one in columns.items() if one.scale or one.kind == "number"
        }
        if self.outcome.scoring.scores is None or not set(block) <= set(scored):
            return 0.0, 0.0
        others = [own for name, own in scored.items() if name not in block]
        outcome, own = self.outcome.scores(), [scored[name] for name in block]
        blank = self._blank[block[0]]
        with_it = _residuals(outcome, [*others, *own], self._base & ~blank)
        without = _residuals(outcome, others, self._base & ~blank)
        skipped = _residuals(outcome, others, self._base & blank)
        if with_it is None or without is None or skipped is None:
            return 0.0, 0.0
        return _excess(skipped, with_it), _excess(without, skipped)


def _excess(first: Floats, second: Floats) -> float:
    error = np.sqrt(first.var() / len(first) + second.var() / len(second))
    return float((first.mean() - second.mean()) / (error + 1e-300))


def _residuals(outcome: Floats, drivers: list[Floats], rows: Flags) -> Floats | None:
    """Squared, and raised for the fit's degrees of freedom. A stray blank counts as the mean."""
    used = np.flatnonzero(rows)
    used = used[:: len(used) // _MAX_ROWS + 1]
    if len(used) < 2 * len(drivers) + 20:
        return None
    x = np.ma.masked_invalid([np.zeros(len(used)), *(driver[used] for driver in drivers)])
    x = (x - x.mean(axis=1, keepdims=True)).filled(0.0).T
    y = outcome[used] - outcome[used].mean()
    left = y - x @ np.linalg.lstsq(x, y, rcond=None)[0]
    return np.asarray(np.square(left) * len(used) / (len(used) - x.shape[1]))
