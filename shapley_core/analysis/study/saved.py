"""A saved study: versioned JSON, with enough of each column to know it again."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shapley_core.analysis.questions import as_in_version_1
from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study import fit_to_survey
from shapley_core.analysis.study.fit_to_survey import Fitting
from shapley_core.analysis.study.migration import VERSION, migrated
from shapley_core.analysis.study.study import SHARED, Study
from shapley_core.common.limits import MB
from shapley_core.common.record import Record
from shapley_core.errors import FileError, LimitError, ShapleyError
from shapley_core.survey import Outline, Source, Survey, outline, read_survey

FORMAT = "shapley-drivers-analysis"
MAX_BYTES = 10 * MB

Matches = Mapping[str, str | None]
"""Each saved column's name in another survey, or None to leave it out."""


class Saved(Record):
    study: Study
    columns: dict[str, Outline]
    """The file's own columns that the study depends on."""
    version: int = VERSION
    """The format that it was read from."""

    @classmethod
    def of(cls, survey: Survey, study: Study | Spec) -> "Saved":
        """`survey` is as it was read."""
        if isinstance(study, Spec):
            study = Study(analyses=(study,))
        specs = [spec.with_(read=survey.read) for spec in study.analyses]
        names = [name for spec in specs for name in fit_to_survey.source_columns(spec, survey)]
        return cls(study=study.with_(analyses=specs), columns=outline(survey, names))

    @property
    def spec(self) -> Spec:
        """The analysis that was on the screen."""
        return self.study.spec

    def to_bytes(self) -> bytes:
        """What all the analyses share is written once, as the `preparation`."""
        content = self.model_dump(mode="json")
        first, *others = analyses = content["study"]["analyses"]
        shared = {key: first[key] for key in SHARED if all(o[key] == first[key] for o in others)}
        written = {
            "format": FORMAT,
            "version": VERSION,
            "preparation": shared,
            "analyses": [{k: v for k, v in one.items() if k not in shared} for one in analyses],
            "active": self.study.active,
            "columns": content["columns"],
        }
        return json.dumps(written, indent=1, ensure_ascii=False).encode() + b"\n"

    @classmethod
    def read(cls, source: str | os.PathLike[str] | bytes) -> "Saved":
        content = _content(source if isinstance(source, bytes) else _file_bytes(Path(source)))
        try:
            version, content = content["version"], migrated(content)
            analyses = [content["preparation"] | one for one in content["analyses"]]
            study = {"analyses": analyses, "active": content["active"]}
            return cls.model_validate_json(
                json.dumps({"study": study, "columns": content["columns"], "version": version})
            )
        except ValidationError as error:
            place = [str(part) for part in error.errors()[0]["loc"] if part != "study"]
            where = f" at “{'.'.join(place)}”" * bool(place)
        except (KeyError, TypeError, AttributeError, ValueError, ShapleyError):
            where = ""
        raise FileError(f"The saved analysis is damaged{where}. Save it again from the app.")

    def fitting(self, survey: Survey) -> Fitting:
        each = [fit_to_survey.fitting(spec, self.columns, survey) for spec in self.study.analyses]
        return Fitting(
            each[0].changes,
            tuple(m for m in each[0].changes if any(m in one.undecided for one in each)),
            tuple(dict.fromkeys(note for one in each for note in one.notes)),
        )

    def applied(self, survey: Survey, matches: Matches | None = None) -> Spec:
        """The analysis that was on the screen, for this survey."""
        return self._applied(self.spec, survey, matches)

    def applied_study(self, survey: Survey, matches: Matches | None = None) -> Study:
        """Every analysis, for this survey."""
        specs = [self._applied(spec, survey, matches) for spec in self.study.analyses]
        return self.study.with_(analyses=specs)

    def _applied(self, spec: Spec, survey: Survey, matches: Matches | None) -> Spec:
        fitted = fit_to_survey.applied(spec, self.columns, survey, matches)
        if self.version > 1:
            return fitted
        changed = {
            match.name for match in self.fitting(survey).changes if match.status == "renamed"
        }
        same = {name: old for name, old in self.columns.items() if name not in changed}
        return as_in_version_1(survey, fitted, same)


def _content(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise LimitError(f"The saved analysis is larger than the limit of {MAX_BYTES // MB} MB.")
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
    return content


def _file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"{path.name} cannot be opened: {error.strerror}.") from None


def load_study(
    path: str | os.PathLike[str], survey: Source, matches: Matches | None = None
) -> list[Spec]:
    """Every analysis in a saved file, fitted to this survey's columns, to pass to `analyze`.

    A survey file is read with the saved sheet, header row and encoding. `matches` gives a saved
    column's name in this survey, or None to leave it out.

    >>> import shapley_core as sc
    >>> survey = sc.read_survey("assets/samples/airline.csv")
    >>> outcomes = ["Overall rating", "Would recommend"]
    >>> results = [sc.analyze(survey, outcome=y, drivers=["Legroom", "Wi-Fi"]) for y in outcomes]
    >>> sc.export(results, save="study.json")
    >>> [spec.outcome for spec in sc.load_study("study.json", survey)]
    ['Overall rating', 'Would recommend']
    """
    saved = Saved.read(path)
    return list(saved.applied_study(read_survey(survey, **dict(saved.spec.read)), matches).analyses)


def load_analysis(
    path: str | os.PathLike[str], survey: Source, matches: Matches | None = None
) -> Spec:
    """As `load_study`, for the one analysis that was on the screen when the file was saved.

    >>> import shapley_core as sc
    >>> survey = sc.read_survey("assets/samples/airline.csv")
    >>> sc.export(sc.analyze(survey, outcome="Overall rating", drivers=["Wi-Fi"]), save="one.json")
    >>> sc.load_analysis("one.json", survey).drivers
    ('Wi-Fi',)
    """
    saved = Saved.read(path)
    return saved.applied(read_survey(survey, **dict(saved.spec.read)), matches)
