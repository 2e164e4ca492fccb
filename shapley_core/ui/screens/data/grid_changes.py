"""What a change to the brand grid does to the rest of the Spec."""

from shapley_core.analysis.spec import Spec
from shapley_core.survey import BRAND, Range, Stack
from shapley_core.survey.prepare.grids import edits
from shapley_core.survey.prepare.preparation import Answers


def stacked(spec: Spec, stack: Stack | None) -> Spec:
    """A change to the scoring that was made for every brand's column passes to their question."""
    if stack is None or not (stack.questions and stack.brands):
        return spec.with_(stack=None)
    recodes = dict(spec.recodes)
    for question, names in stack.questions.items():
        own = {recodes.get(name) for name in names if name}
        if question not in stack.choices and len(own) == 1 and (shared := own.pop()):
            recodes.setdefault(question, shared)
            recodes = {name: recode for name, recode in recodes.items() if name not in names}
    wanted = spec.filters.get(BRAND)
    if spec.stack and isinstance(wanted, tuple) and not set(wanted) & set(stack.brands):
        spec = spec.with_(filters={n: one for n, one in spec.filters.items() if n != BRAND})
    return spec.with_(stack=stack, recodes=recodes)


def question_renamed(spec: Spec, stack: Stack, old: str, new: str) -> Spec:
    """The question keeps its role and every other choice about it."""
    renamed = edits.renamed_question(stack, old, new)
    name = list(renamed.questions)[list(stack.questions).index(old)]
    return stacked(spec.renamed({old: name}).labelled(name, None), renamed)


def brand_renamed(spec: Spec, stack: Stack, old: str, new: str) -> Spec:
    renamed = edits.renamed_brand(stack, old, new)
    name = renamed.brands[stack.brands.index(old)]

    def follow(answers: Answers) -> list[str | float]:
        return [name if answer == old else answer for answer in answers]

    changes: dict[str, object] = {"brands_with_gaps": follow(spec.brands_with_gaps)}
    if (wanted := spec.filters.get(BRAND)) and not isinstance(wanted, Range):
        changes["filters"] = {BRAND: follow(wanted)}
    if groups := spec.groups.get(BRAND):
        merge = {group: follow(members) for group, members in groups.merge.items()}
        own = {"merge": merge, "order": follow(groups.order), "hide": follow(groups.hide)}
        changes["groups"] = {BRAND: own}
    return stacked(spec.merged(changes), renamed)
