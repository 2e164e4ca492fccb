"""How the figures were made, and the evidence behind the shares."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from shapley_core.analysis.result import Result
from shapley_core.report.story import details, method
from shapley_core.report.story.offer import Line, Offer


def offers(result: Result, more_method: Callable[[], Sequence[Line]]) -> Iterator[Offer]:
    yield Offer(
        "method", "Method", lambda: method.method(result, more_method()), "method", "appendix"
    )
    if result.checks:
        yield Offer("checks", "Checks", partial(method.checks, result), "method", "appendix")
    for key, name, make, in_workbook in (
        ("base", "Base", details.base, True),
        ("robustness", "Does the ranking hold?", details.robustness, False),
        ("cross_checks", "Cross-checks", details.cross_checks, True),
        ("gain_chart", "Gain by model size", details.gain_chart, False),
        ("gain_by_size", "Mean gain in R²", details.gain_by_size, True),
        ("coefficient_by_size", "Mean coefficient", details.coefficient_by_size, True),
        ("r2_by_size", "Mean R²", details.r2_by_size, True),
        ("dominance", "Dominance", details.dominance, True),
    ):
        yield Offer(key, name, partial(make, result), "method", "extra", in_workbook)
