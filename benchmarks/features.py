"""Each step of a brand tracker through Python, at the usual size and at ten times it.

Each step starts where the one before it ended, as it does in the app.
"""

import io

import numpy as np

import shapley_core as sc
from benchmarks import synthetic, timing
from shapley_core import engine
from shapley_core.analysis.result import Result
from shapley_core.report import exports
from shapley_core.report.preview import previews
from shapley_core.report.story.catalogue import Story
from shapley_core.report.story.storyboard import Storyboard


def tracker_file(people):
    return synthetic.tracker(np.random.default_rng(people), people).to_csv(index=False).encode()


def tracker_spec(survey):
    choices = {"outcome": synthetic.RECOMMEND, "drivers": synthetic.ATTRIBUTES, "weight": "Weight"}
    return sc.Spec(**choices, stack=sc.find_grid(survey)).with_brand_held()


def steps(data):
    """Does each step, and then yields its name."""
    survey = sc.read_survey(io.BytesIO(data))
    yield "Read the file"
    spec = tracker_spec(survey)
    yield "Find the grid"
    sc.suggest(survey)
    yield "Suggest the analysis"
    result = Result.of(survey, spec)
    yield "Stack, and the shares"
    assert result.level.n
    yield "Level"
    result = result.with_intervals()
    yield "Intervals"
    assert len(result.priorities())
    yield "Priorities with gains"

    def presented(**changes):
        return Result(result.fit, spec.with_(**changes), result.uncertainty)

    assert len(presented(focus={"column": "Brand", "group": "Birch"}).priorities())
    yield "Change of focus"
    assert len(result.penalty_reward)
    yield "Penalty and reward"
    for by, what in (("Brand", "5 brands"), ("Region", "12 regions"), ("Wave", "4 waves")):
        overall = presented(segments={"by": by})
        comparison = sc.Comparison(overall, overall.spec.segments)
        assert len(comparison.levels)
        assert len(comparison.scores())
        yield f"{what}: levels and scores"
        assert len(comparison.table)
        yield f"{what}: shares and every test"
    assert len(comparison.trends)
    yield "Trends"
    assert len(comparison.gap("Wave 1", "Wave 4").table)
    yield "Gap, first wave to last"
    board = Storyboard.of([Story.of(comparison)])
    exhibits = list(board.exhibits())
    yield "The deck's story"
    assert all(map(previews, exhibits))
    yield "Previews of its slides"
    exports.deck_file(board)
    yield "The deck"
    exports.workbook_file(board)
    yield "The workbook"


def measure(people):
    work, found = steps(tracker_file(people)), []
    while True:
        seconds = timing.cpu(lambda: found.append(next(work, None)))
        if found[-1] is None:
            return
        yield found[-1], seconds


def run():
    engine.warm_up()
    list(steps(tracker_file(600)))  # Imports are not part of any step.
    usual, large = (dict(measure(people)) for people in timing.PEOPLE)
    sizes = (f"{people:,} people" for people in timing.PEOPLE)
    timing.heading("A tracker through Python, in CPU seconds", "Step", *sizes)
    for step in usual:
        timing.row(step, usual[step], large[step])
