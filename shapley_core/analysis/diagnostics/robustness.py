"""Does the ranking hold? The same analysis under the other reasonable choices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapley_core.analysis.base import Base, same_answers
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models import MODELS
from shapley_core.analysis.roles import Roles
from shapley_core.analysis.spec import FitSpec
from shapley_core.common import progress
from shapley_core.common.words import listed
from shapley_core.errors import ShapleyError

TOP = 3
_METHODS = {
    "listwise": "Complete rows only",
    "em": "Every answer, by EM",
    "pairwise": "Every answer, pairwise",
}


@dataclass(frozen=True)
class Robustness:
    sentence: str
    table: pd.DataFrame
    """Per choice: `n`, the `top` drivers' labels in order, and the `largest_change` in a share."""
    holds: bool
    """Whether the top drivers are the same under every choice."""


def _alternatives(base: Base) -> dict[str, FitSpec]:
    spec = base.spec.with_(missing=base.missing, model=base.model)
    found: dict[str, FitSpec] = {}
    if base.complete < base.eligible:
        found |= {
            name: spec.with_(missing=key) for key, name in _METHODS.items() if key != base.missing
        }
    if spec.weight:
        found["Unweighted"] = spec.with_(weight=None)
    model = MODELS[base.model].alternative(base.roles.outcome.column.kind == "binary")
    missing = "em" if base.missing == "pairwise" else base.missing
    found[f"{MODELS[model].title} model"] = spec.with_(model=model, missing=missing)
    if spec.drop_straightliners:
        found["With straight-liners"] = spec.with_(drop_straightliners=False)
    elif (same_answers(base.roles, base.rows) == 0).any():
        found["Without straight-liners"] = spec.with_(drop_straightliners=True)
    return found


def rerun(fit: Fit, roles: Roles) -> Robustness:
    """A choice that this survey cannot support, or that leaves too few people, is passed over."""
    fits = {"As analysed": fit}
    for name, spec in progress.stages(list(_alternatives(fit.base).items())):
        try:
            base = Base.of(fit.base.source, spec)
            if base.n >= min(5 * base.game.size, fit.base.n / 2):
                fits[name] = Fit(base)
        except ShapleyError:
            continue
    count = max(min(TOP, len(fit.shares) - 1), 1)
    tops = {
        name: np.argsort(-one.shares.round(9), kind="stable")[:count].tolist()
        for name, one in fits.items()
    }
    own, drivers = tops["As analysed"], roles.drivers
    table = pd.DataFrame(
        {
            "n": [one.base.n for one in fits.values()],
            "top": [tuple(drivers[i].label for i in top) for top in tops.values()],
            "largest_change": [np.abs(one.shares - fit.shares).max() for one in fits.values()],
        },
        pd.Index(fits, name="choice"),
    )
    new_leader = [f"“{name}”" for name, top in tops.items() if top[0] != own[0]]
    new_members = [f"“{name}”" for name, top in tops.items() if set(top) != set(own)]
    leaders = (
        "top driver stays" if count == 1 else f"top {('two', 'three')[count - 2]} drivers stay"
    )
    if len(fits) == 1:
        sentence = "No other reasonable choice applies to this analysis."
    elif new_leader:
        sentence = f"The top driver changes under {listed(new_leader)}."
    elif new_members:
        sentence = f"The top driver holds, but the next ones change under {listed(new_members)}."
    else:
        sentence = (
            f"The ranking holds: the {leaders} the same under every other choice, and no share "
            f"moves by more than {table['largest_change'].max():.1f} points."
        )
    return Robustness(sentence, table, not new_leader and not new_members)
