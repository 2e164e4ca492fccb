"""The shapley-drivers command: open the app, or analyse a file."""

import atexit
import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from shapley_core.command.arguments import check, parser
from shapley_core.command.refusals import refusal
from shapley_core.command.terminal import allow_any_text, say
from shapley_core.errors import ShapleyError


def main(arguments: Sequence[str] | None = None) -> int:
    allow_any_text()
    asked = parser().parse_args(arguments)
    try:
        if asked.version:
            from importlib.metadata import version

            print(version("shapley-drivers"))
            return 0
        if asked.command is None:
            from shapley_core.ui.server.launch import launch

            return launch(asked.port, not asked.no_browser)
        check(asked)
        with _fewer_collections():
            from shapley_core.command.analyze import run

            run(asked)
    except ShapleyError as error:
        say(refusal(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Loading the libraries makes half a million lasting objects. Searching those for garbage,
    again and again and once more at exit, is a fifth of a small run."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


if __name__ == "__main__":
    sys.exit(main())
