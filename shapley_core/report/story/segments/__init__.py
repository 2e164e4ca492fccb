"""The words for who differs, what moved and why."""

from shapley_core.report.story.segments.chapters import lines, offers

__all__ = ["lines", "offers"]
