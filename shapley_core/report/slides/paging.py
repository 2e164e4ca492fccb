"""Splitting what one slide cannot hold over several."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from shapley_core.errors import LimitError
from shapley_core.report.layout.text import clean

Plan = TypeVar("Plan")


def too_long(text: str) -> LimitError:
    return LimitError(f"“{clean(text)[:60]}…” is too long to fit on a slide. Shorten it.")


def paginate(count: int, fits: Callable[[range], bool]) -> list[range]:
    """Split items over the fewest slides, as evenly as can be. Each slide takes at least one."""

    if count and fits(range(count)):
        return [range(count)]

    def split(most: int) -> list[range]:
        pages, start = [], 0
        for stop in range(1, count):
            if stop - start == most or not fits(range(start, stop + 1)):
                pages.append(range(start, stop))
                start = stop
        return [*pages, range(start, count)]

    fewest = len(split(count))
    evenly = (split(most) for most in range(-(-count // fewest), count + 1))
    return next(pages for pages in evenly if len(pages) <= fewest)


def fewest_slides(plans: Iterable[Plan], slides: Callable[[Plan], float]) -> Plan:
    """The first plan that needs no more slides than any other. None can beat a single slide."""
    tried = []
    for plan in plans:
        tried.append(plan)
        if slides(plan) == 1:
            break
    return min(tried, key=slides)
