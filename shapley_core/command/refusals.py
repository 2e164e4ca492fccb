"""A refusal as the command tells it: with the flags that would settle it."""

from collections.abc import Iterator, Mapping
from subprocess import list2cmdline
from typing import Any

from shapley_core.common.questions import OpenQuestion
from shapley_core.errors import ShapleyError, UnmatchedColumns


def refusal(error: ShapleyError) -> str:
    if isinstance(error, UnmatchedColumns):
        return f"{error} Use --match OLD=NEW, or --match OLD= to leave one out."
    if not isinstance(error, OpenQuestion):
        return str(error)
    flags = list2cmdline(_flags(error.questions[0].proposal.changes))
    own = f", or settle it yourself, as with {flags}" * bool(flags)
    return f"{error.told()} To agree, add --accept-proposals{own}."


def _flags(changes: Mapping[str, Any]) -> Iterator[str]:
    """For the first column that an answer changes, as an example."""
    for column, recode in list(changes.get("recodes", {}).items())[:1]:
        for field, flag in (("also_missing", "--missing-codes"), ("order", "--order")):
            if answers := dict(recode).get(field):
                yield from (
                    flag,
                    column,
                    *(f"{a:g}" if isinstance(a, float) else str(a) for a in answers),
                )
        for field, flag in (("reverse", "--reverse"), ("confirmed", "--as-it-is")):
            yield from (flag, column) if dict(recode).get(field) else ()
    for other, brand in changes.get("same_brands", {}).items():
        yield from ("--same-brand", other, brand)
    if brands := changes.get("brands_with_gaps"):
        yield from ("--keep-brand", *brands)
    for use in changes.get("weight_use", {}).values():
        yield from ("--weight-use", use)
    for column, is_routed in list(changes.get("routed", {}).items())[:1]:
        yield from ("--routed" if is_routed else "--not-routed", column)
