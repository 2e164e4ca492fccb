"""A PowerPoint template: the client's or our own, emptied of slides and ready to draw on."""

import io
import os
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lxml import etree
from pptx.exc import PythonPptxError
from pptx.package import Package
from pptx.parts.presentation import PresentationPart

from shapley_core.common.limits import MB, check_zip, damaged
from shapley_core.errors import FileError, LimitError
from shapley_core.paths import ASSETS
from shapley_core.report.powerpoint.emptying import empty
from shapley_core.report.powerpoint.layouts import read_design
from shapley_core.report.powerpoint.strict import as_transitional
from shapley_core.report.slides.design import TemplateDesign

MAX_BYTES = 200 * MB
"""For the file, and for what it unpacks to."""
MAX_XML_BYTES = 60 * MB
"""Lower, as XML takes many times its own size once parsed."""

_WHAT = "The template"
_UNREADABLE = (
    PythonPptxError,
    etree.LxmlError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
)


@dataclass(frozen=True)
class Template:
    data: bytes = field(repr=False)
    """A .pptx with the template's masters and layouts, and no slide."""
    design: TemplateDesign

    @classmethod
    def read(cls, source: str | os.PathLike[str] | bytes) -> "Template":
        """Read a .pptx or .potx, or raise a FileError or LimitError that says what is wrong."""
        data = source if isinstance(source, bytes) else _file_bytes(Path(source))
        _check(data)
        try:
            package = Package.open(io.BytesIO(as_transitional(data)))
            main = package.main_document_part
            if not isinstance(main, PresentationPart):
                raise _not_powerpoint()
            empty(package, main)
            emptied = io.BytesIO()
            design = read_design(main.presentation)
            main.save(emptied)
            return cls(emptied.getvalue(), design)
        except _UNREADABLE as error:
            raise damaged(_WHAT) from error

    @staticmethod
    @cache
    def default() -> "Template":
        return Template.read(ASSETS / "template.pptx")


def _file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_BYTES) + 1)
    except OSError as error:
        raise FileError(f"The template {path.name} cannot be opened: {error.strerror}.") from None


def _not_powerpoint() -> FileError:
    return FileError(
        "The template is not a .pptx or .potx file, or it has a password. Open it in PowerPoint "
        "and save it as a PowerPoint Presentation (.pptx) with no password."
    )


def _check(data: bytes) -> None:
    advice = "Delete its sample slides and any videos, and try again."
    if len(data) > MAX_BYTES:
        raise LimitError(f"{_WHAT} is larger than the limit of {MAX_BYTES // MB} MB. {advice}")
    if not data.startswith(b"PK"):
        raise _not_powerpoint()
    check_zip(data, _WHAT, MAX_BYTES)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if not any(part.filename == "[Content_Types].xml" for part in parts):
        raise _not_powerpoint()
    if sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels"))) > MAX_XML_BYTES:
        limit = MAX_XML_BYTES // MB
        raise LimitError(f"{_WHAT} has more than the limit of {limit} MB of slides. {advice}")
