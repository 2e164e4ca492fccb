"""The app's screens, in order, and where each one's script is."""

from pathlib import Path

from shapley_core.paths import APP

TITLES = {
    "data": "Data",
    "drivers": "Drivers",
    "priorities": "Priorities",
    "compare": "Compare",
    "export": "Export",
    "worked_example": "Worked example",
}


def script(name: str) -> Path:
    return APP / "pages" / f"{name}.py"
