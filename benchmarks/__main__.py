"""`python run.py benchmark [PART[:SECTION,...] ...]` runs the parts named, or all of them."""

import sys
from importlib import import_module

PARTS = ("heavy", "features", "command", "browser", "reading", "peers")


def chosen(asked):
    """For "heavy:wide,decks": that part's module, and those two sections."""
    part, _, names = asked.partition(":")
    if part not in PARTS:
        sys.exit(f"There is no part {part}. The parts are {', '.join(PARTS)}.")
    module, sections = import_module(f"benchmarks.{part}"), names.split(",") if names else []
    known = getattr(module, "SECTIONS", {})
    if unknown := set(sections) - set(known):
        sys.exit(f"{part} has no section {unknown.pop()}. It has {', '.join(known) or 'none'}.")
    return module, sections


if __name__ == "__main__":
    for module, sections in [chosen(asked) for asked in sys.argv[1:] or PARTS]:
        module.run(*sections)
        print()
