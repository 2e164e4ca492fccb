"""A grid as it is put together: each question's source for each brand."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from shapley_core.survey.prepare.preparation import Guess, Stack


@dataclass(frozen=True)
class BrandColumn:
    """Where one question's answers about one brand are."""

    column: str
    answer: str | None = None
    """In a single-choice question, the answer that stands for the brand."""
    guess: Guess | None = None


Row = dict[str, BrandColumn]
"""One question's cells, by brand."""


@dataclass
class Grid:
    brands: list[str]
    questions: dict[str, Row] = field(default_factory=dict)
    shown_by: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    @classmethod
    def of(cls, stack: Stack) -> "Grid":
        def row(question: str) -> Row:
            answers, guesses = stack.choices.get(question, {}), stack.guesses.get(question, {})
            sources = zip(stack.brands, stack.questions[question], strict=False)
            return {
                b: BrandColumn(name, answers.get(b), guesses.get(b)) for b, name in sources if name
            }

        questions = {question: row(question) for question in stack.questions}
        return cls(list(stack.brands), questions, stack.shown_by, stack.left_out)

    def columns(self) -> Iterator[str]:
        for row in self.questions.values():
            yield from (cell.column for cell in row.values())

    def stack(self) -> Stack:
        """Without the questions that have no column left."""
        rows = {
            question: kept
            for question, row in self.questions.items()
            if (kept := {brand: row[brand] for brand in self.brands if brand in row})
        }
        choices = {q: {b: c.answer for b, c in row.items() if c.answer} for q, row in rows.items()}
        guesses = {q: {b: c.guess for b, c in row.items() if c.guess} for q, row in rows.items()}
        return Stack.build(
            brands=self.brands,
            questions={
                question: [row[brand].column if brand in row else None for brand in self.brands]
                for question, row in rows.items()
            },
            choices={question: own for question, own in choices.items() if own},
            guesses={question: own for question, own in guesses.items() if own},
            shown_by=[question for question in self.shown_by if question in rows],
            left_out=[name for name in self.left_out if name not in self.brands],
        )
