"""The Python interface: options become a Spec, which takes the same path as the app's."""

from collections.abc import Iterable, Mapping
from typing import Any

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.spec import Segments, Spec
from shapley_core.errors import ChoiceError
from shapley_core.survey import Source, read_survey

_LISTS = ("drivers", "controls", "categorical")


def _shares(survey: Source, spec: Spec | None, options: dict[str, Any]) -> Result:
    if not isinstance(spec, Spec | None):
        raise ChoiceError("Give the columns by keyword, as in outcome=…, drivers=[…].")
    for name in ("outcome", "weight", "respondent"):
        if options.get(name) is not None:
            options[name] = str(options[name])
    for name in set(_LISTS) & set(options):
        options[name] = _names(options[name])
    if isinstance(options.get("themes"), Mapping):
        options["themes"] = {theme: _names(items) for theme, items in options["themes"].items()}
    given = {name: value for name, value in options.items() if value is not None or spec}
    asked = (spec or Spec()).with_(**given)
    return Result.of(read_survey(survey, **dict(asked.read)), asked)


def _names(names: Any) -> list[str]:
    if names is None:
        return []
    return (
        [str(name) for name in names]
        if isinstance(names, Iterable) and not isinstance(names, str)
        else [str(names)]
    )


def analyze(survey: Source, spec: Spec | None = None, **options: Any) -> Result:
    """Each driver's share of importance for the outcome.

    `survey` is a Survey, or anything that `read_survey` takes. The options are the Spec's fields,
    of which `outcome` and `drivers` are needed; they override those of `spec`.
    """
    return _shares(survey, spec, options).with_intervals()


def compare(survey: Source, spec: Spec | None = None, *, by: str, **options: Any) -> Comparison:
    """The shares in each group of the column `by`, with tests of their differences.

    It takes `analyze`'s options, and `period`, `waves`, `min_to_model` and `min_to_show`.
    """
    own = {name: options.pop(name) for name in Segments.model_fields if name in options}
    before = spec.segments if isinstance(spec, Spec) else None
    segments = Segments.build(**dict(before or {}) | {"by": str(by)} | own)
    return Comparison(_shares(survey, spec, options | {"segments": segments}), segments)
