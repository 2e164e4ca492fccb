"""The shapley-drivers command: open the app, or analyse a file."""

import io
import sys
from collections.abc import Sequence

from shapley_core.command.arguments import parser
from shapley_core.command.terminal import say
from shapley_core.errors import ShapleyError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows pipes use a legacy code page, which cannot hold every label.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    asked = parser().parse_args(arguments)
    try:
        if asked.command is None:
            from shapley_core.ui.server.launch import launch

            return launch(asked.port, not asked.no_browser)
        from shapley_core.command.analyze import run

        run(asked)
    except ShapleyError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
