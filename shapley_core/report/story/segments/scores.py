"""Who scores what, and which scores moved."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.actions.scores import ScoreUnits
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.standings import Figures
from shapley_core.engine.kernels import Flags
from shapley_core.report.exhibit import Cell, Series, SeriesChart, Table
from shapley_core.report.story.numbers import BLANK, NEGATIVE
from shapley_core.report.story.segments.phrases import (
    LOW,
    Phrases,
    arrow,
    short,
    some,
    trend_cell,
)
from shapley_core.report.story.shares import Shares
from shapley_core.report.story.wording import fitted

MAX_LINES = 4
MAX_ROWS, MAX_COLUMNS = 9, 7
"""Of a table that is to keep to one slide."""
TURNED = f"{NEGATIVE} Turned round, so that higher is better."


def score_units(result: Result) -> ScoreUnits:
    return ScoreUnits.of(result.roles.drivers, result.spec.performance)


class ScoreStory:
    def __init__(self, words: Phrases, key: str, *, by_theme: bool = False) -> None:
        self.words, self.key, self.by_theme = words, key, by_theme
        self.standings, self.result = words.standings, words.result
        self.noun = "theme" if by_theme else "driver"
        self.units = score_units(self.result)
        self.table_name = f"{self.noun.capitalize()} scores by {words.heading}"
        self.chart_name = f"{self.noun.capitalize()} scores over time"
        self.brief_name = f"Main {self.noun} scores by {words.heading}"

    @cached_property
    def overall(self) -> Shares:
        return (Shares.of_themes if self.by_theme else Shares.of)(self.result)

    @cached_property
    def figures(self) -> Figures:
        return self.standings.themes if self.by_theme else self.standings.scores

    @cached_property
    def _low(self) -> Flags:
        low = self.standings.low_base if self.by_theme else self.standings.low_bases
        return np.broadcast_to(low, self.figures.value.shape)

    @cached_property
    def _order(self) -> list[int]:
        """Those with a score, most important first."""
        return [q for q in self.overall.order if not np.isnan(self.figures.value[q]).all()]

    @cached_property
    def _differing(self) -> list[tuple[int, int]]:
        """(question, group) pairs on sound bases: the latest wave's first, then the largest
        difference on what matters most."""
        found, waves = self.figures, self.words.comparison.waves
        pairs = np.argwhere(found.significant & self.standings.sound(found, self._low)).tolist()
        size = np.abs(found.difference) * self.overall.exact[:, None]
        focus = self.words.comparison.focus
        # Beside a focus, a rival that is ahead of it comes first.
        later = (found.difference > 0) ^ (focus is not None)
        return sorted(
            ((q, g) for q, g in pairs),
            key=lambda at: (
                -at[1] * waves,
                focus is not None and later[at],
                -round(float(size[at]), 9),
                later[at],
            ),
        )

    @cached_property
    def _drifting(self) -> list[int]:
        size = np.abs(self.figures.slope) * self.overall.exact
        drifts = np.flatnonzero(self.words.drifts(self.figures, self._low)).tolist()
        return sorted(drifts, key=lambda q: -size[q])

    @property
    def found(self) -> bool:
        return bool(self._differing or self._drifting)

    def _texts(self, question: int) -> list[str]:
        return [BLANK if np.isnan(v) else self.units.text(v) for v in self.figures.value[question]]

    @cached_property
    def _lead(self) -> tuple[int, int | None] | None:
        """The finding to headline: a question, and its group unless the finding is a drift."""
        latest = int(np.append(0, np.flatnonzero(~self.standings.low_base))[-1])
        if self._drifting and not any(g == latest for _, g in self._differing):
            return self._drifting[0], None
        return self._differing[0] if self._differing else None

    @cached_property
    def headline(self) -> str:
        words, found = self.words, self.figures
        if self._lead is None:
            return self._nothing()
        q, g = self._lead
        label, texts = short(self.overall.labels[q]), self._texts(q)
        if g is None:
            step = self.units.change(float(found.slope[q]))
            drift = words.drift(found, q, texts, ~self._low[q], step)
            return fitted(
                f"{label}{words.whose} has drifted {drift}", f"{label} has drifted {drift}"
            )
        up = found.difference[q, g] > 0
        other = self.units.text(found.value[q, g] - found.difference[q, g])
        if words.comparison.waves:
            moved = f"{'rose' if up else 'fell'} from {other} to {texts[g]} in {words.names[g]}"
            undone = [
                w for d, w in self._differing if d == q and (found.difference[q, w] > 0) != up
            ]
            after = [
                f", after a {'fall' if up else 'rise'} in {words.names[w]}" for w in undone[:1]
            ]
            whole = (f"{label}{words.whose} {moved}{end}" for end in (*after, ""))
            return fitted(*whole, f"{label} {moved}")
        than = words.other(found.against[q, g], g)
        return fitted(
            f"{words.names[g]} scores {'better' if up else 'worse'} than {than} on {label}"
            f"{words.whose}: {texts[g]} against {other}"
        )

    def _nothing(self) -> str:
        words, found = self.words, self.figures
        if not self.standings.sound(found, self._low).any():
            return f"The bases are too low to compare the scores {words.by_words}"
        shown = " shown" * bool(np.isnan(found.value[self._order]).any())
        how = "has changed" if words.comparison.waves else f"differs {words.by_words}"
        aside = ", low bases aside" * bool(found.significant.any())
        return f"No score{shown}{words.whose} {how} by more than chance{aside}"

    def _overview(self) -> str:
        """For a table that stands beside the chart."""
        moved = {*self._drifting, *(q for q, _ in self._differing)}
        if len(moved) < 2:
            return self.headline
        labels = [self.overall.labels[q] for q in self._order if q in moved]
        return f"Scores{self.words.whose} have moved on {some(labels, len(self._order), self.noun)}"

    def _label(self, question: int) -> str:
        turned = not self.by_theme and self.result.directions.better[question] < 0
        return self.overall.labels[question] + f" {NEGATIVE}" * bool(turned)

    def _marked(self, question: int, *, starred: Flags) -> list[str]:
        found = self.figures
        return [
            text + LOW * bool(starred[g] and text != BLANK)
            + arrow(found.significant[question, g], found.difference[question, g])
            for g, text in enumerate(self._texts(question))
        ]  # fmt: skip

    def _footnote(self, questions: list[int], groups: list[int], *notes: str) -> str:
        words, grouping, found = self.words, self.standings.grouping, self.figures
        turned = any(self._label(q).endswith(NEGATIVE) for q in questions)
        shown = np.ix_(questions, groups)
        blank = np.isnan(found.value[shown])
        why = "Too few answers to show, or withheld so that they cannot be worked out"
        return words.footnote(
            *notes,
            words.marks(found) * bool(found.significant[shown].any()),
            TURNED * turned,
            words.low_bases((self._low[shown] & ~blank).any()),
            f"{BLANK} {why if grouping.withheld.any() else 'Not asked'}." * bool(blank.any()),
        )

    @property
    def is_large(self) -> bool:
        """Whether the whole table would take more than a slide."""
        count = len(self.result.roles.groups if self.by_theme else self.result.roles.drivers)
        return count > MAX_ROWS or len(self.words.names) > MAX_COLUMNS

    def brief(self) -> Table:
        """One slide of the table: what differs, then what matters most in the largest groups."""
        found, sizes = self.figures, [level.n for level in self.standings.levels]
        first = [at for q, g in self._differing[:1] for at in (g, found.against[q, g]) if at >= 0]
        first += [g for _, g in self._differing]
        by_size = sorted(range(len(sizes)), key=lambda g: -sizes[g])
        groups = sorted(list(dict.fromkeys([*first, *by_size]))[:MAX_COLUMNS])
        differing = list(dict.fromkeys(q for q, _ in self._differing))[: MAX_ROWS // 2]
        shown = list(dict.fromkeys([*differing, *self._order]))[:MAX_ROWS]
        part = self.words.part((shown, self._order, self.noun), (groups, sizes, "group"))
        table = self._table(sorted(shown, key=self._order.index), groups, part)
        return replace(table, key=f"{self.key}_scores_brief", name=self.brief_name)

    def table(self) -> Table:
        return self._table(self._order, list(range(len(self.words.names))))

    def _table(self, questions: list[int], groups: list[int], *notes: str) -> Table:
        words, found, units = self.words, self.figures, self.units
        waves, everyone = words.comparison.waves, self.standings.everyone(by_theme=self.by_theme)
        low, high = np.fmin.reduce(found.value, None), np.fmax.reduce(found.value, None)

        def score(value: float, text: str, low_base: bool, *, shaded: bool = True) -> Cell:
            if np.isnan(value):
                return Cell(BLANK)
            heat = float((value - low) / (high - low or 1)) if shaded and not low_base else None
            return Cell(text, float(units.value(value)), heat, text.endswith(("▲", "▼")), low_base)

        def row(q: int) -> tuple[Cell, ...]:
            texts = self._marked(q, starred=self._low[q] & ~self.standings.low_base)
            cells = list(map(score, found.value[q], texts, self._low[q].tolist()))
            cells = [cells[g] for g in groups]
            if not waves:
                cells.insert(0, score(everyone[q], units.text(everyone[q]), False, shaded=False))
            if words.has_trend:
                step = units.value(found.slope[q]) - units.low
                cells.append(trend_cell(step, units.decimals or 1, bool(found.drifts[q])))
            return Cell(self._label(q)), *cells

        table = Table(
            key=f"{self.key}_scores",
            name=self.table_name,
            headline=self._overview() if waves else self.headline,
            footnote=self._footnote(questions, groups, f"{units.name}.", *notes),
            how_to_read="Each group’s own scores, most important first, among everyone who "
            "answered. Only a marked figure differs by more than chance would explain.",
            columns=(self.noun.capitalize(), *["All"] * (not waves)),
            rows=(),
        )
        bases = [*[words.people] * (not waves), *(self.standings.levels[g].n for g in groups)]
        return words.filled(table, map(row, questions), bases, groups)

    def chart(self) -> SeriesChart:
        """Over time. Those that moved come first, and then the most important."""
        found, units = self.figures, self.units
        moved = [*(self._lead or ())[:1], *self._drifting, *(q for q, _ in self._differing)]
        room = min(max(len(set(moved)), 3), MAX_LINES)
        shown = sorted(list(dict.fromkeys([*moved, *self._order]))[:room], key=self._order.index)
        part, waves = self.words.part((shown, self._order, self.noun)), range(len(self.words.names))
        return SeriesChart(
            key=f"{self.key}_scores_chart",
            name=self.chart_name,
            subject=self.noun.capitalize(),
            headline=self.headline,
            footnote=self._footnote(shown, list(waves), part),
            how_to_read="The scores that moved most, and then the most important. A marked point "
            "moved by more than chance. A drift is tested across all the points.",
            form="lines",
            measure=units.name,
            categories=tuple(self.words.names),
            series=tuple(
                Series(
                    self._label(q),
                    tuple(None if np.isnan(v) else units.value(v) for v in found.value[q].tolist()),
                    tuple(self._marked(q, starred=self._low[q])),
                    marked=tuple(found.significant[q].tolist()),
                )
                for q in shown
            ),
            bounds=(units.low, units.high),
        )
