"""The worked example's charts: the same ones that a real analysis gets."""

import numpy as np

from shapley_core.analysis.worked import Table, gains, shapley_values
from shapley_core.report.exhibit import Bar, Bars, Waterfall
from shapley_core.report.story import wording
from shapley_core.report.story.numbers import descending, percent
from shapley_core.report.story.shares import Shares


def _leader(shares: Shares) -> str:
    """A table of R² values has no sampling error, so only equal shares are tied."""
    top = shares.order[0]
    tied = [
        shares.labels[i] for i in shares.order if np.isclose(shares.exact[i], shares.exact[top])
    ]
    verb = "are tied at the top" if tied[1:] else "matters most"
    return f"{wording.names(tied)} {verb}, at {percent(shares.shown[top], shares.decimals)}"


def exhibits(table: Table) -> tuple[Bars, Waterfall, Bars]:
    """The shares as bars and as a waterfall, and each predictor's R² on its own."""
    values = shapley_values(table)
    names = list(values.index)
    shares = Shares(names, values["importance"].to_numpy(), [1] * len(names), noun="predictor")
    note = f"Exact Shapley values. Together the predictors add R² = {shares.importance.sum():.2f}."
    alone = np.array([gains(table, name)["gain"].iloc[0] for name in names])
    return (
        Bars(
            key="example_shares",
            name="Shapley shares",
            headline=_leader(shares),
            footnote=note,
            subject="Predictor",
            measure=wording.SHARE,
            bars=shares.ranked(),
        ),
        Waterfall(
            key="example_waterfall",
            name="Waterfall",
            headline=shares.concentration(),
            footnote=note,
            subject="Predictor",
            measure=wording.SHARE,
            steps=shares.steps(),
        ),
        Bars(
            key="example_alone",
            name="One at a time",
            headline=f"One at a time, the predictors’ R² add up to {alone.sum():.2f}",
            footnote="Each predictor’s R² with no other predictor in the model.",
            subject="Predictor",
            measure="R² on its own",
            bars=tuple(
                Bar(names[i], alone[i], f"{alone[i]:.2f}", "muted") for i in descending(alone)
            ),
        ),
    )
