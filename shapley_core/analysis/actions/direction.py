"""Which way is better: for the outcome, and for each driver. Every screen and slide uses this."""

from dataclasses import dataclass

import numpy as np

from shapley_core.analysis.diagnostics.links import CLEAR, Links
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.roles import Term
from shapley_core.analysis.spec import Spec
from shapley_core.engine.kernels import Flags, Ints
from shapley_core.survey import language

_TURNED = 2.24
"""The standard errors by which a link must run against the scale for its score to be turned round.
It is where the test for noise draws its line."""


@dataclass(frozen=True, eq=False)
class Directions:
    lower_is_better: bool
    """Of the outcome, as for churn."""
    sign: Ints
    """+1 where higher scores go with a higher outcome, −1 where with a lower; 0 for a categorical
    or constant driver."""
    better: Ints
    """The better end of each driver's scale: +1 for its top, −1 for its bottom, 0 for neither.
    It follows from `sign`, except that a link within chance never turns a score round."""

    @property
    def negative(self) -> Flags:
        """The drivers to mark as going with a lower outcome. Chance alone marks none."""
        aim = -1 if self.lower_is_better else 1
        return (self.sign < 0) & (self.better * aim < 0)

    @classmethod
    def of(cls, fit: Fit, spec: Spec, lower_is_better: bool | None = None) -> "Directions":
        """A segment's fit is given the whole base's `lower_is_better`."""
        links = Links.of(fit)
        lower = _lower_is_better(fit, spec, links) if lower_is_better is None else lower_is_better
        aim = -1 if lower else 1
        sign = np.where(links.alone < 0, -1, 1)
        better = np.where(aim * links.alone < -_TURNED, -1, 1)
        # A suppressor: its correlation is negative, but beside the others its effect is positive.
        helps = aim * links.beside > CLEAR
        sign, better = np.where(helps, aim, sign), np.where(helps, 1, better)
        base = fit.base
        asked = {base.survey.resolve(n): end for n, end in spec.better.items() if n in base.survey}
        for place, term in enumerate(base.roles.drivers):
            if end := asked.get(term.column.name):
                better[place] = 1 if end == "higher" else -1
                sign[place] = aim * better[place]
        return cls(lower, sign * links.scored, better * links.scored)


def _lower_is_better(fit: Fit, spec: Spec, links: Links) -> bool:
    """As the user says. Otherwise yes for a bottom box such as detractors, and for an outcome that
    nearly all the plainly worded ratings run against. With few of those, its wording decides."""
    if spec.lower_is_better is not None:
        return spec.lower_is_better
    roles = fit.base.roles
    if roles.cut and roles.cut.at_least is None:
        return True
    plain = [term.column.kind == "scale" and not _says("negative", term) for term in roles.drivers]
    against = links.alone[(np.abs(links.alone) > 2.5) & plain] < 0
    if len(against) >= 2:
        return bool(against.mean() > 0.7)
    return _says("bad_outcome", roles.outcome) and bool(against.all())


def _says(topic: str, term: Term) -> bool:
    return language.says(topic, f"{term.name} {term.label}")
