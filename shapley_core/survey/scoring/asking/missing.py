"""Whether some answers are points of the scale, or codes for no answer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from shapley_core.common.questions import Question
from shapley_core.survey.cells import Mask
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.asking.hearing import (
    Hearing,
    confirming,
    differing,
    missing_as,
    named,
    option,
    tally,
)
from shapley_core.survey.scoring.asking.testimony import off_the_scale, standardised
from shapley_core.survey.scoring.scores import Scoring

if TYPE_CHECKING:
    from shapley_core.survey.column import Column


def missing_questions(hearing: Hearing) -> Iterator[Question]:
    """Items whose rival readings dispute the same answers in the same way are heard together."""
    disputes: dict[tuple[str, bool, object], dict[Column, Scoring]] = {}
    for column in (column for column in hearing.columns if column.scoring.scores is not None):
        for rival in (rival for rival in column.scoring.rivals if rival.scores is not None):
            if (answers := differing(column, rival.missing)).any():
                drops = bool(rival.missing[answers].all())
                key = named(column, answers), drops, (rival if drops else column.scoring).scale
                disputes.setdefault(key, {})[column] = rival
    for (names, drops, _), rivals in disputes.items():
        if question := _question(hearing, rivals, names, drops):
            yield question


def _support(hearing: Hearing, rivals: dict[Column, Scoring], drops: bool) -> dict[Column, float]:
    """What the data says for each rival. The disputed answers of other items do not testify."""
    rows = {c: hearing.per_row(c, differing(c, r.missing), False) for c, r in rivals.items()}
    support = dict.fromkeys(rivals, 0.0)
    witnesses = {column: hearing.witnesses(column) for column in rivals}
    everyone = list(dict.fromkeys(one for some in witnesses.values() for one in some))
    place, scores = {witness: i for i, witness in enumerate(everyone)}, hearing.scores(everyone)
    for theirs, witness in zip(scores, everyone, strict=True):
        theirs[rows.get(witness, [])] = np.nan
    given, scores = ~np.isnan(scores), standardised(scores)
    for column, rival in rivals.items():
        if column.kind == "number" and differing(column, rival.missing).sum() > 1:
            continue  # Amounts need not keep to a trend out to their highest few.
        others = [place[witness] for witness in witnesses[column]]
        kept = hearing.per_row(column, (column.scoring if drops else rival).scores, np.nan)
        # Where the same people gave that answer to every item, only the other columns can speak.
        outside = [place[witness] for witness in witnesses[column] if witness not in rows]
        panels = [others] if outside == others else [others, outside]
        heard = (off_the_scale(kept, rows[column], scores[some], given[some]) for some in panels)
        support[column] = max(heard, key=abs) * (1 if drops else -1)
    return support


def _question(
    hearing: Hearing, rivals: dict[Column, Scoring], names: str, drops: bool
) -> Question | None:
    """Asked if the rival is close both before and after the data is heard, or clearly wins after.

    `drops`: the rival leaves out answers that are now scored.
    """
    support = _support(hearing, rivals, drops)
    margins = {column: rival.surprise - column.scoring.surprise for column, rival in rivals.items()}
    members = [column for column in rivals if support[column] > -t.CLOSE or not drops]
    margin = min([t.MOST_MARGIN, *(margins[column] for column in members)])
    # The same people answer each item, so a long battery says no more than a few of its items.
    total = sum(support.values()) * min(1, t.INDEPENDENT_ITEMS / len(support))
    # The data alone never takes away a labelled answer.
    if drops or margin >= t.CLEAR or not any(map(str.isalpha, names)):
        if total <= max(margin, t.CLEAR) and max(margin, margin - total) >= t.CLOSE:
            members = [c for c in members if support[c] > max(margins[c], t.CLEAR)]
            total = sum(support[column] for column in members)
        if not any(_matters(c, differing(c, rivals[c].missing)) for c in members):
            return None
    first, rival = members[0], rivals[members[0]]
    # The battery's other items may have such an answer in a later wave.
    also = {"also_missing": first.cells.values[differing(first, rival.missing)].tolist()}
    changes = {c.name: also for c in hearing.mates(first) if drops and c.scale == rival.scale}
    changes |= {column.name: missing_as(column, rivals[column].missing) for column in members}
    labels = f"Treat {names} as missing", f"Keep {names} as an answer"
    options = confirming(labels[drops], members), option(labels[not drops], changes)
    reason = (rival if drops else first.scoring).reason
    if abs(total) > t.CLOSE:
        like = "everyone else" if (total > 0) == drops else "people at the end of a scale"
        reason += f" Those who chose {names} answer the other questions like {like}."
    return Question(
        "missing",
        tuple(column.name for column in members),
        f"Is {names} an answer on the scale, or does it mean don't know or not applicable?",
        options[::-1] if total > margin else options,
        reason.strip(),
        tally(members),
    )


def _matters(column: Column, disputed: Mask) -> bool:
    counts = column.cells.counts
    lost = counts[disputed & column.scoring.missing].sum() >= t.RARE_ANSWER * counts.sum()
    return bool(lost or counts[disputed].sum() >= max(t.MATTERS, t.MATTERS_SHARE * counts.sum()))
