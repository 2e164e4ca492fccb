"""Which way is better: for the outcome, and for each driver's score."""

import re

import numpy as np

from shapley_core.analysis.base import Base
from shapley_core.analysis.roles import Term
from shapley_core.engine.kernels import Floats, Ints

_NEGATIVE = re.compile(
    r"n['’]t\b|\b(not?|never|too|hard|bad|poor|late|long|slow|nicht|kein\w*|zu|pas|trop|não|non|"
    r"niet|te)\b|wait|delay|queue|problem|difficult|expensive|overpriced|stress|complain|confus|"
    r"frustrat|effort|crowd|nois|dirt|rude|leav|churn|cancel|worr|exhaust|burn|overwhelm|pressur|"
    r"lack|rarely|struggl|unfair|unclear|boring|wart|attente|espera|attes|wacht|demasiado|troppo",
    re.I,
)
_BAD_OUTCOME = re.compile(r"churn|detract|attrition|cancel|\bquit|\bleav|\bleft\b|switch", re.I)


def worded_negatively(term: Term) -> bool:
    return bool(_NEGATIVE.search(f"{term.name} {term.label}"))


def clear_signs(base: Base, matrix: Floats) -> Ints:
    """The sign of each driver's link with the outcome, or 0 where chance could explain it."""
    first = base.game.starts[:-1]
    link, spread = matrix[first, -1], np.sqrt(np.abs(np.diag(matrix)[first] * matrix[-1, -1]))
    clear = np.abs(link) * np.sqrt(base.effective_people) > 2.5 * spread
    return np.where(
        clear & [not term.categorical for term in base.roles.drivers], np.sign(link), 0
    ).astype(np.int64)


def lower_is_better(base: Base, signs: Ints) -> bool:
    """As the user says. Otherwise, yes for a bottom box such as detractors; and for any other
    outcome, what the plainly worded ratings say, or without those, its own wording."""
    if base.spec.lower_is_better is not None:
        return base.spec.lower_is_better
    outcome = base.roles.outcome
    recode = base.spec.recode(outcome.column.name)
    if recode.at_most is not None and recode.at_least is None:
        return True
    plain = [t.column.kind == "scale" and not worded_negatively(t) for t in base.roles.drivers]
    votes = signs[np.array(plain) & (signs != 0)]
    if len(votes) >= 2:
        return bool((votes < 0).mean() > 0.7)
    return bool(_BAD_OUTCOME.search(f"{outcome.name} {outcome.label}") and (votes < 0).all())


def better_ends(base: Base, signs: Ints, lower: bool) -> Ints:
    """+1 where a driver's higher scores go with a better outcome, and −1 where its lower ones do.

    Without a clear link, its wording decides, so that noise never turns a score round.
    """
    worded = np.array([-1 if worded_negatively(term) else 1 for term in base.roles.drivers])
    return np.where(signs == 0, worded, -signs if lower else signs)
