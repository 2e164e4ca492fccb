"""Files saved by earlier releases, brought up to today's format one version at a time."""

from collections.abc import Callable
from typing import Any

VERSION = 2
Content = dict[str, Any]


def _from_1(content: Content) -> Content:
    """Version 1 held one analysis, under `spec`."""
    return {
        "version": 2,
        "preparation": {},
        "analyses": [content["spec"]],
        "active": 0,
        "columns": content["columns"],
    }


_STEPS: dict[int, Callable[[Content], Content]] = {1: _from_1}


def migrated(content: Content) -> Content:
    while content["version"] != VERSION:
        content = _STEPS[content["version"]](content)
    return content
