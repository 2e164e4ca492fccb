"""What lies between two steps, in words, since an undo may change another screen than this."""

from shapley_core.common.words import listed
from shapley_core.ui.session.work import Step

_FIELDS = {
    "outcome": "outcome",
    "cut": "outcome",
    "drivers": "drivers",
    "themes": "themes",
    "weight": "weight",
    "controls": "columns held constant",
    "recodes": "scoring",
    "averages": "averages",
    "stack": "brand grid",
    "filters": "filter",
    "groups": "groups",
    "segments": "comparison",
    "focus": "focus",
    "what_if": "what-if",
    "scenarios": "scenarios",
    "labels": "labels",
    "deck": "deck",
}
_MOST = 3


def difference(one: Step, other: Step) -> str:
    """Such as "the drivers and themes", or "the file"."""
    if one.source is not other.source:
        return "the file"
    if one.template != other.template:
        return "the template"
    if len(one.study.analyses) != len(other.study.analyses):
        return "the list of analyses"
    pairs = list(zip(one.study.analyses, other.study.analyses, strict=True))
    changed = dict.fromkeys(
        words
        for name, words in _FIELDS.items()
        if any(getattr(a, name) != getattr(b, name) for a, b in pairs)
    )
    return f"the {listed(list(changed)[:_MOST])}" if changed else "a setting"
