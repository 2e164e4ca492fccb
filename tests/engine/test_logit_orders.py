import numpy as np
import pytest
import statsmodels.api as sm

from benchmarks import synthetic
from shapley_core.engine import logit_orders
from shapley_core.engine.game import latin_square
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_orders import OrderFitter

WIDTHS = (1, 2, 1, 1, 3, 1, 1, 1)
KINDS = ("ratings", "ordinal", "rare yes", "ticks", "skewed", "twins", "separated", "tiny")


def survey(kind):
    """A control and the drivers' columns, the outcome's levels, and weights."""
    rng, rows = np.random.default_rng(KINDS.index(kind)), 80 if kind == "tiny" else 600
    *x, y = synthetic.ratings(rng, rows, 1 + sum(WIDTHS)).to_numpy().T
    x, level = np.array(x), (y >= (10 if kind == "rare yes" else 7)) * 1
    if kind == "ordinal":
        level = np.unique(y, return_inverse=True)[1]
    elif kind == "ticks":
        x = (x >= rng.integers(6, 11, (len(x), 1))) * 1.0
    elif kind == "skewed":
        x = np.exp(x / 2)
    elif kind == "twins":
        x[1], x[4], x[9] = x[5], x[10] + x[11], level * (rng.random(rows) < 0.04)
    elif kind == "separated":
        x[5] = level + 0.2 * rng.random(rows)
    x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
    return x, level, rng.uniform(0.5, 2, rows)


def along(order):
    """The columns of each model along an order, the control first."""
    inside = np.repeat(np.argsort(order), WIDTHS) < np.arange(len(order) + 1)[:, None]
    return np.pad(inside, ((0, 0), (1, 0)), constant_values=True)


@pytest.mark.parametrize("kind", KINDS)
def test_gains_and_each_rows_part_in_them_are_those_of_newtons_method(kind):
    model = Logit(*survey(kind))
    fitter, orders = OrderFitter(model, 1, WIDTHS), latin_square(8, np.random.default_rng(0))
    walks = fitter.fit(orders)
    gains, credited = [], 0.0
    for order, r2 in zip(orders, walks.r2, strict=True):
        credit = np.diff(np.eye(9), axis=1)[:, np.argsort(order)]
        exact = model.fit(along(order), credit)
        gains.append([r2 @ credit, exact.r2 @ credit])
        credited += exact.credited / 8
    ours, theirs = np.mean(gains, axis=0)
    assert 100 * np.abs(ours - theirs).max() / theirs.sum() < 0.02
    if kind != "separated":
        assert np.std(fitter.credited([walks]) - credited) < 0.05 * credited.std()


@pytest.mark.parametrize("passes", [0, 8])
def test_fits_match_statsmodels_whether_or_not_they_settle(passes, monkeypatch):
    monkeypatch.setattr(logit_orders, "_MAX_PASSES", passes)
    x, level, _ = survey("ratings")
    order = np.array([4, 0, 7, 1, 3, 2, 6, 5])
    expected = [
        sm.Logit(level, sm.add_constant(x[inside].T)).fit(disp=0).prsquared
        for inside in along(order)
    ]
    found = OrderFitter(Logit(x, level, np.ones(len(level))), 1, WIDTHS).fit(order[None])
    assert found.r2[0] == pytest.approx(expected, abs=1e-4)
