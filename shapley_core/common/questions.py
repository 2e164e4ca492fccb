"""What the product asks when the evidence is not clear and the answer would change a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shapley_core.errors import ShapleyError

_MOST_TOLD = 3


@dataclass(frozen=True)
class Option:
    """One way to settle a question."""

    label: str
    """For a button: "Treat 6 as missing"."""
    changes: Mapping[str, Any]
    """Plain values for `Spec.merged`, after which the question is no longer asked."""


@dataclass(frozen=True)
class Question:
    kind: str
    columns: tuple[str, ...]
    text: str
    """Such as "Is 6 an answer, or a code for don't know?" """
    options: tuple[Option, ...]
    """The first is the proposal."""
    reason: str = ""
    """The evidence for the proposal, in a sentence."""
    answers: tuple[tuple[str, int], ...] = ()
    """The answers concerned, with their counts."""

    @property
    def proposal(self) -> Option:
        return self.options[0]


class OpenQuestion(ShapleyError):
    """The survey can be read in more than one way, and the result depends on which.

    `questions` holds each one's `columns`, `text`, `reason`, `proposal` and other `options`. Pass
    an option's `changes` as keywords to settle it, or `accept_proposals=True` to take them all.
    """

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = tuple(questions)
        super().__init__(self.questions)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for one in self.questions for name in one.columns))

    def told(self) -> str:
        """The first few questions with their proposals, without the way to answer."""
        parts = [
            f"{', '.join(one.columns)}: {one.text} {one.reason} Proposal: {one.proposal.label}."
            for one in self.questions[:_MOST_TOLD]
        ]
        if (more := len(self.questions) - _MOST_TOLD) > 0:
            parts.append(f"There are {more} more.")
        return " ".join(" ".join(parts).split())

    def __str__(self) -> str:
        changes = self.questions[0].proposal.changes
        keywords = ", ".join(f"{name}={value!r}" for name, value in changes.items())
        return f"{self.told()} To agree, pass accept_proposals=True, or {keywords}."
