"""Checks on an analysis. Each yields findings, whose wording is in findings.py."""

from collections.abc import Iterator

import numpy as np

from shapley_core.analysis.base import COMPLETE_ENOUGH, same_answers
from shapley_core.analysis.diagnostics import findings
from shapley_core.analysis.diagnostics.findings import Finding
from shapley_core.analysis.diagnostics.links import CLEAR, Links
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import Term
from shapley_core.engine import missing, moments
from shapley_core.engine.kernels import Flags
from shapley_core.survey import language


class _Checks:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.base = fit, fit.base
        self.drivers, self.outcome = fit.base.roles.drivers, fit.base.roles.outcome
        index = np.append(fit.base.first_columns - 1, -1)
        correlation = moments.correlation(fit.estimator.covariance)[np.ix_(index, index)]
        self.scored = np.array([not driver.categorical for driver in self.drivers])
        self.link = correlation[:-1, -1] * self.scored
        self.among = correlation[:-1, :-1] * np.outer(self.scored, self.scored)
        np.fill_diagonal(self.among, 0.0)

    def those(self, flags: Flags) -> list[Term]:
        return [self.drivers[i] for i in np.flatnonzero(flags)]

    def outcome_twin(self) -> Iterator[Finding]:
        shares = self.fit.shares
        for i, driver in enumerate(self.drivers if len(shares) > 1 else ()):
            strength, rest = abs(self.link[i]), np.delete(shares, i)
            lead = shares[i] / max(rest.max(), 1e-9)
            towers = (
                strength >= 0.88
                or (len(rest) >= 3 and lead >= 2.5 and strength >= 0.78)
                or (len(rest) >= 6 and lead >= 3.5 and strength >= 0.7)
            )
            overall = strength >= 0.6 and lead >= 1 and _is_overall(driver.label)
            if strength >= 0.95 or overall or (towers and self._sums_up_the_others(i)):
                yield findings.TWIN(driver, correlation=self.link[i], share=shares[i])

    def _sums_up_the_others(self, place: int) -> bool:
        """Tells overall satisfaction from a driver that is simply the largest.

        The other drivers explain much of what it does, or it is closer to them than they are to
        one another. "Price" at 81%, beside drivers that have little to do with it, is neither.
        """
        explained = self.fit.matrix[-1, -1] - self.fit.unexplained
        if self.fit.alone_and_unique[1][place] < 0.4 * explained:
            return True
        others = np.flatnonzero(self.scored & (np.arange(len(self.scored)) != place))
        if not len(others):
            return False
        pairs = max(len(others) * (len(others) - 1), 1)
        usual = np.abs(self.among[np.ix_(others, others)]).sum() / pairs
        chance = 2 / np.sqrt(self.base.effective_people * len(others))
        return bool(np.abs(self.among[place, others]).mean() > usual + 0.05 + chance)

    def duplicates(self) -> Iterator[Finding]:
        alike = np.abs(self.among) >= 0.9
        twinned, group = alike.any(axis=1), np.zeros(len(alike), dtype=np.int32)
        if twinned.any():
            # Few analyses have duplicates, and the rest need not wait for this import.
            from scipy.sparse.csgraph import connected_components

            group = connected_components(alike)[1]
        for label in np.unique(group[twinned]):
            members = np.flatnonzero(group == label)
            strength = np.abs(self.among[np.ix_(members, members)]).max()
            order = members[np.argsort(-self.fit.shares[members], kind="stable")]
            kind = findings.DUPLICATES if strength > 1 - 1e-9 else findings.NEAR_DUPLICATES
            yield kind(*(self.drivers[i] for i in order), correlation=strength)
        eigenvalues, vectors = np.linalg.eigh(self.fit.matrix[:-1, :-1])
        involved = np.square(vectors[:, eigenvalues < 1e-9]).sum(axis=1) > 1e-6
        # An unused category is a column of zeros, and no dependence between drivers.
        involved &= np.diag(self.fit.estimator.covariance)[self.base.fixed : -1] > 1e-12
        dependent = np.logical_or.reduceat(involved, self.base.game.starts[:-1])
        if (dependent & ~twinned).any():
            yield findings.DEPENDENT(*self.those(dependent))

    def too_few(self) -> Iterator[Finding]:
        base, columns = self.base, int(self.base.game.starts[-1])
        # A person who rated ten brands counts as three rows at most.
        rows = min(base.effective_n * base.intact, 3 * base.effective_people)
        freedom = max(base.effective_n - columns - base.fixed - 1, 1.0)
        r2 = 1 - self.fit.unexplained
        adjusted = 1 - self.fit.unexplained * (base.effective_n - 1) / freedom
        outcome = base.columns[-1]
        rarer = min(np.sum(outcome == np.nanmin(outcome)), np.sum(outcome == np.nanmax(outcome)))
        if rows < 10 * columns:
            yield findings.TOO_FEW(count=base.people, each=rows / columns, r2=r2, adjusted=adjusted)
        elif rarer < self.fit.kind.rarer_per_column * columns:
            yield findings.RARE_OUTCOME(self.outcome, count=int(rarer), r2=r2, adjusted=adjusted)

    def lost_rows(self) -> Iterator[Finding]:
        base = self.base
        if base.missing == "listwise" and base.complete < COMPLETE_ENOUGH * base.eligible:
            costliest = self.drivers[int(base.sole_blanks.argmax())]
            yield findings.LOST_ROWS(costliest, count=base.complete, eligible=base.eligible)

    def weak(self) -> Iterator[Finding]:
        if self.fit.is_weak:
            yield findings.WEAK(self.outcome, explained=float(self.fit.solution.importance.sum()))

    def constant_or_rare(self) -> Iterator[Finding]:
        constant, rare = [], []
        for driver, start in zip(self.drivers, self.base.first_columns, strict=True):
            values = self.base.columns[start]
            values = values[driver.answered()[self.base.rows] & ~np.isnan(values)]
            ends = values.min(initial=np.inf), values.max(initial=-np.inf)
            low, high = (int((values == end).sum()) for end in ends)
            few = max(0.025 * len(values), min(10, len(values) / 10))
            if low == len(values):
                constant.append(driver)
            elif low + high == len(values) and min(low, high) < few and not driver.categorical:
                rare.append(driver)
        if constant:
            yield findings.CONSTANT(*constant)
        if rare:
            yield findings.RARE(*rare)

    def extreme_weights(self) -> Iterator[Finding]:
        base = self.base
        if base.weights.max() > 10 or base.effective_n < base.n / 2:
            kind = findings.STILL_EXTREME if base.spec.max_weight else findings.EXTREME_WEIGHTS
            yield kind(
                count=base.n,
                weight=base.spec.weight,
                largest=base.weights.max(),
                effective=base.effective_n,
            )

    def opposite_or_borrowed(self) -> Iterator[Finding]:
        fit, links = self.fit, Links.of(self.fit)
        toward = links.beside * np.sign(links.alone)
        linked = np.abs(links.alone) > 2
        opposite = linked & (toward < -CLEAR)
        for driver in self.those(opposite):
            yield findings.OPPOSITE(driver)
        sizeable = fit.shares >= min(4.0, 50 / len(toward))
        borrowed = linked & ~opposite & (toward < 2) & sizeable
        if terms := self.those(borrowed & (links.own_share(2) < 0.6 * fit.shares)):
            yield findings.BORROWED(*terms)

    def straight_liners(self) -> Iterator[Finding]:
        breaks = same_answers(self.base.roles, self.base.rows)
        flat, nearly = int((breaks == 0).sum()), int((breaks == 1).sum())
        # Sincere answers are more often nearly alike than all alike.
        if flat >= max(0.03 * self.base.n, 5) and flat > 1.5 * nearly + 2 * np.sqrt(flat + nearly):
            ratings = [driver for driver in self.drivers if driver.column.kind == "scale"]
            yield findings.STRAIGHT_LINERS(*ratings, count=flat, part=flat / self.base.n)

    def separation(self) -> Iterator[Finding]:
        if terms := self.those(self.fit.separating()):
            yield findings.SEPARATION(*terms)

    def repaired(self) -> Iterator[Finding]:
        method = self.fit.estimator
        if isinstance(method, missing.Pairwise) and method.was_repaired:
            yield findings.REPAIRED(*self.drivers)


def _is_overall(label: str) -> bool:
    return language.says("overall", label) or language.is_only("overall_word", label)


def run_checks(fit: Fit) -> list[Finding]:
    checks = _Checks(fit)
    return [
        *checks.outcome_twin(),
        *checks.duplicates(),
        *checks.too_few(),
        *checks.lost_rows(),
        *checks.weak(),
        *checks.constant_or_rare(),
        *checks.extreme_weights(),
        *checks.opposite_or_borrowed(),
        *checks.straight_liners(),
        *checks.separation(),
        *checks.repaired(),
    ]
