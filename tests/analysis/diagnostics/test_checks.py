import re

import numpy as np
import pytest

import shapley_core as sc
from benchmarks import synthetic
from benchmarks.synthetic import names

ROWS = 1500


def sound(seed=0, rows=ROWS):
    """Eight five-point ratings that all matter."""
    table = synthetic.linear(np.random.default_rng(seed), rows, np.linspace(0.35, 0.1, 8))
    return (3 + table).round().clip(1, 5).assign(y=(6 + 1.5 * table["y"]).round().clip(0, 10))


def analyze(table, **options):
    drivers = [name for name in table if name not in ("y", "w")]
    return sc.analyze(table, outcome="y", drivers=drivers, resamples=0, **options)


def noise(seed=9):
    return np.random.default_rng(seed).standard_normal(ROWS)


@pytest.mark.parametrize("rows", [150, 600, 5000])
@pytest.mark.parametrize("seed", range(5))
def test_a_sound_analysis_has_no_findings(seed, rows):
    table = sound(seed, rows)
    assert analyze(table).findings == []
    assert analyze(table, recodes={"y": {"at_least": 7}}).findings == []


def test_a_negatively_worded_item_is_sound():
    table = sound()
    assert (
        analyze(table.assign(x2=6 - table["x2"]).rename(columns={"x2": "I wait too long"})).findings
        == []
    )


def straight(table):
    table.loc[:149, names(8)] = np.random.default_rng(1).integers(1, 6, (150, 1)) * np.ones(8)
    return table


def halo(table):
    return table.assign(halo=table[names(8)].mean(axis=1) + 0.45 * noise())


def opposed(table):
    extra = table["x1"] + noise()
    return table.assign(extra=extra, y=table["y"] - 0.5 * (extra - table["x1"]) + table["x1"])


CASES = {
    "twin": (
        lambda t: t.assign(sat=t["y"] + 0.9 * noise()),
        {},
        "“sat” looks like another measure",
    ),
    "near": (
        lambda t: t.assign(copy=t["x3"] + 0.2 * noise()),
        {},
        "“(x3|copy)” and “(x3|copy)” are near-dup",
    ),
    "dependent": (
        lambda t: t.assign(gap=t["x3"] - t["x4"]),
        {},
        "“x3”, “x4” and “gap” can be worked out",
    ),
    "few": (
        lambda t: t.head(40),
        {"accept_proposals": True},
        "5.0 respondents per driver.*adjusted R²",
    ),
    "weak": (lambda t: t.assign(y=noise() + 0.05 * t["y"]), {}, "weak.*“y”"),
    "constant": (lambda t: t.assign(flat=3), {}, "same answer to “flat”"),
    "rare": (lambda t: t.assign(tick=(noise() > 2.3) * 1), {}, "“tick”: so rarely ticked"),
    "weights": (
        lambda t: t.assign(w=np.where(t.index < 3, 200, 1)),
        {"weight": "w"},
        "“w” is extreme",
    ),
    "opposite": (opposed, {}, "“extra” has a significantly opposite"),
    "lost rows": (
        lambda t: t.assign(x2=t["x2"].mask(noise() > 0)),
        {"missing": "listwise"},
        "complete rows leaves only.*“x2”",
    ),
    "few events": (lambda t: t.assign(y=(noise() > 2.4) * 1), {}, "rarer answer to “y”"),
    "halo": (halo, {}, "“halo” only borrows"),
    "straight": (straight, {}, r"1\d\d straight-liners.*“x1”"),
    "separation": (
        lambda t: t.assign(y=(t["x1"] > 3) * 1, x1=t["x1"] ** 0.2),
        {},
        "Separation.*“x1”",
    ),
}


@pytest.mark.parametrize(("spoil", "options", "pattern"), CASES.values(), ids=CASES)
def test_a_check_names_its_columns_and_its_remedy_clears_it(spoil, options, pattern):
    table = spoil(sound())
    result = analyze(table, **options)
    [finding] = [one for one in result.checks if re.search(pattern, one.sentence)]
    assert np.isfinite(result.table["share"]).all()
    if finding.change:
        after = sc.analyze(table, finding.change(result.spec))
        assert not any(re.search(pattern, sentence) for sentence in after.findings)


def test_adjusted_r2_is_the_textbook_one():
    result = analyze(sound(rows=40))
    assert f"adjusted R² is {1 - (1 - result.r2) * 39 / 31:.2f}" in " ".join(result.findings)


def test_contradictory_pairwise_correlations_are_repaired_and_named():
    a, b, third = noise(1), noise(2), np.arange(ROWS) % 3
    x = np.column_stack([a, a + 0.3 * b, np.where(third == 1, -a, a) + 0.3 * noise(3)])
    x[np.arange(ROWS), third] = np.nan
    result = analyze(synthetic.frame(x, a + noise(4)), missing="pairwise")
    assert any("repaired" in sentence for sentence in result.findings)
    assert (result.table["share"] >= 0).all()
    assert 0 < result.r2 < 1


def test_the_ranking_holds_on_sound_data_and_not_where_the_weights_decide_it():
    rng = np.random.default_rng(5)
    table = synthetic.blanked(rng, sound(rows=4000), 0.02).assign(w=rng.uniform(0.7, 1.4, 4000))
    found = analyze(table, weight="w").robustness
    assert found.holds
    assert {"Every answer, by EM", "Unweighted", "Ordinal model"} <= set(found.table.index)
    few = table.index < 600
    table = table.assign(y=table["y"].mask(few, 2 * table["x8"]), w=np.where(few, 12, 1))
    found = analyze(table, weight="w").robustness
    assert found.sentence == "The top driver changes under “Unweighted”."
