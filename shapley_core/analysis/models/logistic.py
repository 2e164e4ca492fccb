"""Logistic regression, for an outcome with two values."""

from shapley_core.analysis.models.logit import CumulativeLogit
from shapley_core.analysis.models.protocol import ModelKind
from shapley_core.errors import ChoiceError


class Logistic(CumulativeLogit):
    title, phrase = "Logistic", "logistic"
    rarer_per_column = 3

    def is_made_for(self, levels: int) -> bool:
        return levels == 2

    def check(self, levels: int, outcome: str) -> None:
        if levels > 2:
            raise ChoiceError(
                f"A logistic model needs an outcome with two values, and {outcome} has "
                f"{levels:,}. Turn it into a top box, or choose the linear or ordinal model."
            )


MODEL: ModelKind = Logistic()
