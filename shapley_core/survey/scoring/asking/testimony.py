"""What people's other answers say about a column's scoring, in any language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shapley_core.survey.cells import Floats, Mask, Rows
from shapley_core.survey.scoring import thresholds as t


def standardised(columns: Floats) -> Floats:
    """[column, row] in standard deviations, with 0 for a blank."""
    given = ~np.isnan(columns)
    n = np.maximum(given.sum(axis=1, keepdims=True), 1)
    centred = np.where(given, columns - np.nansum(columns, axis=1, keepdims=True) / n, 0)
    return np.asarray(centred / np.sqrt(np.maximum((centred**2).sum(1, keepdims=True) / n, 1e-300)))


def links(scores: Floats, witnesses: Floats) -> Floats:
    """The correlation with each witness, or 0 where chance could explain it."""
    return _links(scores, standardised(witnesses), ~np.isnan(witnesses))


def _links(scores: Floats, theirs: Floats, given: Mask) -> Floats:
    own = standardised(scores[None])[0]
    both = np.maximum(np.count_nonzero(given & ~np.isnan(scores), axis=1), 1)
    found = theirs @ own / both
    return np.asarray(np.where(np.abs(found) * np.sqrt(both) > t.LINK_Z, found, 0))


def off_the_scale(scores: Floats, disputed: Mask, witnesses: Floats, given: Mask) -> float:
    """How much more surprising the disputed rows are as an end point than as no answer.

    People at an end point carry on the scale's trend in their other answers. People who gave no
    answer are like everyone else. `witnesses` are standardised, and `given` marks their answers.
    """
    if not len(witnesses):
        return 0.0
    rest = np.where(disputed, np.nan, scores)
    weights = _links(rest, witnesses, given)
    heard = weights**2 @ given
    says = np.where(heard > 0, weights @ witnesses, np.nan)
    on, off = ~np.isnan(rest + says), disputed & ~np.isnan(says)
    if not (off.any() and on.any() and np.ptp(rest[on]) and says[on].std()):
        return 0.0
    low, high, place = rest[on].min(), rest[on].max(), np.median(scores[off])
    if scores[off].min() < low and scores[off].max() > high:
        return 0.0  # Both ends together would look like everyone else.
    says = (says - says[on].mean()) / says[on].std()
    slope = np.mean(says[on] * rest[on]) / rest[on].var()
    # A trend that barely stands above chance was partly chosen by chance.
    slope *= max(0.0, 1 - t.TREND_Z**2 / max(slope**2 * rest[on].var() * on.sum(), 1e-9))
    trend = slope * (np.clip(place, low - 0.5, high + 0.5) - rest[on].mean())
    # Where the scale levels off before its end, the nearest point shows that better than a line.
    nearest = says[on & (rest == np.clip(place, low, high))]
    if len(nearest):
        reach = nearest.mean() * np.sign(trend) + abs(slope) / 2 + 1 / np.sqrt(len(nearest))
        trend = np.sign(trend) * np.clip(reach, 0, abs(trend))
    # Those who gave few of the other answers can show only that much of the trend.
    trend *= min(1.0, heard[off].mean() / heard[on].mean())
    found = says[off].mean()
    shortfall = max(0.0, (trend - found) * np.sign(trend))
    overshoot = max(0.0, found * np.sign(trend))
    return float((shortfall**2 - overshoot**2) / (2 * (1 / off.sum() + t.TREND_ERROR**2)))


@dataclass(frozen=True)
class Order:
    scores: Floats
    """For each answer. Which end is the high one is not known."""
    is_clear: bool
    """It stands above noise, and above the next best order. That of a list of brands does not."""
    strength_of: Callable[[Floats], tuple[float, float]]
    """For other scores: how much of this order's strength they have, from about 0 to 1, and how
    much of that is their own, and not from being like it."""


def order_of(items: Sequence[Rows], size: int, witnesses: Floats) -> Order:
    """The scores for the items' shared answers that give the largest sum of squared covariances,
    with each other's answers and with the witnesses. `items` holds each row's answer, or -1."""
    chose = np.array([answers == np.arange(size)[:, None] for answers in items], float)
    shares = chose.sum(axis=(0, 2)) / max(chose.sum(), 1)
    root = np.sqrt(np.maximum(shares, t.RARE_ANSWER))
    given = chose.sum(axis=1, keepdims=True)
    centred = chose - given * chose.sum(2, keepdims=True) / np.maximum(
        given.sum(2, keepdims=True), 1
    )
    centred /= root[:, None]
    together, noise, sources = np.zeros((size, size)), 0.0, 1
    for i, own in enumerate(centred):
        others = np.vstack([*np.delete(centred, i, axis=0), standardised(witnesses)])
        products = own @ others.T
        together += products @ products.T
        noise += (own**2).sum(axis=0) @ (others**2).sum(axis=0) / (size - 1)
        sources += len(others)
    strengths, vectors = np.linalg.eigh(together)
    scores = vectors[:, -1] / root
    scored = np.append(scores, np.nan)[np.array(items)]
    link = max(
        np.abs(links(own, np.vstack([np.delete(scored, i, axis=0), witnesses]))).max(initial=0)
        for i, own in enumerate(scored)
    )
    first, second = max(strengths[-1] - noise, 1e-12), strengths[-2] - noise
    above_noise = strengths[-1] > t.ABOVE_NOISE * (1 + np.sqrt(size / sources)) ** 2 * noise
    alone = second < t.SECOND_ORDER * first or link > t.STRONG_LINK

    def strength_of(other: Floats) -> tuple[float, float]:
        vector = (other - shares @ other) * root
        vector /= max(float(np.linalg.norm(vector)), 1e-12)
        strength = float((vector @ together @ vector - noise) / first)
        return strength, strength - float(vector @ vectors[:, -1]) ** 2

    return Order(scores, bool(above_noise and alone and link > t.WEAK_LINK), strength_of)
