"""Nobody's answers can be had by taking the groups shown from the whole."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.synthetic import names
from shapley_core.analysis.segments.rivals import Rivalry
from tests.analysis.segments.surveys import STACKED, compare, drawn, mean, survey


def test_a_tiny_group_is_counted_with_the_smallest_which_keeps_its_scores():
    table = survey(North=150, South=120, West=60, Board=3)
    found = compare(table)
    assert [group.label for group in found.groups] == ["North", "South", "West (and 3 others)"]
    together = table[270:].mean(numeric_only=True)
    assert found.scores()["West"].tolist() == pytest.approx((together[names(4)] - 1) / 0.09)
    assert found.levels.loc["West", ["value", "n"]].tolist() == pytest.approx([together["y"], 63])
    assert found.gap("North", "West").end.value == pytest.approx(together["y"])
    assert list(compare(table, min_to_show=3).levels["label"]) == [
        "Board",
        "North",
        "South",
        "West",
    ]


@pytest.mark.parametrize("no_answer", [None, "Prefer not to say"])
@pytest.mark.parametrize(("people", "label"), [(1, "South (and 1 other)"), (5, "South")])
def test_people_in_no_group_cannot_be_had_by_subtraction(no_answer, people, label):
    table = survey(North=400, South=350)
    table.loc[: people - 1, "team"] = no_answer
    found = compare(table)
    assert list(found.levels["label"]) == ["North", label]
    assert found.levels["n"].sum() == 750 - people * (people >= 5)
    assert found.scores().notna().all(axis=None)


def test_one_persons_answer_to_an_item_cannot_be_had_by_subtraction():
    table = survey(North=150, South=140, Board=3, Legal=3)
    table.loc[291:, "x1"] = np.nan
    found = compare(table, missing="em")
    assert found.scores()["South"].isna().tolist() == [True, False, False, False]
    assert found.scores()["North"].notna().all()
    assert found.table.xs("x1", level="driver")["score_difference"].isna().all()
    assert found.gap("North", "South").table.loc["x1", ["change", "contribution"]].isna().all()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1, 9), max_size=4),
    st.integers(0, 6),
    st.sampled_from([0, 0.1, 0.4]),
    st.integers(0, 99),
)
def test_every_figure_and_every_remainder_is_for_five_people_or_none(small, blank, rate, seed):
    table = survey(A=70, B=60, **{f"T{i}": size for i, size in enumerate(small)}, none=blank)
    table["team"] = table["team"].mask(table["team"] == "none")
    questions = [*names(4), "y"]
    gaps = np.random.default_rng(seed).random((len(table), 5)) < rate
    table[questions] = table[questions].mask(gaps & (table.index >= 130)[:, None])
    found = compare(
        table, resamples=0, accept_proposals=True, routed=dict.fromkeys(names(4), False)
    )
    figures = np.vstack([1 + 0.09 * found.scores(), found.levels["value"]])
    for name, shown in zip(questions, figures, strict=True):
        left = table[name].notna().to_numpy()
        for group in np.flatnonzero(~np.isnan(shown)):
            rows = (found.grouping.codes == group) & left
            assert rows.sum() >= 5
            assert shown[group] == pytest.approx(table[name][rows].mean())
            left = left & ~rows
        assert not 0 < left.sum() < 5
    assert found.levels["value"].notna().all()


def test_a_brand_that_few_rated_in_the_latest_wave_is_no_rival_and_no_remainder():
    table = drawn(STACKED)
    rare = table.index[(table["brand"] == "D") & (table["group"] == 3)]
    table = table.drop(rare[2:])
    focus = {"column": "brand", "group": "A"}
    rivals = Rivalry.of(
        STACKED.compare(table, waves=True, focus=focus, resamples=0).overall
    ).comparison
    assert list(rivals.levels.index) == ["A", "B", "C"]
    [host] = rivals.levels.index[rivals.levels["label"].str.contains("and 2 others")]
    rows = table[(table["group"] == 3) & table["brand"].isin([host, "D"])]
    assert rivals.levels.at[host, "value"] == pytest.approx(mean(rows, "points"))


def test_the_focuss_own_trend_puts_the_few_where_everyones_does():
    table = drawn(STACKED)
    table = table[(table["group"] < 3) | (table["person"] < 380)].astype({"group": float})
    table = table.drop(table.index[(table["group"] == 1) & (table["brand"] == "A")][40:])
    table.loc[table.index[table["brand"] == "A"][0], "group"] = np.nan
    focus = {"column": "brand", "group": "A"}
    found = STACKED.compare(table, waves=True, focus=focus, resamples=0)
    assert list(found.levels["label"]) == ["1", "2", "3 (and 1 other)"]
    assert found.levels["value"].iloc[-1] == pytest.approx(found.overall.level.value)


def test_the_rest_has_no_part_in_a_gap_that_would_give_a_few_answers_away():
    table = survey(North=150, South=140, West=40, Refused=30)
    table.loc[292:329, "x1"] = np.nan
    gap = compare(table, routed={"x1": False}).gap(None, "North")
    assert gap.table["change"].isna().tolist() == [True, False, False, False]
    assert gap.total == pytest.approx(table["y"][:150].mean() - table["y"][150:330].mean())


@pytest.mark.parametrize(("others", "shown"), [(2, False), (5, True)])
def test_everyones_trend_is_not_set_beside_a_focus_that_is_nearly_everyone(others, shown):
    table = survey(**{"Wave 1": 100, "Wave 2": 100}).assign(site="Main")
    table.loc[100 - others : 139, "site"] = "Annex"
    found = compare(table, focus={"column": "site", "group": "Main"}, resamples=0)
    assert (found.market is not None) == shown
