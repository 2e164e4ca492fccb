"""The split of a gap, against statsmodels and against planted truths."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.oaxaca import OaxacaBlinder

import shapley_core as sc
from benchmarks import comparisons
from benchmarks.comparisons import DRIVERS, MOVED, Design
from tests.analysis.segments.surveys import PLAIN, STACKED, WEIGHTED, drawn, mean


def test_two_unweighted_groups_match_statsmodels_pooled_decomposition():
    design = Design((200, 260))
    table = drawn(design, MOVED)
    gap = design.compare(table, resamples=0).gap(1, 2)
    exog = np.column_stack([table["group"] - 1, table[DRIVERS], np.ones(len(table))])
    model = OaxacaBlinder(table["points"].to_numpy(), exog, 0, hasconst=True, swap=False)
    unexplained, explained, total = model.two_fold(two_fold_type="pooled").params
    found = gap.unexplained, gap.table["contribution"].sum(), gap.total
    assert found == pytest.approx((-unexplained, -explained, -total))
    assert gap.mix == 0


@pytest.mark.parametrize(
    ("design", "by", "a", "b"),
    [(WEIGHTED, "group", 1, 3), (STACKED, "group", 3, 2), (STACKED, "brand", "A", "C")],
)
def test_weighted_and_stacked_gaps_match_a_regression_on_all_the_groups(design, by, a, b):
    design = replace(design, blanks=0.02)
    table = drawn(design, MOVED)
    table["age"] = np.random.default_rng(0).normal(
        40 + 5 * table["group"] + table["points"] / 20, 8
    )
    held = ["age", "brand"] if design.brands > 1 else ["age"]
    gap = design.compare(table, by=by, controls=held, missing="listwise", resamples=0).gap(a, b)

    dummies = pd.get_dummies(table[list({"brand", by})].astype(str), drop_first=True, dtype=float)
    table = table.join(dummies)
    complete = table.dropna()
    exog = sm.add_constant(complete[[*DRIVERS, "age", *dummies]])
    slopes = sm.WLS(complete["points"], exog, complete["weight"]).fit().params

    def change(name):
        return mean(table[table[by] == b], name) - mean(table[table[by] == a], name)

    controls = ["age", *(name for name in dummies if not name.startswith(by))]
    parts = [slopes[name] * change(name) for name in DRIVERS]
    assert gap.table["contribution"].tolist() == pytest.approx(parts)
    assert gap.table["change"].tolist() == pytest.approx(list(map(change, DRIVERS)))
    assert gap.mix == pytest.approx(sum(slopes[name] * change(name) for name in controls))
    assert gap.total == pytest.approx(change("points"))


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.integers(0, 99), st.sampled_from([PLAIN, STACKED]), st.sampled_from([0, 0.2]), st.booleans()
)
def test_the_parts_add_up_and_so_do_the_steps(seed, design, blanks, waves):
    design = replace(design, blanks=blanks)
    table = drawn(design, MOVED, seed)
    found = design.compare(
        table, waves=waves, categorical=["x3"], themes={"A": ["x1", "x3"]}, resamples=0
    )
    first, second, both = found.gap(1, 2), found.gap(2, 3), found.gap(1, 3)
    assert both.total == pytest.approx(
        found.levels["value"].iloc[2] - found.levels["value"].iloc[0]
    )
    for parts in (both.table, both.themes):
        assert parts["contribution"].sum() + both.mix + both.unexplained == pytest.approx(
            both.total
        )
    steps = first.table["contribution"] + second.table["contribution"]
    assert steps.tolist() == pytest.approx(both.table["contribution"].tolist())
    assert found.gap(3, 1).unexplained == pytest.approx(-both.unexplained)


def test_a_driver_that_did_not_move_contributes_nothing():
    design = Design((200, 200))
    table = drawn(design, MOVED)
    table.loc[200:, "x2"] = table["x2"][:200].to_numpy()
    assert design.compare(table).gap(1, 2).table.at["x2", "contribution"] == pytest.approx(
        0, abs=1e-9
    )


def test_a_routed_driver_counts_only_for_those_who_were_asked():
    rng = np.random.default_rng(0)
    wave, met = np.repeat([1, 2], 3000), rng.random(6000) < 0.3
    staff, price = rng.normal(size=(2, 6000))
    staff -= wave == 2
    y = price + 2 * met * staff + rng.normal(size=6000)
    table = pd.DataFrame(
        {"wave": wave, "staff": np.where(met, staff, np.nan), "price": price, "y": y}
    )
    found = sc.compare(
        table,
        by="wave",
        outcome="y",
        drivers=["staff", "price"],
        routed={"staff": True},
        resamples=0,
    )
    gap = found.gap(1, 2).table
    assert gap.at["staff", "contribution"] == pytest.approx(-2 * 0.3, abs=0.06)
    assert gap.at["staff", "change"] == pytest.approx(
        table.groupby("wave")["staff"].mean().diff()[2]
    )


def test_an_unknown_group_or_one_group_twice_is_refused():
    found = PLAIN.compare(drawn(PLAIN), resamples=0)
    with pytest.raises(sc.ShapleyError, match="no group “7”"):
        found.gap(1, 7)
    with pytest.raises(sc.ShapleyError, match="Choose two that differ"):
        found.gap(2, "2")


def test_the_intervals_cover_the_true_contributions():
    design = comparisons.APART["Two waves of 200, stacked and weighted"]
    assert 0.92 <= comparisons.coverage(design, 60, population=30_000).mean() <= 0.98


def test_a_planted_fall_is_attributed_to_its_driver():
    largest, clear, another = comparisons.attribution(comparisons.APART["Two of 500"], 20)
    assert (largest, clear) == (1, 1)
    assert another <= 0.15
