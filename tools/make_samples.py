"""Build the synthetic surveys in assets/samples: python -m tools.make_samples"""

from pathlib import Path

from shapley_core.paths import ASSETS
from tools.samples import airline, broadband, coffee, staff, supermarkets


def write(folder: Path) -> None:
    for survey in (airline, broadband, coffee, staff, supermarkets):
        survey.write(folder)


if __name__ == "__main__":
    write(ASSETS / "samples")
