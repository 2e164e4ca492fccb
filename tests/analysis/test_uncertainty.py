"""Short runs of the simulations in docs/validation.md, with room for their own chance error."""

import numpy as np
import pytest

import shapley_core as sc
from benchmarks import synthetic, validation
from benchmarks.synthetic import names


@pytest.mark.parametrize(
    "design",
    [
        "Weighted, 600 people",
        "200 people, 6 rows each",
        "EM, 600 people, 15% blanks",
        "Themes, 600 people",
        "Logistic, 600 people",
    ],
)
def test_intervals_cover_the_true_share(design):
    held = validation.coverage(*validation.DESIGNS[design], 60, resamples=200, population=60_000)
    assert 0.89 <= held.mean() <= 0.99


def test_noise_is_seldom_marked_as_real():
    rate, low, _ = validation.noise(*validation.DESIGNS["200 people, 6 rows each"], 60, 200)
    assert rate <= 0.07
    assert low > 0, "An interval above zero is no test: noise has one too."


def test_copies_of_a_person_do_not_narrow_the_intervals():
    table = synthetic.linear(np.random.default_rng(0), 200).assign(person=np.arange(200))

    def width(rows, **options):
        found = sc.analyze(rows, outcome="y", drivers=names(6), **options).table
        return (found["share_high"] - found["share_low"]).mean()

    copies = table.loc[table.index.repeat(4)]
    assert width(copies, respondent="person") == pytest.approx(width(table))
    assert width(copies) == pytest.approx(width(table) / 2, rel=0.1)


def test_equal_drivers_tie_and_a_clear_leader_does_not():
    table = synthetic.linear(np.random.default_rng(1), 1500, (0.7, 0.3, 0.3, 0.1, 0.0))
    result = sc.analyze(table, outcome="y", drivers=names(5))
    assert result.ties.loc["x1"].tolist() == [True, False, False, False, False]
    assert result.ties.loc["x2"].tolist() == [False, True, True, False, False]
    assert result.table["rank_low"].tolist()[:3] == [1, 2, 2]
    assert result.table["rank_high"].tolist()[:3] == [1, 3, 3]
    assert result.table["top_three"].tolist() == pytest.approx([1, 1, 1, 0, 0], abs=0.01)


def test_a_suppressor_is_not_taken_for_noise():
    signal, clutter, noise = np.random.default_rng(2).standard_normal((3, 500))
    table = synthetic.frame(np.column_stack([signal + clutter, clutter]), signal + 0.5 * noise)
    assert not sc.analyze(table, outcome="y", drivers=names(2)).table["noise"].any()
