"""Small synthetic studies that share a file name, columns and choices, and differ in answers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from benchmarks.synthetic import names, ratings
from shapley_core import Spec
from tests.brute_force import shapley

DRIVERS = names(4)
SPEC = Spec(outcome="y", drivers=DRIVERS, segments={"by": "region"}, resamples=100)


@dataclass(frozen=True)
class Study:
    number: int
    rows: int = 200
    padding: int = 0
    """Characters in each open answer, to give the file weight."""

    @property
    def table(self) -> pd.DataFrame:
        rng, mark = np.random.default_rng(self.number), f"Study{self.number}only"
        return ratings(rng, self.rows, len(DRIVERS)).assign(
            region=rng.choice([f"{mark} north", f"{mark} south"], self.rows),
            comment=[f"{mark} said {row} {'x' * self.padding}" for row in range(self.rows)],
        )

    @property
    def file(self):
        return "survey.csv", self.table.to_csv(index=False).encode()

    def shares(self, drivers=DRIVERS):
        importance = shapley(self.table, "y", drivers)
        shares = 100 * importance / importance.sum()
        return pytest.approx(dict(zip(drivers, shares, strict=True)), abs=1e-6)


def shares_in(traces):
    """Each driver's share in a Plotly ranking."""
    bars = next(trace for trace in traces if trace["type"] == "bar")
    return dict(zip((text.split("<br>")[0] for text in bars["hovertext"]), bars["x"], strict=True))


def studies_in(messages):
    """The numbers of the studies of which these messages hold any answer."""
    return {int(n) for message in messages for n in re.findall(rb"Study(\d+)only", message)}
