"""Which of these exhibits a result offers, and its lines for the summary and the method."""

from collections.abc import Iterator
from functools import partial

from shapley_core.analysis.result import Result
from shapley_core.common.words import listed
from shapley_core.report.story import wording
from shapley_core.report.story.actions import level, penalty_reward, what_if
from shapley_core.report.story.actions.priorities import MAX_ROWS, PriorityStory
from shapley_core.report.story.offer import Line, Offer, Place


def offers(result: Result) -> Iterator[Offer]:
    yield Offer("level", "Level", partial(level.table, result), "level", "extra")
    scored = len(result.advice.means)
    if not scored:
        return
    story = PriorityStory(result)

    def if_advised() -> Place:
        return "story" if result.start_with else "extra"

    def if_worth_a_map() -> Place:
        if not result.start_with or scored <= 3:
            return "extra"
        # With rivals, their own chart shows the same gaps.
        return "appendix" if result.advice.board.has_rivals else "story"

    def if_lagging() -> Place:
        real = result.start_with and not result.match_benchmark().level.within_chance
        return "appendix" if real else "extra"

    def if_bent() -> Place:
        return "story" if penalty_reward.is_tested(result) and result.advice.bends else "extra"

    yield Offer("priority_list", "What to fix first", story.ranked, "action", if_advised)
    if scored > 1:
        yield Offer("priority_map", "Priority map", story.map, "action", if_worth_a_map, False)
    yield Offer("prize", "Size of the prize", story.prize, "action", if_advised, False)
    if scored > MAX_ROWS:
        every = partial(story.ranked, whole=True)
        yield Offer("priority_table", "All the priorities", every, "action", "extra")
    if result.advice.board.has_rivals:
        make = partial(what_if.matched, result)
        yield Offer("match_benchmark", "What if we matched them?", make, "action", if_lagging)
    if what_if.is_possible(result, result.spec.what_if):
        yield Offer("what_if", "What if", partial(what_if.moved, result), "action")
    if what_if.possible_scenarios(result):
        yield Offer("scenarios", "Scenarios", partial(what_if.scenarios, result), "action")
    if result.has_penalty_reward:
        chart, table = (partial(f, result) for f in (penalty_reward.chart, penalty_reward.table))
        yield Offer("penalty_reward", "Penalty and reward", chart, "action", if_bent, False)
        yield Offer("penalty_reward_table", "Penalty and reward table", table, "action", "extra")


def lines(result: Result) -> Iterator[Line]:
    yield Line("level", "level", "Where we stand", f"{level.sentence(result)}.")
    if routed := [term.label for term in result.roles.drivers if term.route]:
        text = "Such a question counts only for those who were asked it, and is never estimated."
        yield Line("routed", "method", "Asked of some", f"{listed(routed, 4)}. {text}")
    if not result.advice.means:
        return
    story = PriorityStory(result)
    yield Line("priorities", "action", "What to do", story.summary)
    yield Line("priorities", "method", "Priorities", story.method)
    if what_if.is_possible(result, result.spec.what_if):
        yield Line("what_if", "action", "What if", f"{what_if.moved(result).headline}.")
    if what_if.possible_scenarios(result):
        yield Line("scenarios", "action", "Scenarios", f"{what_if.scenarios(result).headline}.")
    if penalty_reward.is_tested(result):
        finding, lead = (
            penalty_reward.findings(result, wording.quote)[0],
            penalty_reward.lead(result),
        )
        yield Line("penalty_reward", "action", lead, f"{finding}.")
        if result.advice.bends:
            yield Line("penalty_reward", "method", lead, penalty_reward.METHOD)
