"""The picker on the Drivers screen, bound to the Spec."""

from shapley_core.analysis.spec import Spec
from shapley_core.ui.session import state
from shapley_core.ui.widgets.picker import Choice, Zone, picker

ZONES = (
    Zone("outcome", "Outcome", "Drag in what you want to explain"),
    Zone(
        "drivers",
        "Drivers",
        "Drag in what might explain it. A heading brings its whole battery.",
        many=True,
        themes=True,
        categories=True,
    ),
    Zone("weight", "Weight", "Optional"),
    Zone(
        "controls",
        "Hold constant",
        "In every model, with no share",
        many=True,
        folded=True,
        categories=True,
    ),
    Zone("respondent", "Respondent ID", "If one person has several rows", folded=True),
)


def choose() -> Spec:
    """Draw the picker, and return the Spec with the roles as they now stand."""
    picker(
        state.prepared(),
        ZONES,
        as_choice(state.spec()),
        key="roles",
        on_change=lambda choice: state.set_spec(with_choice(state.spec(), choice)),
    )
    return state.spec()


def as_choice(spec: Spec) -> Choice:
    """The Spec's roles, zone by zone. Each zone's key is the name of its field."""
    columns = {}
    for zone in ZONES:
        held = getattr(spec, zone.key)
        columns[zone.key] = held if zone.many else () if held is None else (held,)
    return Choice(columns, spec.themes, spec.categorical)


def with_choice(spec: Spec, choice: Choice) -> Spec:
    """The Spec with these roles."""
    roles = {z.key: choice.columns[z.key] if z.many else choice.one(z.key) for z in ZONES}
    return spec.with_(**roles, themes=choice.themes, categorical=choice.categorical)
