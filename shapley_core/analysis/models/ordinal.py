"""The proportional-odds model, for an outcome with a few ordered values."""

from shapley_core.analysis.models.logit import CumulativeLogit
from shapley_core.analysis.models.protocol import ModelKind
from shapley_core.errors import LimitError

MAX_LEVELS = 25


class Ordinal(CumulativeLogit):
    title, phrase = "Ordinal", "ordinal logit"
    rarer_per_column = 0

    def is_made_for(self, levels: int) -> bool:
        return False

    def check(self, levels: int, outcome: str) -> None:
        if levels > MAX_LEVELS:
            raise LimitError(
                f"An ordinal model takes up to {MAX_LEVELS} outcome values, and {outcome} has "
                f"{levels:,}. Choose the linear model."
            )


MODEL: ModelKind = Ordinal()
