"""Files saved by earlier releases, brought up to today's format one version at a time."""

from collections.abc import Callable
from typing import Any

VERSION = 2
Content = dict[str, Any]


def _from_1(content: Content) -> Content:
    """Version 1 held one analysis, under `spec`, and kept the outcome's cut with its recode.

    It asked no questions, so each that would now be asked gets the answer that it then assumed.
    """
    spec = {"controls": [], **content["spec"]}
    spec["routed"] = dict.fromkeys(spec.get("drivers", ()), False)
    recodes = dict(spec.get("recodes", {}))
    if recode := dict(recodes.get(spec.get("outcome"), {})):
        cut = {end: recode.pop(end, None) for end in ("at_least", "at_most")}
        averaged = any(spec["outcome"] in items for items in spec.get("averages", {}).values())
        if any(score is not None for score in cut.values()) and not averaged:
            spec |= {"cut": cut, "recodes": recodes | {spec["outcome"]: recode}}
    if stack := spec.get("stack"):
        spec["brands_with_gaps"] = stack["brands"]
    if weight := spec.get("weight"):
        spec["weight_use"] = {weight: "as_is"}
    if segments := spec.get("segments"):
        spec["segments"] = {"period": "quarter", **segments}
    return {
        "version": 2,
        "preparation": {},
        "analyses": [spec],
        "active": 0,
        "columns": content["columns"],
    }


_STEPS: dict[int, Callable[[Content], Content]] = {1: _from_1}


def migrated(content: Content) -> Content:
    while content["version"] != VERSION:
        content = _STEPS[content["version"]](content)
    return content
