"""The Python interface: options become a Spec, which takes the same path as the app's."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.spec import Cut, Deck, Focus, Missing, Model, Segments, Spec
from shapley_core.analysis.spec.advice import LevelKind, Measure
from shapley_core.analysis.study.settle import settled
from shapley_core.common.questions import OpenQuestion, Question
from shapley_core.common.words import spelling
from shapley_core.errors import ChoiceError
from shapley_core.survey import (
    BRAND,
    Groups,
    Period,
    Range,
    ReadOptions,
    Recode,
    Source,
    Stack,
    Survey,
    groups_of,
    read_survey,
)

Names = Iterable[str]
Fields = Mapping[str, Any]
"""A record's fields, in place of the record."""


class _Keep:
    def __repr__(self) -> str:
        return "KEEP"


KEEP: Any = _Keep()
"""An option that is not given keeps the Spec's value, or else its default."""

_LISTS = (
    "drivers",
    "controls",
    "categorical",
    "not_actionable",
    "real_drivers",
    "other_outcomes",
    "brands_with_gaps",
)


def analyze(
    survey: Source,
    spec: Spec | None = None,
    *,
    outcome: str = KEEP,
    drivers: Names = KEEP,
    weight: str | None = KEEP,
    controls: Names = KEEP,
    categorical: Names = KEEP,
    themes: Mapping[str, Names] = KEEP,
    cut: Cut | Fields | None = KEEP,
    routed: Mapping[str, bool] = KEEP,
    respondent: str | None = KEEP,
    model: Literal["auto"] | Model = KEEP,
    missing: Literal["auto"] | Missing = KEEP,
    resamples: int = KEEP,
    seed: int = KEEP,
    weight_use: Mapping[str, Literal["as_is", "fill_blanks"]] = KEEP,
    drop_straightliners: bool = KEEP,
    max_weight: float | None = KEEP,
    read: ReadOptions | Fields = KEEP,
    stack: Stack | Fields | None = KEEP,
    same_brands: Mapping[str, str] = KEEP,
    brands_with_gaps: Names = KEEP,
    recodes: Mapping[str, Recode | Fields] = KEEP,
    averages: Mapping[str, Names] = KEEP,
    groups: Mapping[str, Groups | Fields] = KEEP,
    filters: Mapping[str, Sequence[str | float] | Range | Fields] = KEEP,
    level: LevelKind = KEEP,
    performance: Measure = KEEP,
    lower_is_better: bool | None = KEEP,
    better: Mapping[str, Literal["higher", "lower"]] = KEEP,
    not_actionable: Names = KEEP,
    real_drivers: Names = KEEP,
    other_outcomes: Names = KEEP,
    split_outcome: bool = KEEP,
    what_if: Mapping[str, float] = KEEP,
    scenarios: Mapping[str, Mapping[str, float]] = KEEP,
    name: str | None = KEEP,
    labels: Mapping[str, str] = KEEP,
    deck: Deck | Fields = KEEP,
    accept_proposals: bool = False,
    segments: Segments | Fields | None = KEEP,
    focus: Focus | Fields | str | None = KEEP,
    benchmark: str | None = None,
) -> Result:
    """Each driver's share of importance for the outcome.

    `survey` is a Survey, or anything that `read_survey` takes. `outcome` and `drivers` are needed,
    here or in `spec`, which the options override. Where the answers can be read in more than one
    way it raises an `OpenQuestion`, unless `accept_proposals` is True.

    >>> import shapley_core as sc
    >>> drivers = ["Value for money", "Cabin crew", "Wi-Fi"]
    >>> result = sc.analyze("assets/samples/airline.csv", outcome="Overall rating", drivers=drivers)
    >>> result.table["share"].idxmin()
    'Wi-Fi'
    """
    return _shares(dict(locals())).with_intervals()


