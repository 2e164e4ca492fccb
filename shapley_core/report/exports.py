"""The files that a study is delivered as."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.spec import Deck, Focus
from shapley_core.analysis.spec.advice import BEST, REST, TOP
from shapley_core.analysis.study.saved import Saved
from shapley_core.analysis.study.study import Study
from shapley_core.common import progress
from shapley_core.engine.pool import one_blas_thread
from shapley_core.errors import ChoiceError
from shapley_core.report.deck import DeckWriter, deck
from shapley_core.report.names import safe_name
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import Storyboard
from shapley_core.report.template import Template
from shapley_core.report.workbook import workbook
from shapley_core.report.writing import Target, write
from shapley_core.survey import BRAND

Analysis = Result | Comparison


def export(
    analysis: Analysis | Iterable[Analysis],
    *,
    pptx: Target | None = None,
    xlsx: Target | None = None,
    save: Target | None = None,
    decks: Target | None = None,
    template: Target | None = None,
) -> None:
    """Write the deck, the workbook, the saved analysis, or a zip with one deck per segment.

    A list of results and comparisons gives one of each file for them all. Nothing is written
    until every file has been made, and never over the survey or the template.

    >>> import shapley_core as sc
    >>> survey = sc.read_survey("assets/samples/airline.csv")
    >>> spec = sc.suggest(survey)
    >>> analyses = [sc.analyze(survey, spec), sc.compare(survey, spec, by="Cabin")]
    >>> sc.export(analyses, pptx="airline.pptx", save="airline.json")
    """
    analyses = list(analysis) if isinstance(analysis, Iterable) else [analysis]
    if not analyses or not all(isinstance(one, Analysis) for one in analyses):
        raise ChoiceError("Export takes a result, a comparison, or a list of them.")
    board = Storyboard.of([Story.of(one) for one in analyses])
    write_files(board, pptx=pptx, xlsx=xlsx, save=save, decks=decks, template=template)


def write_files(
    board: Storyboard,
    *,
    pptx: Target | None = None,
    xlsx: Target | None = None,
    save: Target | None = None,
    decks: Target | None = None,
    template: Target | None = None,
) -> None:
    design = Template.read(template) if template else None
    makers = (
        (pptx, lambda: deck_file(board, design)),
        (xlsx, lambda: workbook_file(board)),
        (save, lambda: saved_file([story.result for story in board.stories])),
        (decks, lambda: segment_decks(board, design)),
    )
    surveys = [path for story in board.stories for path in story.result.base.source.paths]
    write([(path, make) for path, make in makers if path], [*surveys, *filter(None, [template])])


def deck_file(board: Storyboard, template: Template | None = None) -> bytes:
    if not board.slides:
        raise ChoiceError("The deck has no slides. Add at least one.")
    return deck(board.exhibits(), template)


def workbook_file(board: Storyboard) -> bytes:
    return workbook(board.sheets())


def saved_file(results: Sequence[Result], study: Study | None = None) -> bytes:
    """Each analysis keeps the method that it used. `study` may also hold unfinished ones."""
    survey = results[0].base.source
    if len({result.base.source.names for result in results}) > 1:
        raise ChoiceError("One saved file holds analyses of one survey. Save these separately.")
    study = study or Study.build(analyses=[result.spec for result in results])
    specs = [
        next((one.settled(spec) for one in results if one.spec.fitted == spec.fitted), spec)
        for spec in study.analyses
    ]
    return Saved.of(survey, study.with_(analyses=specs)).to_bytes()


@one_blas_thread
def segment_decks(board: Storyboard, template: Template | None = None) -> bytes:
    """A zip with one deck per segment. Each is numbered, so no two names can clash."""
    stories = [found for story in board.stories for found in _segments(story.result)]
    if not stories:
        raise ChoiceError("One deck per segment needs a column to compare by.")
    buffer, writer = io.BytesIO(), DeckWriter(template)
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, (name, story) in progress.stages(list(enumerate(stories, start=1))):
            content = writer.deck(Storyboard.of([story]).exhibits())
            archive.writestr(f"{number:02} {safe_name(name)}.pptx", content)
    return buffer.getvalue()


def _segments(result: Result) -> Iterator[tuple[str, Story]]:
    """Each segment as the focus, with automatic headlines. A brand is set against its best rivals,
    and a department against everyone else, whose own scores are not its business."""
    old = result.spec
    if old.segments is None:
        return
    comparison = Comparison(Result(result.fit, old.with_(focus=None)), old.segments)
    column = comparison.column.name
    benchmark = TOP if comparison.waves else BEST if old.stack and column == BRAND else REST
    if old.focus and old.focus.column == column and old.focus.benchmark in (BEST, REST, TOP):
        benchmark = old.focus.benchmark
    own_deck = Deck(title=old.deck.title, exhibits=old.deck.exhibits, positions=old.deck.positions)
    shared = old.with_(
        what_if={}, scenarios={}, deck=own_deck, segments=old.segments.with_(pair=None)
    )
    importance = None
    for group in comparison.groups:
        spec = shared.with_(focus=Focus(column=column, group=group.name, benchmark=benchmark))
        story = Story(Result(result.fit, spec, result.uncertainty), False, importance)
        importance = story.importance
        yield group.name, story
