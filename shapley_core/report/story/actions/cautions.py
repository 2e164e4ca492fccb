"""The one line that qualifies advice, from the checks that bear on it."""

from shapley_core.analysis.actions.scope import LOW_BASE
from shapley_core.analysis.diagnostics import findings
from shapley_core.analysis.result import Result
from shapley_core.report.story import wording

NO_LINK = "Chance alone could explain the link between these drivers and the outcome."
_BY_FINDING = {
    findings.TWIN: "{names} looks like the outcome itself, and hides what the other drivers do.",
    findings.TOO_FEW: "The base is small for this many drivers, so this is a first guide.",
    findings.RARE_OUTCOME: "Few people gave the rarer answer, so treat this as a first guide.",
    findings.SEPARATION: "Some answers predict the outcome perfectly, so the figures are rough.",
    findings.WEAK: "These drivers explain little of the outcome: most of it lies elsewhere.",
}
"""The gravest first."""


def caution(result: Result) -> str:
    if result.is_noise:
        return NO_LINK
    if result.scope.group and result.level.n < LOW_BASE:
        return f"A low base: these scores are from only {result.level.n} respondents."
    for kind, text in _BY_FINDING.items():
        if found := [one for one in result.checks if one.kind is kind]:
            return text.format(names=wording.names([term.label for term in found[0].terms]))
    return ""
