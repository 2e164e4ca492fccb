"""What the parts of the benchmark share."""

import gc
import time

PEOPLE = (2_000, 20_000)
"""The synthetic tracker's usual size, and ten times it."""


def cpu(job, repeats=1):
    """The fewest CPU seconds that the job takes, over all cores."""
    found = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        job()
        found.append(time.process_time() - start)
    return min(found)


def heading(title, *columns):
    print(f"{title}\n\n| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")


def row(*cells):
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def against(work, seconds, yardstick, theirs, most):
    ratio = seconds / theirs
    row(work, seconds, yardstick, theirs, ratio, f"{most}: {'met' if ratio <= most else 'MISSED'}")


def ratio_heading(title):
    heading(title, "Work", "Seconds", "Against", "Its seconds", "Ratio", "Goal")
