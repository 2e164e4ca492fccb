"""The command's flags become a Spec."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from shapley_core.analysis.api import with_options
from shapley_core.analysis.spec import Segments, Spec
from shapley_core.analysis.study.settle import settled
from shapley_core.command.terminal import say
from shapley_core.errors import ChoiceError, DataError
from shapley_core.survey import Stack, Survey, find_grid
from shapley_core.survey.prepare.grids import edits

_AS_IN_PYTHON = (
    "outcome", "drivers", "weight", "controls", "categorical", "respondent", "model", "missing",
    "resamples", "seed", "max_weight", "drop_straightliners", "performance", "not_actionable",
    "real_drivers", "other_outcomes",
)  # fmt: skip
_OF_THE_OUTCOME = ("level", "lower_is_better", "split_outcome")
"""Set once the outcome is scored, as a change of its scoring drops them."""


def given(asked: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(asked, name)) is not None}


def chosen(asked: Namespace, survey: Survey, spec: Spec) -> Spec:
    """`spec` with what the flags override."""
    options: dict[str, Any] = given(asked, _AS_IN_PYTHON) | (
        {"controls": []} if asked.no_controls else {}
    )
    options["stack"] = _stack(asked, survey, spec.stack)
    options["same_brands"] = spec.same_brands | dict(asked.same_brand)
    options["brands_with_gaps"] = [*spec.brands_with_gaps, *asked.keep_brand]
    if asked.theme:
        options["themes"] = {name: items for name, *items in asked.theme}
    averages = spec.averages | {name: items for name, *items in asked.average}
    spec = with_options(survey, spec, options | {"averages": averages})
    columns = survey.prepare(spec.with_(filters={}))
    spec, dropped = settled(spec, _scoring(asked, columns, spec), survey)
    for note in dropped:
        say(str(note))
    for step in (_segments, _groups, _advice):
        spec = step(asked, columns, spec)
    filters = {name: answers for name, *answers in asked.filter}
    filters |= {name: _range(low, high) for name, low, high in asked.between}
    spec = spec.with_(filters=spec.filters | filters)
    if asked.weight_use and spec.weight:
        spec = spec.merged({"weight_use": {columns.resolve(spec.weight): asked.weight_use}})
    if asked.title:
        spec = spec.with_(deck=spec.deck.with_(title=asked.title))
    focus = (
        {"column": asked.focus_column, "group": asked.focus} if asked.focus_column else asked.focus
    )
    return with_options(
        survey, spec, given(asked, ["benchmark"]) | ({"focus": focus} if focus else {})
    )


def _stack(asked: Namespace, survey: Survey, stack: Stack | None) -> Stack | None:
    changes = asked.swap_sides or asked.rename_brand or asked.rename_question
    if asked.stack or asked.brands or (changes and not (stack or asked.grid_question)):
        stack = find_grid(survey, brands=asked.brands or None)
        if stack is None and not asked.grid_question:
            raise DataError(f"No grid of attributes by brands was found in {survey.name}.")
    if stack and asked.swap_sides:
        stack = edits.swapped(survey, stack)
    for name, *columns in asked.grid_question:
        stack = edits.with_question(survey, stack, list(map(survey.resolve, columns)), name)
    for rename, pairs in (
        (edits.renamed_brand, asked.rename_brand),
        (edits.renamed_question, asked.rename_question),
    ):
        for old, new in pairs:
            stack = stack and rename(stack, old, new)
    return stack


def _range(low: str, high: str) -> dict[str, float | str | None]:
    def end(text: str) -> float | str | None:
        with suppress(ValueError):
            return float(text)
        return text or None

    return {"low": end(low), "high": end(high)}


def _segments(asked: Namespace, columns: Survey, spec: Spec) -> Spec:
    changes = given(asked, ("by", "period", "min_to_model", "min_to_show", "hold_mix", "pair"))
    changes |= {} if asked.as_waves is None else {"waves": asked.as_waves}
    if not changes and asked.rolling is None:
        return spec
    if not (spec.segments or asked.by):
        raise ChoiceError(
            "Waves, periods and smallest groups need a column to compare by. Add --by."
        )
    return spec.with_(segments=(spec.segments or Segments(by=asked.by)).with_(**changes))


def _scoring(asked: Namespace, columns: Survey, spec: Spec) -> Spec:
    for name, *codes in asked.missing_codes:
        spec = spec.recoded(
            name := columns.resolve(name), also_missing=[*spec.recode(name).also_missing, *codes]
        )
    for name, *answers in asked.order:
        spec = spec.recoded(columns.resolve(name), order=answers)
    for name in asked.as_it_is:
        spec = spec.recoded(columns.resolve(name), confirmed=True)
    for name in asked.reverse:
        spec = spec.recoded(columns.resolve(name), reverse=True)
    for end, boxes in (("at_least", asked.top_box), ("at_most", asked.bottom_box)):
        for name, score in boxes:
            if spec.outcome and columns.resolve(name) == columns.resolve(spec.outcome):
                spec = spec.merged({"cut": {end: score}})
            else:
                spec = spec.recoded(columns.resolve(name), **{end: score})
    for name, text in asked.label:
        spec = spec.labelled(columns.resolve(name), text)
    return spec


def _groups(asked: Namespace, columns: Survey, spec: Spec) -> Spec:
    changes: list[tuple[str, dict[str, Any]]] = [
        *((name, {"ranges": {label: _range(*ends)}}) for name, label, *ends in asked.range),
        *((name, {"bands": starts}) for name, *starts in asked.bands),
        *((name, {"merge": {label: answers}}) for name, label, *answers in asked.merge),
        *((name, {"order": groups}) for name, *groups in asked.group_order),
        *((name, {"hide": groups}) for name, *groups in asked.hide),
    ]
    if spec.segments and asked.rolling is not None:
        changes.append((spec.segments.by, {"rolling": asked.rolling}))
    for name, change in changes:
        spec = spec.merged({"groups": {columns.resolve(name): change}})
    return spec


def _advice(asked: Namespace, columns: Survey, spec: Spec) -> Spec:
    spec = spec.with_(**given(asked, _OF_THE_OUTCOME))
    for name, score, scenario in asked.scenario:
        spec = spec.merged({"scenarios": {scenario: {name: score}}})
    routed = dict.fromkeys(asked.routed, True) | dict.fromkeys(asked.not_routed, False)
    return spec.merged(
        {"routed": routed, "better": dict(asked.better), "what_if": dict(asked.what_if)}
    )
