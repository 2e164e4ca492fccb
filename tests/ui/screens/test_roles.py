"""The picker's edits, as they reach the Spec."""

from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.analysis.spec import Spec
from shapley_core.ui.screens.drivers.roles import ZONES, as_choice, with_choice
from shapley_core.ui.widgets.picker.choice import Place, edited

NAMES = tuple("fedcba")
PLACES = st.builds(
    Place,
    st.sampled_from(NAMES),
    st.sampled_from([None, *(zone.key for zone in ZONES)]),
    st.sampled_from([None, "Price", "Service"]),
    st.booleans(),
)


def after(spec, *edit):
    return with_choice(spec, edited(as_choice(spec), edit, ZONES, NAMES))


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.lists(PLACES, max_size=4), max_size=6))
def test_any_edits_leave_each_column_in_one_role(edits):
    spec = Spec(seed=7)
    for edit in edits:
        spec = after(spec, *edit)
        assert after(spec, *edit) == spec, "An edit that arrives twice counts once."
    used = [
        *filter(None, [spec.outcome, spec.weight, spec.respondent]),
        *spec.drivers,
        *spec.controls,
    ]
    themed = [name for names in spec.themes.values() for name in names]
    assert len(used) == len(set(used))
    assert len(themed) == len(set(themed))
    assert set(themed) <= set(spec.drivers)
    assert all(spec.themes.values())
    assert set(spec.categorical) <= {*spec.drivers, *spec.controls}
    assert list(spec.drivers) == [name for name in NAMES if name in spec.drivers]
    assert spec.seed == 7


def test_a_driver_that_becomes_the_outcome_leaves_its_theme():
    spec = Spec(
        outcome="a",
        drivers=("c", "b"),
        themes={"Price": ("b",)},
        categorical=("c", "b"),
    )
    assert after(spec, Place("b", "outcome", None, False)) == Spec(
        outcome="b", drivers=("c",), categorical=("c",)
    )
