"""The words for how we are doing, and for what to do: priorities, what-if, penalty and reward."""

from shapley_core.report.story.actions.contents import lines, offers

__all__ = ["lines", "offers"]
