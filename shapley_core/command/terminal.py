"""Text for the terminal. Messages and progress go to standard error, to keep the result clean."""

import codecs
import io
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_PLAIN_SIGNS = {
    "▲": "(up)", "▼": "(down)", "−": "-", "–": "-", "†": "+", "²": "2", "…": "...",
    "×": "x", "“": '"', "”": '"', "’": "'", "→": "->", "·": "-",
}  # fmt: skip


def allow_any_text() -> None:
    """Redirected output on Windows uses a legacy code page, which has neither ▲ nor ▼."""
    codecs.register_error("plain signs", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain signs")


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end]
    return "".join(_PLAIN_SIGNS.get(sign) or ascii(sign)[1:-1] for sign in signs), error.end


def inert(text: str) -> str:
    """A label cannot move the cursor or retitle the window."""
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    print(inert(message), file=sys.stderr)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""

    def width(text: str) -> int:
        return sum(
            2 if unicodedata.east_asian_width(c) in "WF" else 1 - bool(unicodedata.combining(c))
            for c in text
        )

    rows = [[inert(text) for text in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    gaps = [[" " * (w - width(text)) for text, w in zip(row, widths, strict=True)] for row in rows]
    return "\n".join(
        "  ".join([row[0] + gap[0], *(g + text for g, text in zip(gap[1:], row[1:], strict=True))])
        for row, gap in zip(rows, gaps, strict=True)
    )


@contextmanager
def progress_line(task: str) -> Iterator[Callable[[float], None]]:
    """A line that shows how far a task has come, on a terminal, and is wiped when it ends."""
    shown, furthest, live = 0.0, 0.0, sys.stderr.isatty()

    def show(fraction: float) -> None:
        nonlocal shown, furthest
        furthest = max(furthest, fraction)
        if live and time.monotonic() - shown > 0.1:
            shown = time.monotonic()
            print(
                f"\r{task}... {f'{furthest:.0%}' if furthest else ''}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    show(0.0)
    try:
        yield show
    finally:
        if live:
            print("\r" + " " * (len(task) + 9), end="\r", file=sys.stderr, flush=True)
