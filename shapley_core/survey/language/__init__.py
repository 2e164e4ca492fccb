"""What wordings mean. Every word that the product knows is in wordings/, one file per language."""

from shapley_core.survey.language.topics import (
    is_only,
    number,
    numbered_patterns,
    pattern,
    says,
    words,
)

__all__ = ["is_only", "number", "numbered_patterns", "pattern", "says", "words"]
