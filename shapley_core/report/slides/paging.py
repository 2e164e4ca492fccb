"""Splitting what one slide cannot hold over several."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from shapley_core.errors import LimitError
from shapley_core.report.layout.text import clean

Plan = TypeVar("Plan")


def too_long(text: str) -> LimitError:
    return LimitError(f"“{clean(text)[:60]}…” is too long to fit on a slide. Shorten it.")


def paginate(count: int, fits: Callable[[range], bool]) -> list[range]:
    """Split items over the fewest slides, as evenly as can be. Each slide takes at least one."""

    if count < 2 or fits(range(count)):
        return [range(count)]

    @cache
    def room(start: int) -> int:
        """How many fit from this item on. Whatever does not fit does not fit with more."""
        stops = range(start + 2, count + 1)
        return 1 + bisect_left(stops, True, key=lambda stop: not fits(range(start, stop)))

    def split(most: int) -> list[range]:
        pages = [range(min(room(0), most))]
        while (start := pages[-1].stop) < count:
            pages.append(range(start, start + min(room(start), most)))
        return pages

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
