"""The phrases that footnotes and the method slide share."""

from shapley_core.analysis.actions.priorities import Measure
from shapley_core.analysis.base import Base
from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.common.words import listed
from shapley_core.report.story.numbers import NEGATIVE

MODELS = {"linear": "linear", "logistic": "logistic", "ordinal": "ordinal logit"}
MISSING = {
    "listwise": "complete answers only (listwise)",
    "em": "missing answers estimated by EM",
    "pairwise": "missing answers left out pairwise",
}
MEASURES: dict[Measure, str] = {"mean": "Mean score (0–100)", "top_box": "Favourable (top box, %)"}
SHARE = "Share of importance (%)"
NEGATIVE_NOTE = f"{NEGATIVE} Higher scores go with a lower outcome."


def quote(label: str) -> str:
    return f"“{label.rstrip('.')}”"


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def outcome(result: Result) -> str:
    """Its wording, with any box that makes it a yes or no."""
    term = result.roles.outcome
    recode = result.spec.recode(term.column.name)
    box = [f"{recode.at_least:g} or more"] if recode.at_least is not None else []
    box += [f"{recode.at_most:g} or less"] if recode.at_most is not None else []
    return term.label + "".join(f" ({part})" for part in box)


def scope(base: Base) -> list[str]:
    """Who is in the base, where that is not everyone."""
    parts = []
    for name in base.spec.filters:
        column = base.survey[name]
        parts.append(f"{column.short_label}: {listed(column.groups()[1], 4)}")
    wave = base.source.wave_column
    if wave and wave not in base.spec.filters and not base.segment:
        parts.append("all waves together")
    if base.spec.drop_straightliners:
        parts.append("without straight-liners")
    return parts + ([base.segment] if base.segment else [])


def size(base: Base) -> str:
    people = f"{base.people:,} respondents"
    if base.people < base.n:
        people += f" in {base.n:,} rows"
    if base.spec.weight:
        rows = " rows" * (base.people < base.n)
        people += f" (weighted {base.weighted_n:,.0f}, effective {base.effective_n:,.0f}{rows})"
    return people


def base_note(result: Result, base: Base | None = None) -> str:
    """Of the result's own base, or of a part of it."""
    base = base or result.base
    parts = [size(base), *scope(base), *([] if base.spec.weight else ["unweighted"])]
    if base.complete < base.eligible:
        parts.append(MISSING[base.missing])
    return f"Outcome: {quote(outcome(result))}. Base: {'; '.join(parts)}."


def fit_name(result: Result) -> str:
    return "R²" if result.model == "linear" else "McFadden’s R²"


def exactness(result: Result) -> str:
    return "exact" if result.exact else f"sampled to within {max(result.error, 0.01):.2f} points"


def aim(result: Result) -> str:
    return "A lower outcome counts as better." * result.fit.lower_is_better


def against(comparison: Comparison) -> str:
    """What each group is tested against."""
    if not comparison.waves:
        return "the rest"
    unbroken = not comparison.hidden and all(group.fit for group in comparison.groups)
    return "the wave before" if unbroken else "the last wave with shares of its own"


def held_constant(result: Result) -> str | None:
    controls = [term.label for term in result.roles.controls]
    return f"Held constant: {listed(controls, 4)}." if controls else None


def footnote(result: Result, *notes: str | None) -> str:
    method = "Shapley regression by theme" if result.roles.themes else "Shapley regression"
    method += f" ({MODELS[result.model]}, {exactness(result)})"
    fit = f"{method}, {fit_name(result)} = {result.r2:.2f}."
    return sentences(base_note(result), fit, held_constant(result), *notes)