def compare(
    survey: Source,
    spec: Spec | None = None,
    *,
    by: str,
    focus: Focus | Fields | str | None = KEEP,
    benchmark: str | None = None,
    period: Period = KEEP,
    waves: bool | None = KEEP,
    min_to_model: int | None = KEEP,
    min_to_show: int = KEEP,
    hold_mix: bool = KEEP,
    pair: tuple[str, str] | None = KEEP,
    outcome: str = KEEP,
    drivers: Names = KEEP,
    weight: str | None = KEEP,
    controls: Names = KEEP,
    categorical: Names = KEEP,
    themes: Mapping[str, Names] = KEEP,
    cut: Cut | Fields | None = KEEP,
    routed: Mapping[str, bool] = KEEP,
    respondent: str | None = KEEP,
    model: Literal["auto"] | Model = KEEP,
    missing: Literal["auto"] | Missing = KEEP,
    resamples: int = KEEP,
    seed: int = KEEP,
    weight_use: Mapping[str, Literal["as_is", "fill_blanks"]] = KEEP,
    drop_straightliners: bool = KEEP,
    max_weight: float | None = KEEP,
    read: ReadOptions | Fields = KEEP,
    stack: Stack | Fields | None = KEEP,
    same_brands: Mapping[str, str] = KEEP,
    brands_with_gaps: Names = KEEP,
    recodes: Mapping[str, Recode | Fields] = KEEP,
    averages: Mapping[str, Names] = KEEP,
    groups: Mapping[str, Groups | Fields] = KEEP,
    filters: Mapping[str, Sequence[str | float] | Range | Fields] = KEEP,
    level: LevelKind = KEEP,
    performance: Measure = KEEP,
    lower_is_better: bool | None = KEEP,
    better: Mapping[str, Literal["higher", "lower"]] = KEEP,
    not_actionable: Names = KEEP,
    real_drivers: Names = KEEP,
    other_outcomes: Names = KEEP,
    split_outcome: bool = KEEP,
    what_if: Mapping[str, float] = KEEP,
    scenarios: Mapping[str, Mapping[str, float]] = KEEP,
    name: str | None = KEEP,
    labels: Mapping[str, str] = KEEP,
    deck: Deck | Fields = KEEP,
    accept_proposals: bool = False,
) -> Comparison:
    """The level, the scores and the shares in each group of the column `by`, each of them tested.

    `focus` is one of those groups or, in a stacked grid, a brand. Its `benchmark` is "best" (the
    best rival on each driver), "rest" or a rival's name. The other options are `analyze`'s.

    >>> import shapley_core as sc
    >>> survey = sc.read_survey("assets/samples/airline.csv")
    >>> cabins = sc.compare(survey, sc.suggest(survey), by="Cabin")
    >>> cabins.levels["value"].idxmin()
    'Economy'
    """
    options = dict(locals())
    own = {key: options.pop(key) for key in Segments.model_fields if key in options}
    before = dict(spec.segments or {}) if isinstance(spec, Spec) else {}
    given = {key: value for key, value in own.items() if value is not KEEP} | {"by": str(by)}
    segments = Segments.build(**before | given)
    return Comparison(_shares(options | {"segments": segments}), segments)


def _shares(options: dict[str, Any]) -> Result:
    source, spec, accept = (options.pop(key) for key in ("survey", "spec", "accept_proposals"))
    if not isinstance(spec, Spec | None):
        raise ChoiceError("Give the columns by keyword, as in outcome=…, drivers=[…].")
    given = {
        key: value
        for key, value in options.items()
        if value is not KEEP and (spec or value is not None)
    }
    read = (spec or Spec()).with_(**{key: given[key] for key in given.keys() & {"read"}}).read
    survey = read_survey(source, **dict(read))
    asked = with_options(survey, spec, given)
    return answered(survey, asked)[0] if accept else Result.of(survey, asked)


def with_options(survey: Survey, spec: Spec | None, options: Fields) -> Spec:
    """`spec` with these options, given as loosely as `analyze` takes them."""
    given = dict(options)
    for key in ("outcome", "weight", "respondent"):
        if given.get(key) is not None:
            given[key] = str(given[key])
    given |= {key: _names(given[key]) for key in _LISTS if key in given}
    if isinstance(given.get("themes"), Mapping):
        given["themes"] = {theme: _names(items) for theme, items in given["themes"].items()}
    benchmark = given.pop("benchmark", None)
    group = given.pop("focus") if isinstance(given.get("focus"), str | int | float) else None
    asked = (spec or Spec()).with_(**given)
    if spec and spec.outcome:
        # The Spec's own choices give way, such as a cut made for another outcome. The options stay.
        asked = settled(spec, asked, survey)[0].with_(**given)
    newly_stacked = asked.stack and not (spec and spec.stack)
    came_stacked = survey.person is not None and BRAND in survey and spec is None
    if "controls" not in given and (newly_stacked or came_stacked):
        asked = asked.with_brand_held()
    if group is not None:
        column = _focus_column(survey.prepare(asked), asked, str(group))
        asked = asked.with_(focus={"column": column, "group": str(group)})
    if benchmark is None:
        return asked
    if asked.focus is None:
        raise ChoiceError("A benchmark needs a focus: the group to measure against it.")
    return asked.with_(focus=asked.focus.with_(benchmark=str(benchmark)))


def _focus_column(survey: Survey, spec: Spec, group: str) -> str:
    """The column that has this group: the one compared by, or else the grid's brand."""
    stacked = survey.person is not None and BRAND in survey
    columns = [spec.segments and spec.segments.by, spec.focus and spec.focus.column]
    known = [name for name in columns if isinstance(name, str)] + [BRAND] * stacked
    if not known:
        raise ChoiceError(f"Say which column “{group}” is a group of, to make it the focus.")
    holding = (n for n in known if spelling(group) in map(spelling, groups_of(survey[n]).names))
    return next(holding, known[-1])


def _names(names: Any) -> list[str]:
    if names is None:
        return []
    is_several = isinstance(names, Iterable) and not isinstance(names, str)
    return [str(name) for name in (names if is_several else [names])]


def answered(survey: Survey, spec: Spec) -> tuple[Result, list[Question]]:
    """The shares with every open question settled by its proposal, and those questions."""
    accepted: list[Question] = []
    while True:
        try:
            return Result.of(survey, spec), accepted
        except OpenQuestion as asked:
            before = spec
            for question in asked.questions:
                spec = settled(spec, spec.merged(question.proposal.changes), survey)[0]
            if spec == before:
                raise
            accepted += asked.questions
