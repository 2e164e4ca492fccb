"""The columns that a researcher is likely to compare by."""

import pandas as pd

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.base import Base
from shapley_core.analysis.segments.brand_mix import brand_column
from shapley_core.survey import groups_of, language

_MOST, _MOST_GROUPS = 4, 25


def likely_columns(base: Base) -> list[str]:
    """The brand, one column of time, and then categories with two sound groups or more, those
    that describe people first. Nothing made from the outcome, such as "Q1_NPS_GROUP"."""
    roles, brand = base.roles, brand_column(base)
    used = {term.column.name for term in (roles.outcome, *roles.drivers)}
    outcome, times, others = roles.outcome.column.scores()[base.rows], [], []
    for name in base.survey.names:
        column = base.survey[name]
        if name in used or column.kind not in ("category", "date"):
            continue
        groups = groups_of(column)
        if len(groups.names) > _MOST_GROUPS or (groups.counts >= LOW_BASE).sum() < 2:
            continue
        if groups.in_time:
            times.append(name)
        elif pd.Series(groups.codes[base.rows]).groupby(outcome).nunique().max() > 1:
            others.append(name)
    others.sort(key=lambda name: not language.says("demographic", base.survey.label(name)))
    waves = [name for name in times if name == base.source.wave_column] or times
    return list(dict.fromkeys([*([brand.name] if brand else []), *waves[:1], *others]))[:_MOST]
