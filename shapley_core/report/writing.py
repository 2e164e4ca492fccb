"""The one place that writes files: all of them or none, and never over an input."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from uuid import uuid4

from shapley_core.errors import ChoiceError, FileError

Target = str | os.PathLike[str]


def write(files: Sequence[tuple[Target, Callable[[], bytes]]], inputs: Iterable[Target]) -> None:
    """Check every target, make every file, and only then put them in place.

    A symbolic link is written through, and a replaced file keeps its permissions.
    """
    targets = checked([path for path, _ in files], inputs)
    contents = [make() for _, make in files]
    drafts = [path.with_name(f".{uuid4().hex}.part") for path in targets]
    try:
        for path, draft, content in zip(targets, drafts, contents, strict=True):
            draft.touch()
            if path.exists():
                shutil.copymode(path, draft)  # Before the content, which may be confidential.
            draft.write_bytes(content)
        for path in targets:
            _check_writable(path)  # It may have been opened while the files were being made.
        for path, draft in zip(targets, drafts, strict=True):
            draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def checked(paths: Sequence[Target], inputs: Iterable[Target]) -> list[Path]:
    """Where the paths really lead, or the refusal of the first that must not be written."""
    read, targets = [Path(os.path.realpath(path)) for path in inputs], []
    for given in paths:
        try:
            targets.append(path := Path(os.path.realpath(given)))
            if any(_same(path, source) for source in read):
                raise ChoiceError(
                    f"{Path(given).name} is an input, and would be overwritten. Give the output "
                    "another name."
                )
            _check_writable(path)
        except (OSError, ValueError) as error:
            raise _unwritable(given, error) from None
    for first, second in combinations(targets, 2):
        if _same(first, second):
            raise ChoiceError(f"{first.name} is named for two outputs. Give each its own name.")
    return targets


def _same(first: Path, second: Path) -> bool:
    """Windows and macOS take "Deck.pptx" and "deck.pptx" for one file."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return str(first).casefold() == str(second).casefold()


def _check_writable(path: Path) -> None:
    """Opening for update changes nothing, and fails for a file that PowerPoint has open. Only
    making a new file shows that Windows accepts its name."""
    if not path.exists():
        path.touch(exist_ok=False)
        path.unlink()
    elif path.is_file():
        path.open("r+b").close()
    else:
        raise FileError(f"{path} is a folder or a device. Give the name of a file.")


def _unwritable(path: Target, error: Exception) -> FileError:
    return FileError(
        f"{path} cannot be written: {getattr(error, 'strerror', None) or error}. Check that its "
        "folder exists, and that it is not read-only or open in another program."
    )
