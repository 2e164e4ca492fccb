"""The questions that remain once the data has had its say, one for all the items that share it."""

from collections.abc import Iterator

from shapley_core.common.questions import Question
from shapley_core.survey.scoring.asking.hearing import Hearing
from shapley_core.survey.scoring.asking.missing import missing_questions
from shapley_core.survey.scoring.asking.order import order_questions


def questions(hearing: Hearing) -> Iterator[Question]:
    """At most one for each column. Its order comes before its missing answers."""
    asked: set[str] = set()
    for question in (*order_questions(hearing), *missing_questions(hearing)):
        if asked.isdisjoint(question.columns):
            asked.update(question.columns)
            yield question
