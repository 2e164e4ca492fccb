"""The files that a story is delivered as."""

import io
import zipfile
from collections.abc import Callable

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.study.saved import Saved
from shapley_core.common import progress
from shapley_core.errors import ChoiceError
from shapley_core.report.deck import deck
from shapley_core.report.names import safe_name
from shapley_core.report.story.catalogue import Story
from shapley_core.report.template import Template
from shapley_core.report.workbook import workbook
from shapley_core.report.writing import Target, write


def deck_file(story: Story, template: Template | None = None) -> bytes:
    if not story.chosen:
        raise ChoiceError("The deck has no slides. Tick at least one exhibit.")
    return deck(story.slides(), template)


def workbook_file(story: Story) -> bytes:
    return workbook(story.sheets())


def segment_decks(story: Story, template: Template | None = None) -> bytes:
    """A zip with one deck per segment. Each is numbered, so no two names can clash."""
    if story.comparison is None:
        raise ChoiceError("One deck per segment needs a column to compare by.")
    buffer = io.BytesIO()
    groups = [group for group in story.comparison.groups if not group.withheld]
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, group in progress.stages(list(enumerate(groups, start=1))):
            name = f"{number:02} {safe_name(group.name)}.pptx"
            archive.writestr(name, deck_file(story.of_group(group), template))
    return buffer.getvalue()


def saved_file(story: Story) -> bytes:
    return Saved.of(story.result.base.source, story.result.settled(story.spec)).to_bytes()


def export(
    analysis: Result | Comparison | Story,
    *,
    pptx: Target | None = None,
    xlsx: Target | None = None,
    save: Target | None = None,
    decks: Target | None = None,
    template: Target | None = None,
) -> None:
    """Write the deck, the workbook, the saved analysis, or a zip with one deck per segment."""
    story = analysis if isinstance(analysis, Story) else Story.of(analysis)
    design = Template.read(template) if template else None
    makers: tuple[tuple[Target | None, Callable[[], bytes]], ...] = (
        (pptx, lambda: deck_file(story, design)),
        (xlsx, lambda: workbook_file(story)),
        (save, lambda: saved_file(story)),
        (decks, lambda: segment_decks(story, design)),
    )
    inputs = [*story.result.base.source.paths, *([template] if template else [])]
    write([(path, make) for path, make in makers if path], inputs)
