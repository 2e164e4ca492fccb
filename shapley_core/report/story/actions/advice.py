"""What the Compare screen still takes from here."""

from shapley_core.analysis.base import Base


def all_ticks(base: Base) -> bool:
    return all(term.categorical or term.column.kind == "binary" for term in base.roles.drivers)
