"""Who a filter keeps, and the filter in words."""

import re
from dataclasses import dataclass

import numpy as np

from shapley_core.survey.cells import Mask
from shapley_core.survey.column import Column
from shapley_core.survey.language.lexicon import means_missing, means_none
from shapley_core.survey.prepare.groups import grouping_of, groups_of, rows_in_groups, unhidden
from shapley_core.survey.prepare.names import wording_of
from shapley_core.survey.prepare.preparation import Answers, Range
from shapley_core.survey.prepare.ranges import in_words, inside

_MOST_NAMED = 4
_PLAIN_NAME = re.compile(r"[^\W\d]{3}\D*")
"""An answer such as "Female" or "North East", as opposed to "B", "25 to 29" or "Under 30"."""


@dataclass(frozen=True)
class Kept:
    """What one column's filter keeps."""

    column: str
    subject: str
    answers: str
    clear: bool = False
    """Whether the answers need no question: "Female" does not, "Yes" does."""
    is_range: bool = False

    def words(self, label: str | None = None) -> str:
        subject = label or self.subject
        if self.is_range:
            return f"{subject} {self.answers}"
        joint = " " if subject.endswith(("?", ":")) else ": "
        return self.answers if self.clear else f"{subject}{joint}{self.answers}"


def kept_by(column: Column, wanted: Answers | Range) -> tuple[Mask, Kept]:
    """The rows that pass. An answer may also be the name of one of the column's groups."""
    subject = wording_of(column.heading, short=True)
    if isinstance(wanted, Range):
        return inside(column, wanted), Kept(column.name, subject, in_words(wanted), is_range=True)
    rows, named = rows_in_groups(column, wanted)
    rest = [answer for answer in wanted if answer not in named]
    if named:
        rest = [one for one, found in zip(rest, column.find(rest), strict=True) if found.any()]
    own = column.rows_with(rest)
    rows = rows | own
    said = _whole_groups(column, rows) or [*named, *_given(column, own)]
    others = _given(column, ~rows) if len(said) > _MOST_NAMED else said
    if 0 < len(others) < min(len(said), _MOST_NAMED):
        return rows, Kept(column.name, subject, f"all but {_either(others, 'and')}")
    clear = (
        column.kind == "category"
        and column.battery is None
        and 0 < len(said) <= _MOST_NAMED
        and all(_PLAIN_NAME.fullmatch(a) and not (means_none(a) or means_missing(a)) for a in said)
    )
    return rows, Kept(column.name, subject, _either(said) or "an answer that nobody gave", clear)


def _whole_groups(column: Column, rows: Mask) -> list[str]:
    """The user's own groups that these rows make up, if they do."""
    if not grouping_of(column).merge:
        return []
    found = groups_of(unhidden(column))
    places = np.unique(found.codes[rows]).tolist()
    whole = -1 not in places and np.array_equal(np.isin(found.codes, places), rows)
    return [found.names[place] for place in places] if whole else []


def _given(column: Column, rows: Mask) -> list[str]:
    return [answer.label for answer in column.take(np.flatnonzero(rows)).answers() if answer.count]


def _either(answers: list[str], word: str = "or") -> str:
    """As in "North, East or West"."""
    if len(answers) > _MOST_NAMED:
        answers = [*answers[: _MOST_NAMED - 1], f"{len(answers) - _MOST_NAMED + 1:,} more"]
    return f" {word} ".join(filter(None, (", ".join(answers[:-1]), *answers[-1:])))
