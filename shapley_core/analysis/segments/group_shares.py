"""The same analysis in each segment or wave, and tests of which shares really differ."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import mentions
from shapley_core.analysis.segments.grouping import Grouping
from shapley_core.analysis.segments.means import Difference, drift_weights
from shapley_core.analysis.segments.standings import THE_REST, Figures, references
from shapley_core.analysis.uncertainty import false_discovery
from shapley_core.common import progress
from shapley_core.common.notes import Note, NoteKind
from shapley_core.engine.kernels import Flags, Floats
from shapley_core.errors import DataError
from shapley_core.survey.prepare.preparation import MAX_GROUPS

RESAMPLES = 200
"""The tests need only a mean and a variance, which settle sooner than an interval's ends."""

NOT_ASKED = NoteKind(
    "not asked",
    "Nobody in {group} answered {questions}. Its shares are among the other drivers, and are "
    "tested only against groups with the same ones.",
)
NO_SHARES = NoteKind("no shares", "{group} has no shares of its own. {why}.")


def angle(shares: Floats) -> Floats:
    """The arcsine root of a share, whose variance depends little on its size."""
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares / 100, 0, 1))))


@dataclass(frozen=True)
class _Estimate:
    """The drivers' shares and then the themes'. Their bias and variance are those of `angle`."""

    shares: Floats
    bias: Floats
    variance: Floats
    people: float


