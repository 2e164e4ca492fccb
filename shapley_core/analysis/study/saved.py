"""A saved analysis: the Spec as versioned JSON, with enough of each column to know it again."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from shapley_core.analysis.spec import Spec
from shapley_core.common.limits import MB
from shapley_core.common.record import Record
from shapley_core.common.words import quoted
from shapley_core.errors import ChoiceError, FileError, LimitError
from shapley_core.survey import (
    BRAND,
    Match,
    Outline,
    Recode,
    Source,
    Survey,
    find_grid,
    match_columns,
    outline,
    read_survey,
)

FORMAT, VERSION = "shapley-drivers-analysis", 1
MAX_BYTES = 10 * MB


@dataclass(frozen=True)
class Fitting:
    """How a saved analysis fits a survey."""

    changes: tuple[Match, ...]
    undecided: tuple[Match, ...]
    """The changes that could give a wrong result unless the user settles them."""
    notes: tuple[str, ...]


class Saved(Record):
    format: str = FORMAT
    version: int = VERSION
    spec: Spec
    columns: dict[str, Outline]
    """The file's own columns that the Spec depends on."""

    @classmethod
    def of(cls, survey: Survey, spec: Spec) -> "Saved":
        """`survey` is as it was read."""
        sources = [name for names in _questions(spec).values() for name in names if name]
        made = {*spec.averages, *_questions(spec), *([BRAND] if spec.stack else [])}
        own = [name for name in spec.columns if name not in made and name in survey]
        return cls(spec=spec.with_(read=survey.read), columns=outline(survey, [*own, *sources]))

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"

    @classmethod
    def read(cls, source: str | os.PathLike[str] | bytes) -> "Saved":
        data = source if isinstance(source, bytes) else _file_bytes(Path(source))
        if len(data) > MAX_BYTES:
            raise LimitError(
                f"The saved analysis is larger than the limit of {MAX_BYTES // MB} MB."
            )
        try:
            content = json.loads(data)
        except (ValueError, RecursionError):
            raise FileError(
                "The saved analysis is damaged, or is another kind of file. Choose the .json file "
                "that the Export screen saved."
            ) from None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise FileError("This JSON file is not an analysis saved by Shapley Drivers.")
        version = content.get("version")
        if isinstance(version, int) and version > VERSION:
            raise FileError(
                f"This analysis was saved by a newer version of Shapley Drivers (format {version}; "
                f"this one reads up to {VERSION}). Update the app to open it."
            )
        try:
            if version == VERSION:
                return cls.model_validate_json(json.dumps(content))
            where = "version"
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) or "spec"
        raise FileError(f"The saved analysis is damaged at “{where}”. Save it again from the app.")

    def fitting(self, survey: Survey) -> Fitting:
        changes = match_columns(self.columns, survey)
        stack, notes = self.spec.stack, []
        if stack and (grid := find_grid(survey)):
            known = {match.found for match in changes} | self.columns.keys()
            new = [
                brand
                for brand, *sources in zip(grid.brands, *grid.questions.values(), strict=True)
                if known.isdisjoint(filter(None, sources))
            ]
            if new:
                notes.append(
                    f"{survey.name} also has {quoted(new)}, which the saved grid leaves out."
                )
        undecided = [m for m in changes if m.found is None or self._depends_on_scale(m)]
        return Fitting(changes, tuple(undecided), tuple(notes))

    def _depends_on_scale(self, match: Match) -> bool:
        """Shares ignore a column's units, but a recode, filter, average or what-if cannot."""
        spec = self.spec
        stacked = [name for name, sources in _questions(spec).items() if match.name in sources]
        averaged = {item for items in spec.averages.values() for item in items}
        return match.status == "rescaled" and any(
            spec.recode(name) != Recode() or name in {*spec.filters, *spec.what_if, *averaged}
            for name in (match.name, *stacked)
        )

    def applied(self, survey: Survey, matches: Mapping[str, str | None] | None = None) -> Spec:
        """The Spec for this survey. `matches` gives a column's new name, or None to drop it."""
        fitting, matches = self.fitting(survey), matches or {}
        if unknown := [name for name in matches if name not in self.columns]:
            raise ChoiceError(f"The saved analysis uses no column {quoted(unknown)}.")
        if open_ := list(
            dict.fromkeys(m.sentence for m in fitting.undecided if m.name not in matches)
        ):
            more = f" There are {len(open_) - 5} more changes." * (len(open_) > 5)
            raise ChoiceError(
                f"The saved analysis does not fit {survey.name}. "
                f"{' '.join(open_[:5])}{more} Match each to a column "
                "or leave it out: in the app, or with --match OLD=NEW or --match OLD=."
            )
        names = {match.name: match.found for match in fitting.changes}
        names |= {old: survey.resolve(new) if new else None for old, new in matches.items()}
        spec = self.spec.with_(read=survey.read)
        if spec.stack is None:
            return spec.renamed(names)
        questions = {
            question: [source and names.get(source, source) for source in sources]
            for question, sources in spec.stack.questions.items()
        }
        kept = {question: sources for question, sources in questions.items() if any(sources)}
        names |= {question: question if question in kept else None for question in questions}
        return spec.with_(stack=spec.stack.with_(questions=kept)).renamed(names)


def _questions(spec: Spec) -> Mapping[str, tuple[str | None, ...]]:
    return spec.stack.questions if spec.stack else {}


def _file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"{path.name} cannot be opened: {error.strerror}.") from None


def load_analysis(
    path: str | os.PathLike[str], survey: Source, matches: Mapping[str, str | None] | None = None
) -> Spec:
    """A saved analysis, fitted to this survey's columns, to pass to `analyze`.

    A survey file is read with the saved sheet, header row and encoding.
    """
    saved = Saved.read(path)
    return saved.applied(read_survey(survey, **dict(saved.spec.read)), matches)
