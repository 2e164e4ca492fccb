"""`python run.py benchmark [PART ...]` runs the parts named, or all of them."""

import sys
from importlib import import_module

PARTS = ("peers", "reading", "command", "browser")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {unknown.pop()}. The parts are {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        import_module(f"benchmarks.{part}").run()
        print()
