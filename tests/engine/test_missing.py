import numpy as np
import pandas as pd
import pytest

from benchmarks import synthetic
from shapley_core.engine import missing, moments
from shapley_core.engine.em import EM
from shapley_core.engine.moments import Draws


def data(rows=300, blanks=0.2):
    rng = np.random.default_rng(0)
    table = synthetic.blanked(rng, synthetic.linear(rng, rows, (0.5, 0.3, 0.2)), blanks)
    return np.ascontiguousarray(np.vstack([np.ones(rows), table.T])), rng.uniform(0.5, 2, rows)


def textbook_em(x, weights):
    mean, covariance = np.nanmean(x, axis=0), np.eye(x.shape[1])
    for _ in range(60):
        filled, extra = x.copy(), np.zeros_like(covariance)
        for row, weight in zip(filled, weights, strict=True):
            m = np.isnan(row)
            slope = covariance[np.ix_(m, ~m)] @ np.linalg.inv(covariance[np.ix_(~m, ~m)])
            row[m] = mean[m] + slope @ (row[~m] - mean[~m])
            extra[np.ix_(m, m)] += weight * (
                covariance[np.ix_(m, m)] - slope @ covariance[np.ix_(~m, m)]
            )
        mean = np.average(filled, axis=0, weights=weights)
        covariance = np.cov(filled.T, aweights=weights, ddof=0) + extra / weights.sum()
    return covariance


def test_weighted_em_matches_the_textbook():
    columns, weights = data(120)
    expected = textbook_em(columns[1:].T, weights)
    np.testing.assert_allclose(EM(columns, weights).covariance, expected, atol=1e-7)


def test_pairwise_weights_equal_repeated_rows():
    columns, weights = data()
    times = np.round(2 * weights).astype(int)
    expected = pd.DataFrame(np.repeat(columns[1:].T, times, axis=0)).corr()
    found = moments.correlation(missing.Pairwise(columns, times * 1.0).covariance)
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("method", "blanks", "tolerance"),
    [(missing.Complete, 0, 1e-12), (EM, 0.2, 0.004), (missing.Pairwise, 0.2, 1e-12)],
)
def test_a_resample_is_the_estimate_on_the_people_drawn(method, blanks, tolerance):
    columns, weights = data(blanks=blanks)
    person = np.arange(300) // 3
    draws = Draws.of(person, 3, 0)
    assert (draws.counts.sum(axis=1) == 100).all()
    assert (pd.Series(draws.unit).groupby(person).nunique() == 1).all()
    resampled = next(method(columns, weights).resampled(draws))
    for counts, found in zip(draws.counts, resampled, strict=True):
        rows = np.repeat(np.arange(300), counts[draws.unit])
        expected = method(np.ascontiguousarray(columns[:, rows]), weights[rows]).covariance
        np.testing.assert_allclose(found, expected, atol=tolerance)


def test_resampling_a_part_of_a_large_survey_gives_the_same_spread(monkeypatch):
    columns, weights = data(9000)
    em, draws = EM(columns, weights), Draws.of(np.arange(9000), 300, 0)
    whole = np.concatenate(list(em.resampled(draws))).std(axis=0)
    monkeypatch.setattr(missing, "MAX_RESAMPLED_ROWS", 3000)
    np.testing.assert_allclose(
        np.concatenate(list(em.resampled(draws))).std(axis=0), whole, rtol=0.2
    )


def test_imputations_keep_the_answers_and_the_fitted_covariance():
    columns, weights = data(4000, 0.3)
    em = EM(columns, weights)
    filled, shared, source = em.imputed(0)
    given = ~np.isnan(columns[:, source])
    np.testing.assert_array_equal(filled[given], columns[:, source][given])
    np.testing.assert_allclose(np.bincount(source, shared), weights)
    np.testing.assert_allclose(np.cov(filled[1:], aweights=shared), em.covariance, atol=0.025)
