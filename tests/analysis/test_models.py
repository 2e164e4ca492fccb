"""The models' protocol, and the shortcuts for groups and large bases."""

import numpy as np
import pytest

import shapley_core as sc
from benchmarks import synthetic, validation
from benchmarks.synthetic import names
from shapley_core.analysis import models
from shapley_core.analysis.fit import Fit
from shapley_core.analysis.models import sample
from shapley_core.common import progress
from shapley_core.errors import ChoiceError, LimitError


def fit(drivers, rows, blanks=0.0, *, yes_no=False, **options):
    rng = np.random.default_rng(drivers)
    table = synthetic.blanked(rng, synthetic.ratings(rng, rows, drivers), blanks)
    table["y"] = (table["y"] >= 7) * 1.0 if yes_no else table["y"]
    return sc.analyze(table, outcome="y", drivers=names(drivers), resamples=0, **options).fit


def test_the_automatic_model_goes_by_the_outcome_and_a_chosen_one_is_checked():
    assert [models.choose("auto", n, "“y”", "em") for n in (2, 3)] == ["logistic", "linear"]
    assert models.choose("ordinal", 25, "“y”", "listwise") == "ordinal"
    with pytest.raises(LimitError, match="“y” has 26"):
        models.choose("ordinal", 26, "“y”", "listwise")
    with pytest.raises(ChoiceError, match="two values"):
        models.choose("logistic", 3, "“y”", "listwise")
    with pytest.raises(ChoiceError, match="Pairwise"):
        models.choose("auto", 2, "“y”", "pairwise")


@pytest.mark.parametrize("name", models.MODELS)
def test_every_models_subset_fits_add_up_to_its_shares(name):
    found = fit(4, 300, yes_no=name == "logistic", model=name)
    gains = found.solved.subset_fits().dominance().gain_by_size
    assert gains.mean(axis=1) == pytest.approx(found.solution.importance, abs=1e-7)
    assert found.resample(50, 0).shares.mean(axis=0) == pytest.approx(found.shares, abs=3)
    assert not found.separating().any()


@pytest.mark.parametrize(("drivers", "blanks", "yes_no"), [(25, 0.0, False), (12, 0.05, True)])
def test_a_sampled_groups_shares_are_within_their_error_of_the_exact_ones(drivers, blanks, yes_no):
    whole = fit(drivers, 1000, blanks, yes_no=yes_no)
    part = whole.base.where(np.arange(whole.base.n) % 2 == 0, "Half")
    group, exact = whole.group(part), Fit(part)
    assert (group.solution.exact, exact.solution.exact) == (False, True)
    assert np.abs(group.shares - exact.shares).max() < group.solution.error < 0.25


def test_one_completion_with_its_correction_is_as_near_the_truth_as_five(monkeypatch):
    """The truth is the shares with forty completions."""
    base = fit(16, 2000, 0.15, yes_no=True).base
    five = Fit(base).shares
    monkeypatch.setattr(sample.Sample, "imputations", lambda *_: 1)
    one = Fit(base).shares
    monkeypatch.setattr(sample.Sample, "imputations", lambda *_: 40)
    truth = Fit(base).shares
    assert np.std(one - truth) < 1.5 * np.std(five - truth)


@pytest.mark.parametrize("kind", ["ticks", "rare yes", "ordinal"])
def test_the_sampled_logit_keeps_within_its_bound(kind):
    assert validation.logit_bound(kind, 3, drivers=10, rows=400)[0] == 1


def test_a_long_logit_fit_reports_its_progress_and_can_be_stopped():
    base, seen = fit(20, 3000, yes_no=True).base, []
    with progress.watching(seen.append):
        Fit(base)
    assert seen[-1] == 1
    assert any(0.1 < fraction < 0.9 for fraction in seen)

    def stop(fraction):
        if fraction > 0.1:
            raise InterruptedError

    with progress.watching(stop), pytest.raises(InterruptedError):
        Fit(base)
