from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import validation
from shapley_core.common import progress
from shapley_core.engine import linear, pool, subsets, tree
from shapley_core.engine.game import Game, entry_orders, exact_design, latin_square, subset_count
from tests import brute_force


def matrix(columns, seed=0):
    return validation.hard_matrix(np.random.default_rng(seed), "correlated", columns)


def r2(correlations, columns):
    link = correlations[columns, -1]
    return link @ np.linalg.solve(correlations[np.ix_(columns, columns)], link)


@st.composite
def games(draw):
    widths = draw(st.lists(st.sampled_from([1, 1, 1, 2, 3]), min_size=1, max_size=6))
    homes = draw(st.lists(st.integers(0, 3), min_size=len(widths), max_size=len(widths)))
    themes = [tuple(i for i, home in enumerate(homes) if home == one) for one in set(homes)]
    return Game(tuple(widths), tuple(themes))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(games(), st.integers(0, 99))
def test_values_are_the_mean_gain_over_all_orders(game, seed):
    correlations = matrix(sum(game.widths), seed)

    def fit(drivers):
        return r2(correlations, game.columns(sorted(drivers)))

    found = brute_force.average_gains(fit, game.themes)
    expected = [found[driver] for driver in range(game.size)]
    assert tree.values(correlations[None], game)[0] == pytest.approx(expected, abs=1e-12)
    design = exact_design(game)
    assert len(design.subsets) == subset_count(game)
    fits = np.array([fit(np.flatnonzero(subset)) for subset in design.subsets])
    assert fits @ design.credit == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("widths", [[1] * 22, [3, 1, 2] + [1] * 11, [2] * 9])
def test_a_tree_cut_into_branches_equals_one_walked_whole(widths):
    game, correlations = Game.plain(widths), matrix(sum(widths))
    whole = tree.values(np.array([correlations] * 2), game)
    assert tree.values(correlations[None], game)[0] == pytest.approx(whole[1], abs=1e-12)


def test_thirty_uncorrelated_drivers_each_get_their_own_r2_exactly():
    link = np.linspace(0.02, 0.25, 30)
    correlations = np.eye(31)
    correlations[-1, :-1] = correlations[:-1, -1] = link
    solution = linear.solve(correlations, Game.plain([1] * 30), 0)
    assert solution.exact
    assert solution.importance == pytest.approx(link**2, abs=1e-11)


@pytest.mark.parametrize("drivers", [31, 200])
def test_a_large_game_is_sampled_to_its_bound(drivers):
    """Independent blocks add up, so each block's exact values are those of the whole."""
    correlations, expected = np.eye(drivers + 1), []
    for block in np.array_split(np.arange(drivers), drivers // 5):
        part = matrix(len(block), block[0])
        correlations[np.ix_(block, block)] = part[:-1, :-1]
        correlations[-1, block] = correlations[block, -1] = part[:-1, -1] / np.sqrt(drivers / 5)
        players = list(range(len(block)))
        found = brute_force.average_gains(lambda s, m=part: r2(m, sorted(s)), [players])
        expected += [found[player] / (drivers / 5) for player in players]
    solution = linear.solve(correlations, Game.plain([1] * drivers), 0)
    assert not solution.exact
    assert (
        100 * np.abs(solution.importance - expected).max() / sum(expected) < solution.error < 0.05
    )


@pytest.mark.parametrize("kind", ["near-duplicates", "suppressors"])
@pytest.mark.parametrize("themes", [None, (tuple(range(11)), (11, 12), (13,), (14,), (15,))])
def test_the_sampling_bound_holds_on_hard_games(kind, themes):
    held, worst = validation.bound(kind, 1 if themes else 4, drivers=16, themes=themes)
    assert held == 1
    assert worst < 0.05


def test_sampled_resamples_vary_as_exact_ones_do():
    rng = np.random.default_rng(0)
    rows = rng.multivariate_normal(np.zeros(19), matrix(18), 400)
    resamples = np.array([np.corrcoef(rng.choice(rows, 400).T) for _ in range(64)])
    game, sample = Game.plain([1] * 18), np.corrcoef(rows.T)
    found = linear.resampled(resamples, sample, game, tree.values(sample[None], game)[0], 0)
    assert found.std(axis=0) == pytest.approx(tree.values(resamples, game).std(axis=0), rel=0.05)


def test_mean_fit_by_size_follows_from_the_gains():
    correlations, drivers = matrix(7), range(7)
    expected = [
        [
            np.mean([r2(correlations, list(s)) for s in combinations(drivers, k) if j in s])
            for k in range(1, 8)
        ]
        for j in drivers
    ]
    gains = tree.gains_by_size(correlations[None], Game.plain([1] * 7))[0]
    np.testing.assert_allclose(subsets.fit_by_size(gains, 0.0), expected, atol=1e-12)


def test_sampled_dominance_is_close_to_exact():
    game, correlations = Game.plain([1] * 12), matrix(12)
    exact = subsets.dominance(lambda models: subsets.additions(correlations, game, models), 12)
    sampled = subsets.sampled_dominance(correlations, game, 0)
    np.testing.assert_allclose(sampled.wins, exact.wins, atol=0.03)
    np.testing.assert_allclose(sampled.coefficient_by_size, exact.coefficient_by_size, atol=0.01)


def test_orders_are_balanced_and_keep_themes_together():
    rng = np.random.default_rng(0)
    assert (np.sort(latin_square(9, rng), axis=0) == np.arange(9)[:, None]).all()
    for order in entry_orders(Game((1,) * 6, ((0, 4, 5), (1,), (2, 3))), rng):
        assert np.ptp(np.argsort(order)[[0, 4, 5]]) == 2


def test_concurrent_callers_get_the_serial_answers():
    game, matrices = Game.plain([1] * 19), [matrix(19, seed) for seed in range(8)]
    serial = [linear.solve(one, game, 0).importance for one in matrices]
    with ThreadPoolExecutor(8) as callers:
        together = list(callers.map(lambda one: linear.solve(one, game, 0).importance, matrices))
    np.testing.assert_array_equal(together, serial)


def test_a_watcher_sees_progress_and_can_stop_the_work():
    started, seen = [], []

    def watcher(fraction):
        seen.append(fraction)
        if fraction >= 0.55:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watching(watcher):
        for stage in progress.stages([0, 100]):
            list(pool.run(started.append, range(stage, stage + 100)))
    assert seen == sorted(seen)
    assert 110 <= len(started) <= 110 + 2 * pool.WORKERS
