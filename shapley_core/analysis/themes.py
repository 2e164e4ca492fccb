"""Themes proposed from how the drivers cluster, where the questionnaire gives none."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from shapley_core.analysis.result import Result
from shapley_core.common.words import distinct_names
from shapley_core.engine import moments

_LEAST_DRIVERS = 12
_MARGIN = 1.05


def propose_themes(result: Result) -> dict[str, tuple[str, ...]]:
    """Each theme is named after its most typical item. None is proposed for a few drivers, for
    drivers in several batteries, or where they do not fall into groups.

    There are as many as there are components of the drivers' correlations beyond the largest
    that unrelated columns would give, (1 + √(p/n))².
    """
    base = result.base
    places = [i for i, term in enumerate(result.roles.drivers) if not term.categorical]
    terms = [result.roles.drivers[i] for i in places]
    if len(terms) < _LEAST_DRIVERS or len({term.column.battery for term in terms} - {None}) > 1:
        return {}
    index = base.first_columns[places] - 1
    among = np.abs(moments.correlation(result.fit.estimator.covariance)[np.ix_(index, index)])
    values, vectors = np.linalg.eigh(among)
    # What all the items share takes its part of each one's variance, and lowers the noise with it.
    unshared = (len(terms) - values[-1]) / (len(terms) - 1)
    chance = _MARGIN * unshared * (1 + np.sqrt(len(terms) / base.effective_people)) ** 2
    count = min(int((values > max(chance, 0.9)).sum()), len(terms) // 3)
    if count < 2:
        return {}
    loadings = vectors[:, -count:] * np.sqrt(values[-count:])
    cluster = fcluster(linkage(loadings + 1e-12, "average", "cosine"), count, "maxclust")
    groups = [np.flatnonzero(cluster == number) for number in dict.fromkeys(cluster.tolist())]
    groups = [own for own in groups if len(own) > 1]
    typical = [own[among[np.ix_(own, own)].sum(axis=1).argmax()] for own in groups]
    names = distinct_names(f"{terms[i].label} and similar" for i in typical)
    return {
        name: tuple(terms[i].name for i in own) for name, own in zip(names, groups, strict=True)
    }