class GroupShares:
    """It depends on the fit and the groups alone, and serves any presentation. Each group is
    fitted when it is first asked for."""

    def __init__(self, whole: Fit, grouping: Grouping, min_to_model: int) -> None:
        self.whole, self.grouping, self.min_to_model = whole, grouping, min_to_model
        self.asked: Flags = (grouping.people[:-1] > 0).T
        """[group, driver]"""
        self._resamples = min(whole.base.spec.resamples, RESAMPLES)
        self._fits: dict[int, Fit | None] = {}
        self._refusals: dict[int, str] = {}
        self._wholes = {np.ones(whole.base.game.size, dtype=bool).tobytes(): whole}
        self._estimates: dict[tuple[Fit, int], _Estimate] = {}
        self._tests: dict[int | None, tuple[Figures, Figures]] = {}

    def fit(self, group: int) -> Fit | None:
        """None where its rows cannot support the model. It has only the drivers that it asked."""
        if group not in self._fits:
            found = None
            if self.grouping.people[-1, group] >= self.min_to_model:
                try:
                    found = self._fitted(group)
                except DataError as error:
                    self._refusals[group] = str(error).split(". ")[0]
            self._fits[group] = found
        return self._fits[group]

    def people(self, group: int) -> int:
        if fit := self.fit(group):
            return fit.base.people
        base = self.whole.base
        return len(np.unique(base.person[self.grouping.codes[base.rows] == group]))

    def _fitted(self, group: int) -> Fit | None:
        whole = self._whole_for(group)
        rows = self.grouping.codes[whole.base.rows] == group
        base = whole.base.where(rows, self.grouping.labels[group]) if rows.any() else None
        if base is None or base.people < self.min_to_model:
            if base and 2 * base.people > self.grouping.people[-1, group]:
                return None
            raise DataError("Too few there answered every question")
        base.check()
        return whole.group(base)

    def _whole_for(self, group: int) -> Fit:
        """Everyone's fit, on the drivers that this group was asked."""
        key, base = self.asked[group].tobytes(), self.whole.base
        if key not in self._wholes:
            kept = [
                t.name for t, on in zip(base.roles.drivers, self.asked[group], strict=True) if on
            ]
            if not kept:
                raise DataError("Nobody there answered any driver")
            themes = {
                theme: names
                for theme, own in base.roles.themes.items()
                if (names := [base.roles.drivers[d].name for d in own if self.asked[group, d]])
            }
            spec = base.spec.with_(drivers=kept, themes=themes, model=base.model)
            self._wholes[key] = Fit(Base.of(base.source, spec))
        return self._wholes[key]

    @cached_property
    def fits(self) -> list[Fit | None]:
        return [self.fit(group) for group in progress.stages(range(len(self.grouping.names)))]

    @property
    def log(self) -> list[Note]:
        """Why a group that is not small has no shares, or fewer."""
        notes, drivers = [], self.whole.base.roles.drivers
        for group, (name, fit) in enumerate(zip(self.grouping.names, self.fits, strict=True)):
            if group in self._refusals:
                notes.append(NO_SHARES(group=name, why=self._refusals[group]))
            elif fit and (lacking := [drivers[d] for d in np.flatnonzero(~self.asked[group])]):
                names = (term.name for term in lacking)
                notes.append(NOT_ASKED(*names, group=name, questions=mentions(lacking)))
        return notes

    def _spread(self, shares: Floats, group: int) -> Floats:
        """Over all the drivers and then the themes, with NaN for those that were not asked."""
        asked, by_theme = self.asked[group], self.whole.base.roles.by_theme
        full = np.zeros((*shares.shape[:-1], len(asked)))
        full[..., asked] = shares
        known = np.append(asked, by_theme(asked.astype(float)) > 0)
        return np.where(known, np.concatenate([full, by_theme(full)], axis=-1), np.nan)

    def _resampled(self, fit: Fit, group: int, stream: int) -> _Estimate:
        if (fit, stream) not in self._estimates:
            shares = self._spread(fit.shares, group)
            bias = variance = shares * np.nan
            if self._resamples > 1:
                resamples = fit.resample(self._resamples, fit.base.spec.seed + stream)
                angles = angle(self._spread(resamples.shares, group))
                bias, variance = angles.mean(axis=0) - angle(shares), angles.var(axis=0, ddof=1)
            people = fit.base.effective_people
            self._estimates[fit, stream] = _Estimate(shares, bias, variance, people)
        return self._estimates[fit, stream]

    def _estimate(self, fit: Fit, group: int, stream: int) -> _Estimate:
        """From a group's own resamples. Their variance tends to be low just when a share is off by
        chance, so it is never taken to be under that of a random group of the same size. It is
        also raised for the degrees of freedom that the fit uses up."""
        own = self._resampled(fit, group, stream)
        pooled = self._resampled(self._whole_for(group), group, 0)
        floor = pooled.variance * pooled.people / own.people
        rows = fit.base.effective_n
        inflation = rows / max(rows - 2 * len(fit.base.columns), rows / 4)
        return replace(own, variance=np.maximum(own.variance, floor) * inflation)

    def _alike(self, group: int) -> Flags:
        """The groups that were asked the same drivers."""
        return np.asarray((self.asked == self.asked[group]).all(axis=1))

    def _rest(self, group: int) -> _Estimate | None:
        """Most of the base has the whole's bias and variance, scaled to its size."""
        whole, others = self._whole_for(group), np.append(self._alike(group), False)
        others[group] = False
        rows = others[self.grouping.codes[whole.base.rows]]
        if not rows.any() or (base := whole.base.where(rows, None)).people < self.min_to_model:
            return None
        try:
            base.check()
            fit = whole.rest(base)
        except DataError:
            return None
        scale = whole.base.effective_n / base.effective_n
        if scale > 1.5:
            return self._estimate(fit, group, MAX_GROUPS + 1)
        pooled, shares = self._resampled(whole, group, 0), self._spread(fit.shares, group)
        return _Estimate(
            shares, pooled.bias * scale, pooled.variance * scale, base.effective_people
        )

    @cached_property
    def _own(self) -> list[_Estimate | None]:
        found = []
        for group in progress.stages(range(len(self.grouping.names))):
            fit = self.fit(group)
            found.append(self._estimate(fit, group, group + 1) if fit else None)
        return found

    def _p_value(self, parts: list[_Estimate], multipliers: Floats) -> Floats:
        """That a sum of the shares' angles, each times its multiplier, is truly zero."""
        value = multipliers @ np.array([angle(part.shares) - part.bias for part in parts])
        variance = multipliers**2 @ np.array([part.variance for part in parts])
        freedom = 1 / (1 / max(self._resamples, 1) + 1 / min(part.people for part in parts))
        return Difference(value, np.sqrt(variance + 1e-12), np.array(freedom)).p_value

    def tested(self, focus: int | None) -> tuple[Figures, Figures]:
        """The drivers' shares and the themes', which are two families."""
        if focus is not None and (self.grouping.waves or not self.fit(focus)):
            focus = None
        if focus not in self._tests:
            self._tests[focus] = self._families(focus)
        return self._tests[focus]

    def _families(self, focus: int | None) -> tuple[Figures, Figures]:
        own, size = self._own, self.whole.base.game.size
        total = size + len(self.whole.base.roles.groups)
        value, difference, p_value = np.full((3, total, len(own)), np.nan)
        modelled = np.array([one is not None for one in own])
        against = references(modelled[None], self.grouping.waves, focus)[0]
        for group in progress.stages(np.flatnonzero(modelled).tolist()):
            one, at = own[group], against[group]
            assert one is not None
            value[:, group] = one.shares
            if at == THE_REST:
                other = self._rest(group)
            else:
                other = own[at] if at != group and self._alike(group)[at] else None
            if other:
                difference[:, group] = one.shares - other.shares
                p_value[:, group] = self._p_value([one, other], np.array([1.0, -1.0]))
        slope, slope_p_value = self._drift(total)

        def family(part: slice) -> Figures:
            return Figures(
                value[part],
                np.broadcast_to(against, value[part].shape),
                difference[part],
                false_discovery(p_value[part]),
                slope[part],
                false_discovery(slope_p_value[part]),
            )

        return family(slice(size)), family(slice(size, None))

    def _drift(self, size: int) -> tuple[Floats, Floats]:
        """Across the waves that asked what the latest did, each weighted by its people."""
        found = {wave: one for wave, one in enumerate(self._own) if one}
        waves = [wave for wave in found if self._alike(max(found))[wave]]
        if self.grouping.times is None or len(waves) < 2:
            return np.full(size, np.nan), np.full(size, np.nan)
        parts = [found[wave] for wave in waves]
        people = np.array([part.people for part in parts])
        multipliers = drift_weights(people, self.grouping.times[waves])
        slope = multipliers @ np.array([part.shares for part in parts])
        return slope, self._p_value(parts, multipliers)
