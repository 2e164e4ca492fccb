"""Changes to filters, groups and the grid: each is tried first, so a refusal changes nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.settle import settled
from shapley_core.errors import ShapleyError
from shapley_core.survey import Survey, groups_of
from shapley_core.ui.session import state
from shapley_core.ui.widgets.spec_inputs import bound

T = TypeVar("T")


def attempt(edit: Callable[..., Spec], *arguments: Any) -> None:
    """Go on with `edit(spec, *arguments)`, or say why the survey cannot take it."""
    survey, before = state.need_survey(), state.spec()
    try:
        after = edit(before, *arguments)
        prepared = survey.prepare(settled(before, after, survey)[0])
        for name, groups in after.groups.items():
            if groups != before.groups.get(name) and name in prepared:
                groups_of(prepared[name])
    except ShapleyError as error:
        state.notify(str(error))
    else:
        state.set_spec(after)


def editing(key: str, value: T, edit: Callable[[Spec, T], Spec]) -> dict[str, Any]:
    """A widget's `key` and `on_change`. It shows `value`, and attempts `edit` with a new one."""
    return bound(key, value, lambda new: attempt(edit, new))


def everyone() -> Survey:
    """The survey as prepared, before any filter."""
    return state.need_survey().prepare(state.spec().preparation.with_(filters={}))
