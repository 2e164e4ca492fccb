"""The error that stops the server when a library has changed under it."""

from collections.abc import Sequence
from importlib.metadata import version


class MissingPart(RuntimeError):
    def __init__(self, library: str, parts: Sequence[str]) -> None:
        super().__init__(
            f"Shapley Drivers cannot keep surveys private with {library} {version(library)}, which "
            f"has no {', '.join(parts)}. Install Shapley Drivers again to get a version that fits."
        )
