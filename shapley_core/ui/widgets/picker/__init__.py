"""The drag-and-drop column picker."""

from shapley_core.ui.widgets.picker.choice import Choice, Zone
from shapley_core.ui.widgets.picker.widget import ANSWERS, GROUPS, KIND_NAMES, picker

__all__ = ["ANSWERS", "GROUPS", "KIND_NAMES", "Choice", "Zone", "picker"]
