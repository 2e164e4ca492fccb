"""Several columns end to end: a question over its brands, or over its waves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from shapley_core.survey.cells import Cells, Value, small, written
from shapley_core.survey.column import Column, Heading
from shapley_core.survey.decision import scored
from shapley_core.survey.evidence import Evidence
from shapley_core.survey.words import spelling


def joined(heading: Heading, parts: Sequence[Column | None], sizes: Sequence[int]) -> Column:
    """One column from several, scored as a whole. None stands for that many blank rows.

    Parts that code their answers differently are first put into the codes of the first.
    """
    answered = [part for part in parts if part and part.kind != "empty"]
    ticks = any(part.scoring.blank == 0 for part in answered)
    binary = all(part.kind == "binary" for part in answered)
    as_ticks = ticks or (binary and not all(same_codes(answered[0], part) for part in answered))

    def cells_of(part: Column | None, size: int) -> Cells:
        if part is None or part.kind == "empty":
            nobody_ticked = ticks and part is not None and not part.cells.filled.any()
            return Cells(np.zeros(int(nobody_ticked)), np.full(size, nobody_ticked - 1, np.int8))
        if as_ticks and part.kind == "binary":
            return Cells.of(part.scores())
        if as_ticks or same_codes(answered[0], part):
            return part.cells
        return _translated(part, answered[0])

    whole = _concatenated([cells_of(part, size) for part, size in zip(parts, sizes, strict=True)])
    column = scored(Evidence(heading, lambda: whole))
    # The parts' neighbours may have shown that the scale reaches past the answers given.
    scales = [one.scale for one in (column, *answered) if one.kind == "scale" and one.scale]
    if len(scales) > len(answered) and not any(p.scoring.from_words for p in (column, *answered)):
        ends = float(np.min(scales)), float(np.max(scales))
        return replace(column, scoring=column.scoring.with_(scale=ends))
    return column


def same_codes(first: Column, other: Column) -> bool:
    """Whether a raw value means the same in both columns."""
    ours, theirs = first.cells.labels, other.cells.labels
    if not ours and not theirs:
        return first.cells.is_text == other.cells.is_text or not (
            first.scoring.from_words or other.scoring.from_words
        )
    return first.cells.is_text == other.cells.is_text and {
        code: spelling(label) for code, label in ours.items()
    } == {code: spelling(label) for code, label in theirs.items()}


def _translated(part: Column, model: Column) -> Cells:
    """The part's answers in the model's codes: matched by wording, or else by their scores."""
    by_score = part.scoring.scores is not None and model.scoring.scores is not None
    shift = model.scale[0] - part.scale[0] if part.scale and model.scale else 0
    if part.scale and model.scale and part.scale[1] + shift != model.scale[1]:
        shift = 0
    known = [a for a in model.answers() if a.score is not None]
    scores: dict[float | None, Value] = {a.score: a.value for a in known}
    wordings = {spelling(a.label): a.value for a in model.answers() if a.missing or not by_score}
    if model.cells.is_text and model.scoring.from_words and not model.cells.labels:
        wordings |= {spelling(a.label): a.value for a in known}
    turned = bool(model.scoring.from_words and model.scale)
    spare = max([1000.0, *(a.value for a in model.answers() if isinstance(a.value, float))])
    values: list[Value] = []
    labels, missing = dict(model.cells.labels), set(model.cells.declared_missing)
    places, answers = part.distribution
    for answer in answers:
        score = answer.score + shift if by_score and answer.score is not None else None
        value = wordings.get(spelling(answer.label), scores.get(score))
        if value is None and model.cells.is_text:
            value = answer.label if score is None or turned else written(score)
        elif value is None and score is not None:
            value = sum(model.scale or ()) - score if turned else score
        elif value is None:
            value = spare = spare + 1
            labels[value] = answer.label
        if answer.missing:
            missing.add(value)
        values.append(value)
    return replace(
        model.cells,
        values=np.array(values, model.cells.values.dtype),
        codes=part.cells.spread(places[:-1], -1),
        labels=labels,
        declared_missing=frozenset(missing),
    )


def _concatenated(parts: Sequence[Cells]) -> Cells:
    parts = [
        part if part.codes is not None else Cells.coded(*pd.factorize(pd.Series(part.values)))
        for part in parts
    ]
    filled = [part for part in parts if len(part.values)] or parts[:1]
    values = [part.values for part in filled]
    if len({array.dtype.kind for array in values}) > 1:
        values = [np.array([written(value) for value in array], object) for array in values]
    moved, distinct = pd.factorize(np.concatenate(values))
    moved, start, codes = small(moved, len(distinct)), 0, []
    for part in parts:
        codes.append(part.spread(moved[start : start + len(part.values)], -1))
        start += len(part.values)
    return Cells(
        np.asarray(distinct, values[0].dtype),
        np.concatenate(codes),
        {code: label for part in parts for code, label in part.labels.items()},
        frozenset(code for part in parts for code in part.declared_missing),
        ordered=filled[0].ordered,
        comma_file=filled[0].comma_file,
    )
