"""Which of a grid's questions belong together, and which of those are the attributes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from shapley_core.common.words import distinct_names
from shapley_core.survey import language
from shapley_core.survey.batteries import parts_of
from shapley_core.survey.column import Column
from shapley_core.survey.prepare.names import is_number, question_number, wording_of

ATTRIBUTES = "Brand attributes"

T = TypeVar("T")


class _Family(NamedTuple):
    stem: str
    number: str
    form: tuple[bool, ...]


def batteries_of(questions: Mapping[str, Sequence[Column]]) -> dict[str, list[str]]:
    """Questions that share their stem, number and kind of answer. The most are the attributes.

    A questionnaire may also give each attribute a number of its own, or none.
    """
    parts = {
        name: set.intersection(*(set(parts_of(wording_of(column.heading))) for column in columns))
        for name, columns in questions.items()
    }
    uses = Counter(part for own in parts.values() for part in own)
    keys = {}
    for name, columns in questions.items():
        stem = max((part for part in sorted(parts[name]) if uses[part] > 1), key=len, default="")
        form = _commonest((_form(column) for column in columns if column.kind != "empty"), ())
        keys[name] = _Family(stem, _number(name, columns), form[:2] if stem else form)
    sizes = Counter(keys.values())
    all_unworded = all(map(is_number, questions))
    families: dict[_Family, list[str]] = {}
    for name, key in keys.items():
        alone = sizes[key] == 1 and (all_unworded or not is_number(name))
        families.setdefault(key._replace(number="") if alone else key, []).append(name)
    for key, names in families.items():
        rest = [name for name in names if not names_outcome(name)]
        if not (key.stem or key.number) and len(rest) > len(names) / 2:
            families[key] = rest
    ranked = sorted(families.items(), key=lambda family: -len(family[1]))
    titled = [(ATTRIBUTES, names) for _, names in ranked[:1] if len(names) > 1]
    titled += [
        (key.stem or key.number or names[0], names) for key, names in ranked[1:] if len(names) > 2
    ]
    return dict(zip(distinct_names(t for t, _ in titled), (n for _, n in titled), strict=True))


def names_outcome(wording: str) -> bool:
    return language.says("outcome", wording) or language.is_only("overall_word", wording)


def _form(column: Column) -> tuple[bool, ...]:
    """Whether it is answered yes or no, in text, and on more than a short scale."""
    return (
        column.kind == "binary",
        column.scoring.scores is None,
        not column.scale or column.scale[1] > 7,
    )


def _number(name: str, columns: Sequence[Column]) -> str:
    """The question's number, if its columns agree on one. Names such as v17 and v18 do not."""
    numbers = {question_number(column.heading) for column in columns}
    shared = numbers.pop() if len(numbers) == 1 else ""
    return shared or (name.partition("_")[0] if is_number(name) else "")


def _commonest(values: Iterable[T], otherwise: T) -> T:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=otherwise)
