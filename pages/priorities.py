"""The Priorities screen: what to fix first, what if, and penalty and reward."""

from shapley_core.ui.screens.priorities import tabs
from shapley_core.ui.session import analysis
from shapley_core.ui.widgets import results_bar
from shapley_core.ui.widgets.refusals import shown_here

bar = results_bar.begin()
with shown_here():
    result = analysis.need_result()
    results_bar.finish(bar, result)
    tabs.draw(result)
