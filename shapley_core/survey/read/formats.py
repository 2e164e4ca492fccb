"""Tells a file's format from its content, and hands it to the right reader."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePosixPath

from shapley_core.common import limits
from shapley_core.common.notes import NoteKind
from shapley_core.common.words import quoted
from shapley_core.errors import FileError
from shapley_core.survey.read.answer_columns import rejoined
from shapley_core.survey.read.delimited import decoded, read_delimited
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawTable
from shapley_core.survey.read.rows import only_responses

UNZIPPED = NoteKind("unzipped", "Read “{member}” from the zip file.")

_SPSS = re.compile(rb"\$FL[23]")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DECK, _DOCUMENT = "a PowerPoint deck", "a text document"
_NOT_TABLES = {
    "a PDF": re.compile(rb"%PDF"),
    "a picture": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    "a compressed archive": re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a"),
    "a web page or XML": re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)"),
    "JSON": re.compile(rb'\s*(?:\[\s*)?\{\s*"'),
    _DOCUMENT: re.compile(rb"\{\\rtf"),
}
_OFFICE_PARTS = {"ppt/presentation.xml": _DECK, "word/document.xml": _DOCUMENT}
_OLD_OFFICE_STREAMS = {"PowerPoint Document": _DECK, "WordDocument": _DOCUMENT}
_EXPORTS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".sav", ".zsav", ".dta")


def read_table(data: bytes, options: ReadOptions, what: str, *, zipped: bool = False) -> RawTable:
    """The table in a file's bytes. `zipped` says that they came out of a zip file."""
    # Each format's library is imported when it is needed, which keeps the command quick to start.
    if _SPSS.match(data) or _STATA.match(data):
        from shapley_core.survey.read.stat_files import read_spss, read_stata

        return (read_spss if _SPSS.match(data) else read_stata)(data, options, what)
    if data.startswith(_ZIP) and not _is_workbook(data, what):
        if zipped:
            raise FileError(f"{what} is a zip file inside a zip file. Unpack it first.")
        member, data = _only_export(data, what)
        table = read_table(data, options, f"{member} in {what}", zipped=True)
        return replace(table, log=(UNZIPPED(member=member), *table.log))
    if data.startswith(_OLD_OFFICE) and "Workbook".encode("utf-16-le") not in data:
        for stream, kind in _OLD_OFFICE_STREAMS.items():
            if stream.encode("utf-16-le") in data:
                raise _not_a_table(what, kind)
    if data.startswith((*_ZIP, _OLD_OFFICE)):
        from shapley_core.survey.read.workbook import read_workbook

        table = read_workbook(data, options, what)
    else:
        for kind, signature in _NOT_TABLES.items():
            if signature.match(data):
                raise _not_a_table(what, kind)
        data, notes = decoded(data, options, what)
        table = read_delimited(data, options, what, notes)
    return rejoined(only_responses(table))


def _not_a_table(what: str, kind: str) -> FileError:
    return FileError(f"{what} is {kind}, not a table. Use a CSV, Excel, SPSS or Stata file.")


def _is_workbook(data: bytes, what: str) -> bool:
    """True for an .xlsx file and False for a plain zip file. Other documents are refused."""
    limits.check_zip(data, what, limits.MAX_UNPACKED_BYTES)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [name.lower() for name in archive.namelist()]
    for part, kind in _OFFICE_PARTS.items():
        if part in parts:
            raise _not_a_table(what, kind)
    if any(part.endswith("workbook.xml") for part in parts):
        return True
    if "mimetype" in parts or "[content_types].xml" in parts:
        raise FileError(f"{what} is not an .xlsx file. Save the responses as .xlsx or CSV.")
    return False


def _only_export(data: bytes, what: str) -> tuple[str, bytes]:
    """The name and content of the one survey file. A "readme.txt" beside it is passed over."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
        ]
        exports = [member for member in members if member.filename.lower().endswith(_EXPORTS)]
        if not exports and len(members) != 1:
            raise FileError(f"{what} is a zip file with no CSV, Excel, SPSS or Stata file in it.")
        export, *others = exports or members
        if others:
            raise FileError(
                f"{what} holds several files: {quoted([one.filename for one in exports])}. "
                "Unpack it, and use the one with the responses."
            )
        name = PurePosixPath(export.filename).name
        limits.check_bytes(export.file_size, f"{name} in {what}")
        if export.flag_bits & 1:
            raise FileError(f"{what} has a password. Unpack it first.")
        # Python unpacks other methods without a bound on memory, whatever size the file states.
        if export.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FileError(f"{what} is compressed in an unusual way. Unpack it first.")
        try:
            with archive.open(export) as stream:
                return name, stream.read(export.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise limits.damaged(what) from None
