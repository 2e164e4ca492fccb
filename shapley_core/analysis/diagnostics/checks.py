"""Checks on an analysis. Each gives a plain sentence and, where there is one, a remedy."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from shapley_core.analysis.actions.better_end import worded_negatively
from shapley_core.analysis.base import COMPLETE_ENOUGH, same_answers
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import Roles, Term, mentions
from shapley_core.analysis.spec import Spec
from shapley_core.engine import missing, moments, regression
from shapley_core.engine.kernels import Floats

_OVERALL = re.compile(
    r"^\W*(overall|osat|csat)\W*$|gesamtzufrieden|(overall|global|en general|geral|complessiv|"
    r"algeme)\w*\W+(\w+\W+){0,3}(satisf|sat\b|rat(e|ing)|experien|opinion|impression|tevreden)|"
    r"(satisf|soddisf)\w*\W+(\w+\W+){0,5}(overall|global|general|geral|complessiv)",
    re.I,
)
_CLEAR_T = 3.0


@dataclass(frozen=True)
class Finding:
    sentence: str
    remedy: str | None = None
    """What a click would do."""
    change: Callable[[Spec], Spec] | None = None


def _remove(sentence: str, terms: list[Term]) -> Finding:
    names = {term.name for term in terms}
    what = f"“{terms[0].label}”" if len(terms) == 1 else f"these {len(terms)}"
    return Finding(sentence, f"Remove {what}", lambda spec: spec.without(names))


def _reverse(sentence: str, term: Term) -> Finding:
    def change(spec: Spec) -> Spec:
        name = term.column.name
        return spec.recoded(name, reverse=not spec.recode(name).reverse)

    return Finding(sentence, f"Reverse “{term.label}”", change)


def _as_missing(term: Term, score: float) -> Finding:
    stray = next(answer for answer in term.column.answers() if answer.score == score)
    codes = [stray.value, *term.column.missing_answers]
    return Finding(
        f"People who answered {stray.label} to {term.mention} break the trend of its scale, so "
        "that answer may mean “don’t know” or “not applicable”.",
        f"Treat {stray.label} as missing",
        lambda spec: spec.recoded(term.column.name, missing=codes),
    )


class _Checks:
    def __init__(self, fit: Fit, roles: Roles) -> None:
        self.fit, self.base = fit, fit.base
        self.drivers, self.outcome = roles.drivers, roles.outcome
        index = np.append(fit.base.first_columns - 1, -1)
        self.correlation = moments.correlation(fit.estimator.covariance)[np.ix_(index, index)]
        self.scored = np.array([not driver.categorical for driver in self.drivers])
        self.link = self.correlation[:-1, -1] * self.scored
        self.among = self.correlation[:-1, :-1] * np.outer(self.scored, self.scored)
        np.fill_diagonal(self.among, 0.0)
        self.first = fit.base.game.starts[:-1]

    def those(self, flags: np.ndarray) -> list[Term]:
        return [self.drivers[i] for i in np.flatnonzero(flags)]

    def outcome_twin(self) -> Iterator[Finding]:
        shares = self.fit.shares
        for i, driver in enumerate(self.drivers):
            strength, rest = abs(self.link[i]), np.delete(shares, i)
            lead = shares[i] / max(rest.max(initial=0.0), 1e-9)
            towers = (len(rest) >= 3 and lead >= 2.5 and strength >= 0.78) or (
                len(rest) >= 6 and lead >= 3.5 and strength >= 0.7
            )
            overall = (
                _OVERALL.search(driver.label.replace("_", " "))
                and strength >= 0.6
                and shares[i] == shares.max()
            )
            if len(rest) and (strength >= 0.88 or towers or overall):
                yield _remove(
                    f"{driver.mention} looks like another measure of the outcome (correlation "
                    f"{self.link[i]:.2f}), and takes {shares[i]:.0f}% from the real drivers.",
                    [driver],
                )

    def duplicates(self) -> Iterator[Finding]:
        count, group = connected_components(np.abs(self.among) >= 0.9)
        twinned = np.bincount(group, minlength=count)[group] > 1
        for label in np.unique(group[twinned]):
            members = np.flatnonzero(group == label)
            strength = np.abs(self.among[np.ix_(members, members)]).max()
            terms = [
                self.drivers[i]
                for i in members[np.argsort(-self.fit.shares[members], kind="stable")]
            ]
            how = (
                "duplicates"
                if strength > 1 - 1e-9
                else f"near-duplicates (correlation {strength:.2f})"
            )
            yield _remove(f"{mentions(terms)} are {how}, so they share one credit.", terms[1:])
        among = self.fit.matrix[:-1, :-1]
        eigenvalues, vectors = np.linalg.eigh(among)
        involved = np.square(vectors[:, eigenvalues < 1e-9]).sum(axis=1) > 1e-6
        # An unused category is a column of zeros, and no dependence between drivers.
        involved &= np.diag(self.fit.estimator.covariance)[self.base.fixed : -1] > 1e-12
        dependent = np.logical_or.reduceat(involved, self.first)
        if (dependent & ~twinned).any():
            yield Finding(
                f"{mentions(self.those(dependent))} can be worked out exactly from the other "
                "drivers or controls, so the credit is shared with those."
            )

    @cached_property
    def _intact(self) -> float:
        """About how much of the information on two columns the blanks leave."""
        given = [np.mean(~np.isnan(self.base.columns[c])) for c in self.base.first_columns]
        return float(np.mean(given) ** 2)

    def too_few(self) -> Iterator[Finding]:
        base, columns = self.base, int(self.base.game.starts[-1])
        # Further rows from one person add less and less.
        rows = min(base.effective_n * self._intact, 3 * base.effective_people)
        freedom = max(base.effective_n - columns - base.fixed - 1, 1.0)
        adjusted = 1 - self.fit.unexplained * (base.effective_n - 1) / freedom
        chance = (
            f"Chance inflates the fit: the linear R² is {1 - self.fit.unexplained:.2f}, and "
            f"adjusted R² is {adjusted:.2f}."
        )
        outcome = base.columns[-1]
        rarer = min(np.sum(outcome == np.nanmin(outcome)), np.sum(outcome == np.nanmax(outcome)))
        if rows < 10 * columns:
            yield Finding(
                f"The base is worth only {rows / columns:.1f} respondents per driver, too few for "
                f"steady shares: ten is wise. {chance}"
            )
        elif rarer < self.fit.kind.rarer_per_column * columns:
            yield Finding(
                f"Only {rarer} gave the rarer answer to {self.outcome.mention}, too few per driver "
                f"for steady shares. {chance}"
            )

    def lost_rows(self) -> Iterator[Finding]:
        base = self.base
        if base.missing == "listwise" and base.complete < COMPLETE_ENOUGH * base.eligible:
            yield Finding(
                f"Keeping to complete rows leaves only {base.complete:,} of {base.eligible:,}. "
                f"{self.drivers[int(base.sole_blanks.argmax())].mention} costs the most.",
                "Use every answer (EM)",
                lambda spec: spec.with_(missing="em"),
            )

    def stray_code(self) -> Iterator[Finding]:
        """A don't-know code at the end of a scale: its people do not continue the scale's trend."""
        for driver in self.drivers:
            column = driver.column
            if driver.categorical or column.kind != "scale" or column.scoring.from_words:
                continue
            scores, outcome = self.base.scores(driver), self.base.columns[-1]
            both = ~np.isnan(scores + outcome)
            codes, points = pd.factorize(scores[both], sort=True)
            sizes = np.bincount(codes)
            run = np.array([points, np.bincount(codes, outcome[both]) / sizes, sizes])
            for point, means, counts in (run, run[:, ::-1]) if len(points) >= 5 else ():
                places = np.arange(len(point) - 1)
                slope = np.polyfit(places, means[:-1], 1, w=np.sqrt(counts[:-1]))[0]
                back = (means[-2] - means[-1]) * np.sign(slope)
                if abs(slope) * len(point) > 0.5 and back > 4 * np.sqrt(np.sum(1 / counts[-2:])):
                    yield _as_missing(driver, float(point[-1]))

    def weak(self) -> Iterator[Finding]:
        if self.fit.is_weak:
            explained = float(self.fit.solution.importance.sum())
            yield Finding(
                f"The model is weak: the drivers explain only {explained:.0%} of "
                f"{self.outcome.mention}, so most of what matters was not measured here."
            )

    def constant_or_rare(self) -> Iterator[Finding]:
        constant, rare = [], []
        for driver, start in zip(self.drivers, self.base.first_columns, strict=True):
            values = self.base.columns[start]
            low, high = (
                int((values == end).sum()) for end in (np.nanmin(values), np.nanmax(values))
            )
            answered = int((~np.isnan(values)).sum())
            if low == answered:
                constant.append(driver)
            elif low + high == answered and min(low, high) < max(
                0.025 * answered, min(10, answered / 10)
            ):
                rare += [driver] * (not driver.categorical)
        if constant:
            yield _remove(
                f"Everyone gave the same answer to {mentions(constant)}: a constant gets no share.",
                constant,
            )
        if rare:
            yield _remove(
                f"{mentions(rare)}: so rarely ticked, or left unticked, that the share rests on "
                "very few people.",
                rare,
            )

    def extreme_weights(self) -> Iterator[Finding]:
        base = self.base
        if base.weights.max() > 10 or base.effective_n < base.n / 2:
            sentence = (
                f"The weight “{base.spec.weight}” is extreme: the largest is "
                f"{base.weights.max():.0f} times the mean, and the effective base is "
                f"{base.effective_n:,.0f} of {base.n:,}."
            )
            if base.spec.max_weight:
                yield Finding(sentence)
            else:
                yield Finding(
                    sentence, "Cap weights at 5 times the mean", lambda s: s.with_(max_weight=5)
                )

    def reversed_scale(self) -> Iterator[Finding]:
        def unsure(term: Term) -> bool:
            """Worded answers show which way they run, so only bare codes can be the wrong way."""
            coded = term.column.kind == "scale" and not term.column.scoring.from_words
            return coded and not worded_negatively(term)

        ratings = np.array([driver.column.kind == "scale" for driver in self.drivers]) & self.scored
        against = ratings & (self.link < -max(0.15, _CLEAR_T / np.sqrt(self.base.effective_n)))
        if ratings.sum() < 3:
            return
        if against.sum() > 0.75 * ratings.sum():
            if unsure(self.outcome):
                yield _reverse(
                    f"Nearly every driver runs against {self.outcome.mention}, so its scale may be "
                    "reversed. That would change the directions, and not the shares.",
                    self.outcome,
                )
            return
        for i in np.flatnonzero(against):
            if unsure(self.drivers[i]) and self.among[i, ratings & ~against].mean() < -0.15:
                yield _reverse(
                    f"{self.drivers[i].mention} runs against the outcome and the other ratings. "
                    "Unless it is worded negatively, its scale may be reversed.",
                    self.drivers[i],
                )

    def _coefficients(self) -> tuple[Floats, Floats]:
        """Each driver's coefficient and its textbook standard error, counting people."""
        fit, base = self.fit, self.base
        freedom = max(base.effective_people * self._intact**2 - len(base.columns), 1.0)
        ridged = fit.matrix[:-1, :-1] + 1e-10 * np.eye(len(fit.matrix) - 1)
        inflation = np.abs(np.diag(np.linalg.inv(ridged))[self.first])
        error = np.sqrt(fit.unexplained * inflation / freedom)
        return regression.coefficients(fit.matrix)[self.first], error

    def opposite_or_borrowed(self) -> Iterator[Finding]:
        fit, (coefficient, error) = self.fit, self._coefficients()
        link = fit.matrix[self.first, -1]
        toward = coefficient * fit.direction
        linked = np.abs(link) * np.sqrt(self.base.effective_people) > 2
        opposite = linked & (toward < -_CLEAR_T * error)
        for driver in self.those(opposite):
            yield Finding(
                f"{driver.mention} has a significantly opposite coefficient: with the other "
                "drivers held fixed, its link with the outcome changes sign. Do not promise a "
                "gain from moving it alone."
            )
        # Even at the top of its range, its own effect accounts for under half of its share.
        explained = max(fit.matrix[-1, -1] - fit.unexplained, 1e-12)
        own = 100 * (toward + 2 * error) * np.abs(link) / explained
        sizeable = fit.shares >= min(4.0, 50 / len(link))
        borrowed = linked & ~opposite & (toward < 2 * error) & sizeable & (own < 0.6 * fit.shares)
        if terms := self.those(borrowed & (fit.direction != 0)):
            verb = (
                "borrows its share from the drivers it moves"
                if len(terms) == 1
                else "borrow their shares from the drivers they move"
            )
            yield Finding(
                f"{mentions(terms)} only {verb} with. Once those are known, nothing is added."
            )

    def straight_liners(self) -> Iterator[Finding]:
        breaks = same_answers(self.base.roles, self.base.rows)
        flat, nearly = int((breaks == 0).sum()), int((breaks == 1).sum())
        # Sincere answers are more often nearly alike than all alike.
        if flat >= max(0.03 * self.base.n, 5) and flat > 1.5 * nearly + 2 * np.sqrt(flat + nearly):
            ratings = [driver for driver in self.drivers if driver.column.kind == "scale"]
            yield Finding(
                f"{flat:,} straight-liners ({flat / self.base.n:.0%}) gave one answer to all of "
                f"{mentions(ratings)}, which makes those drivers look alike.",
                "Leave out straight-liners",
                lambda spec: spec.with_(drop_straightliners=True),
            )

    def separation(self) -> Iterator[Finding]:
        terms = self.those(self.fit.separating())
        if terms:
            yield Finding(
                f"Separation: answers to {mentions(terms)} predict some outcomes perfectly. The "
                "shares are finite, but rest on that.",
                "Use the linear model",
                lambda spec: spec.with_(model="linear"),
            )

    def repaired(self) -> Iterator[Finding]:
        method = self.fit.estimator
        if isinstance(method, missing.Pairwise) and method.was_repaired:
            yield Finding(
                f"The pairwise correlations of {mentions(self.drivers)} contradict one another, "
                "so the matrix was repaired and the shares are approximate.",
                "Use EM",
                lambda spec: spec.with_(missing="em"),
            )


def run_checks(fit: Fit, roles: Roles) -> list[Finding]:
    checks = _Checks(fit, roles)
    return [
        *checks.outcome_twin(),
        *checks.duplicates(),
        *checks.too_few(),
        *checks.lost_rows(),
        *checks.stray_code(),
        *checks.weak(),
        *checks.constant_or_rare(),
        *checks.extreme_weights(),
        *checks.reversed_scale(),
        *checks.opposite_or_borrowed(),
        *checks.straight_liners(),
        *checks.separation(),
        *checks.repaired(),
    ]
