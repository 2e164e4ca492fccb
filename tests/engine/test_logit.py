import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel

from benchmarks import synthetic
from shapley_core.engine import linear
from shapley_core.engine.game import Game
from shapley_core.engine.logit import Logit
from shapley_core.engine.logit_shapley import LogitGame
from tests import brute_force


def data(rows, drivers, cuts, seed=0):
    table = synthetic.linear(np.random.default_rng(seed), rows, np.linspace(0.5, -0.1, drivers))
    return table.drop(columns="y").to_numpy(), np.digitize(table["y"], cuts)


def test_owen_values_with_a_control_match_a_statsmodels_fit_per_subset():
    x, y = data(300, 6, [0.2])
    game = Game((1, 2, 1, 1), ((0, 2), (1,), (3,)))

    def fit(drivers):
        columns = [0, *(1 + game.columns(sorted(drivers)))]
        return sm.Logit(y, sm.add_constant(x[:, columns])).fit(disp=0).prsquared

    expected = brute_force.average_gains(fit, game.themes)
    solution = LogitGame(Logit(x.T, y, np.ones(300)), game, 1).exact().solution
    assert solution.importance == pytest.approx([expected[i] for i in range(4)], abs=1e-8)


def test_the_ordinal_fit_and_its_derivatives_match_statsmodels():
    x, y = data(400, 3, [-1, 0, 0.5, 1.5])
    theirs = OrderedModel(y, x, distr="logit").fit(method="newton", disp=0)
    model = Logit(x.T, y, np.ones(400))
    ours = model.full()
    assert ours.r2[0] == pytest.approx(theirs.prsquared, abs=1e-8)
    assert ours.parameters[0, 4:] == pytest.approx(theirs.params[:3], abs=1e-4)
    information, scores = model.information(ours.parameters[0])
    assert np.sqrt(np.diag(np.linalg.inv(400 * information))[4:]) == pytest.approx(
        theirs.bse[:3], rel=1e-3
    )
    assert scores @ model.weights == pytest.approx(np.zeros(7), abs=1e-5)


def test_weights_equal_repeated_rows():
    x, y = data(200, 3, [-0.5, 0.5])
    times = np.random.default_rng(1).integers(1, 4, 200)
    repeated = Logit(np.repeat(x, times, axis=0).T, np.repeat(y, times), np.ones(times.sum()))
    assert Logit(x.T, y, 0.1 * times).full().r2 == pytest.approx(repeated.full().r2, abs=1e-9)


@pytest.mark.parametrize("themes", [None, ((0, 1, 2, 3), (4, 5, 6), (7,), (8,), (9,))])
def test_sampled_values_lie_within_their_error_of_the_exact_ones(themes):
    x, y = data(500, 10, [0.3])
    game = Game((1,) * 10, themes) if themes else Game.plain([1] * 10)
    logit, matrix = LogitGame(Logit(x.T, y, np.ones(500)), game, 0), np.corrcoef(x.T, y)
    exact = logit.exact().solution.importance
    sampled = logit.sample(matrix, linear.solve(matrix, game, 0), 0, "full").solution
    assert not sampled.exact
    assert 100 * np.abs(sampled.importance - exact).max() / exact.sum() < sampled.error < 0.25


def test_separation_and_twins_leave_the_other_subsets_right():
    x, y = data(200, 2, [0.0])
    x = np.column_stack([x, x[:, 0], y - 0.5 + 0.1 * np.sin(x[:, 1])])
    model = Logit(x.T, y, np.ones(200))
    fits = model.fit(np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]], dtype=bool)).r2
    expected = sm.Logit(y, sm.add_constant(x[:, :2])).fit(disp=0).prsquared
    assert fits == pytest.approx([1, expected, expected], abs=1e-6)
    assert model.separating()[3]
    assert not Logit(x[:, :3].T, y, np.ones(200)).separating().any()
