"""A user's own headline or summary line, which stands for as long as its finding does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

from shapley_core.analysis.spec import Headline
from shapley_core.report.exhibit import Cover, Divider, Exhibit
from shapley_core.report.layout.tables import as_table

_NAME = re.compile("“[^”]*”")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Claim:
    """The automatic wording of a finding, with the figures behind it."""

    text: str
    figures: tuple[float, ...]
    shown: str = ""
    """The values as its slide writes them."""

    @classmethod
    def of(cls, exhibit: Exhibit) -> "Claim":
        if isinstance(exhibit, Cover | Divider):
            return cls(exhibit.headline, ())
        cells = [cell for row in as_table(exhibit).rows for cell in row]
        figures = tuple(cell.value for cell in cells if cell.value is not None)
        shown = " ".join(cell.text for cell in cells if cell.value is not None)
        return cls(exhibit.headline, figures, shown)

    @classmethod
    def of_line(cls, text: str, behind: Iterable[float]) -> "Claim":
        return cls(text, (*behind, *map(float, _figures(text))))

    @property
    def digest(self) -> str:
        """The same under any renaming or reordering."""
        figures = " ".join(f"{figure:.4g}" for figure in sorted(self.figures))
        return blake2b(figures.encode(), digest_size=8).hexdigest()

    def reworded(self, text: str) -> Headline | None:
        """None where `text` is blank or automatic."""
        text = text.strip()
        if text in ("", self.text):
            return None
        return Headline(text=text, rewords=self.text, figures=self.digest)

    def outdates(self, own: Headline | None) -> bool:
        if own is None or own.rewords in (None, self.text):
            return False
        if own.figures:
            return own.figures != self.digest
        return not self._bears_out(own.rewords or "")

    def _bears_out(self, earlier: str) -> bool:
        """Without a digest: whether the names and figures of the earlier wording are still here."""
        names, figures = _NAME.findall(earlier), _figures(earlier)
        present = set(_figures(f"{self.text} {self.shown}"))
        same_names = all(name[1:-1] in self.text for name in names[:1])
        return bool(names or figures) and same_names and present.issuperset(figures)

    def told(self, own: Headline | None) -> str:
        return self.text if own is None or self.outdates(own) else own.text


def _figures(text: str) -> list[str]:
    return _FIGURE.findall(_NAME.sub("", text))
