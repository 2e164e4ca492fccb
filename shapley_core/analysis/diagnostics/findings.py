"""What a check found, as a record; and the wording and remedy of each kind."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from shapley_core.analysis.roles import Roles, Term, mentions
from shapley_core.analysis.spec import Spec


@dataclass(frozen=True)
class Remedy:
    label: str
    """For a button."""
    changes: Mapping[str, object] = field(default_factory=dict, hash=False)
    remove: slice | None = None
    """Which of the finding's drivers it takes out."""


@dataclass(frozen=True, eq=False)
class FindingKind:
    name: str
    wording: str
    """A format string over the finding's facts, its `count`, and the `names` of its columns."""
    remedy: Remedy | None = None
    plural: str | None = None
    """The wording for several columns, where it differs."""

    def __call__(self, *terms: Term, count: int = 0, **facts: object) -> "Finding":
        return Finding(self, terms, count, facts)


@dataclass(frozen=True, eq=False)
class Finding:
    """A check that fired: its `kind`, `columns`, `count` and `facts`, and a `remedy` if any."""

    kind: FindingKind
    terms: tuple[Term, ...]
    count: int
    facts: Mapping[str, object]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    def labelled(self, roles: Roles) -> "Finding":
        shown = {term.name: term for term in roles.terms}
        return replace(self, terms=tuple(shown[name] for name in self.columns))

    @property
    def sentence(self) -> str:
        wording = (len(self.terms) > 1 and self.kind.plural) or self.kind.wording
        return wording.format(names=mentions(self.terms), count=self.count, **self.facts)

    @property
    def remedy(self) -> str | None:
        """What a click would do."""
        remedy = self.kind.remedy
        if remedy is None or remedy.remove is None:
            return remedy.label if remedy else None
        gone = self.terms[remedy.remove]
        return f"{remedy.label} " + (
            f"“{gone[0].label}”" if len(gone) == 1 else f"these {len(gone)}"
        )

    @property
    def change(self) -> Callable[[Spec], Spec] | None:
        return partial(self._apply, self.kind.remedy) if self.kind.remedy else None

    def _apply(self, remedy: Remedy, spec: Spec) -> Spec:
        gone = self.columns[remedy.remove] if remedy.remove else ()
        return spec.without(gone).with_(**remedy.changes)


_REMOVE = Remedy("Remove", remove=slice(None))
_KEEP_ONE = Remedy("Remove", remove=slice(1, None))
_CHANCE = "Chance inflates the fit: the linear R² is {r2:.2f}, and adjusted R² is {adjusted:.2f}."
_EXTREME = (
    "The weight “{weight}” is extreme: the largest is {largest:.0f} times the mean, and the "
    "effective base is {effective:,.0f} of {count:,}."
)

TWIN = FindingKind(
    "twin",
    "{names} looks like another measure of the outcome (correlation {correlation:.2f}), and takes "
    "{share:.0f}% from the real drivers.",
    _REMOVE,
)
DUPLICATES = FindingKind(
    "duplicates", "{names} are duplicates, so they share one credit.", _KEEP_ONE
)
NEAR_DUPLICATES = FindingKind(
    "near-duplicates",
    "{names} are near-duplicates (correlation {correlation:.2f}), so they share one credit.",
    _KEEP_ONE,
)
DEPENDENT = FindingKind(
    "dependent",
    "{names} can be worked out exactly from the other drivers or controls, so the credit is shared "
    "with those.",
)
TOO_FEW = FindingKind(
    "too few",
    "The base is worth only {each:.1f} respondents per driver, too few for steady shares: ten is "
    f"wise. {_CHANCE}",
)
RARE_OUTCOME = FindingKind(
    "rare outcome",
    "Only {count} gave the rarer answer to {names}, too few per driver for steady shares. "
    + _CHANCE,
)
LOST_ROWS = FindingKind(
    "lost rows",
    "Keeping to complete rows leaves only {count:,} of {eligible:,}. {names} costs the most.",
    Remedy("Use every answer (EM)", {"missing": "em"}),
)
WEAK = FindingKind(
    "weak",
    "The model is weak: the drivers explain only {explained:.0%} of {names}, so most of what "
    "matters was not measured here.",
)
CONSTANT = FindingKind(
    "constant", "Everyone gave the same answer to {names}: a constant gets no share.", _REMOVE
)
RARE = FindingKind(
    "rare",
    "{names}: so rarely ticked, or left unticked, that the share rests on very few people.",
    _REMOVE,
)
EXTREME_WEIGHTS = FindingKind(
    "extreme weights", _EXTREME, Remedy("Cap weights at 5 times the mean", {"max_weight": 5})
)
STILL_EXTREME = FindingKind("extreme weights", _EXTREME)
OPPOSITE = FindingKind(
    "opposite",
    "{names} has a significantly opposite coefficient: with the other drivers held fixed, its link "
    "with the outcome changes sign. Do not promise a gain from moving it alone.",
)
BORROWED = FindingKind(
    "borrowed",
    "{names} only borrows its share from the drivers it moves with. Once those are known, nothing "
    "is added.",
    plural="{names} only borrow their shares from the drivers they move with. Once those are "
    "known, nothing is added.",
)
STRAIGHT_LINERS = FindingKind(
    "straight-liners",
    "{count:,} straight-liners ({part:.0%}) gave one answer to all of {names}, which makes those "
    "drivers look alike.",
    Remedy("Leave out straight-liners", {"drop_straightliners": True}),
)
SEPARATION = FindingKind(
    "separation",
    "Separation: answers to {names} predict some outcomes perfectly. The shares are finite, but "
    "rest on that.",
    Remedy("Use the linear model", {"model": "linear"}),
)
REPAIRED = FindingKind(
    "repaired",
    "The pairwise correlations of {names} contradict one another, so the matrix was repaired and "
    "the shares are approximate.",
    Remedy("Use EM", {"missing": "em"}),
)
