"""An analysis as text for a person, or as JSON for a program."""

from typing import Any

import pandas as pd

from shapley_core.analysis.result import Result
from shapley_core.command.terminal import aligned, inert
from shapley_core.report.layout.tables import as_table
from shapley_core.report.story.catalogue import Story

_FACTS = ("n", "people", "r2", "model", "missing", "exact", "error", "findings")
_LEVEL = ("name", "value", "low", "high", "n")


def _notes(result: Result) -> list[str]:
    base = result.base
    return [*base.survey.notes, *(note for term in base.roles.terms for note in term.column.notes)]


def _records(table: pd.DataFrame) -> Any:
    table = table.reset_index()
    return table.astype(object).where(table.notna(), None).to_dict("records")


def as_json(story: Story) -> dict[str, Any]:
    result, comparison = story.result, story.comparison
    found = {name: getattr(result, name) for name in _FACTS}
    found |= {
        "outcome": result.spec.outcome,
        "level": _records(
            pd.DataFrame([{n: getattr(result.level, n) for n in _LEVEL}]).set_index("name")
        )[0],
        "notes": _notes(result),
        "drivers": _records(result.table.rename_axis("name")),
        "priorities": _records(result.priorities().rename_axis("name")),
        "start_with": list(result.start_with),
    }
    if result.roles.themes:
        found["themes"] = _records(result.themes.rename_axis("name"))
    if comparison:
        found |= {"comparison": _records(comparison.table), "levels": _records(comparison.levels)}
        if comparison.waves:
            found["trends"] = _records(comparison.trends)
    return found


def as_text(story: Story) -> str:
    def block(key: str, headed_by: str) -> list[str]:
        table, head = as_table(story.exhibit(key)), story.exhibit(headed_by)
        rows = [table.columns, *([cell.text for cell in row] for row in table.rows)]
        heading = "\n".join(map(inert, filter(None, (head.headline, head.caution))))
        return [heading, aligned(rows), inert(story.exhibit(key).footnote)]

    parts = block("table", "ranking")
    for key in ("themes", "segments_level", "segments_table"):
        if key in story.offers:
            parts += block(key, key)
    for lines in (
        [f"{line.lead}: {line.text}" for line in story.summary_lines],
        [f"Check: {finding}" for finding in story.result.findings],
        [f"Read: {note}" for note in _notes(story.result)],
    ):
        parts += ["\n".join(map(inert, lines))] * bool(lines)
    return "\n\n".join(parts)
