"""What the groups editor does to a Spec. Groups are named as the screen shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import listed, tidy
from shapley_core.errors import ChoiceError
from shapley_core.survey import Column, Grouped, Groups, Range, groups_of, unhidden
from shapley_core.survey.prepare.groups import bands_of, grouping_of, places_of


@dataclass(frozen=True)
class GroupEdits:
    """Each method takes the Spec and returns it with a change to this column's groups."""

    column: Column
    found: Grouped
    """Every group, the hidden ones too."""

    @classmethod
    def of(cls, column: Column) -> "GroupEdits":
        return cls(column, groups_of(unhidden(column)))

    @property
    def groups(self) -> Groups:
        return grouping_of(self.column)

    @property
    def hidden(self) -> list[str]:
        names = self.found.names
        return [names[place] for place in places_of(self.column, names, self.groups.hide)]

    def with_(self, spec: Spec, **changes: Any) -> Spec:
        groups = self.groups.with_(**changes)
        if groups.merge or groups.order or groups.hide:  # These name the groups of today's cut.
            bands = bands_of(self.column, groups) or groups.bands
            groups = groups.with_(bands=bands, period=self.found.period or groups.period)
        entries = spec.groups | {self.column.name: groups}
        return spec.with_(groups={name: one for name, one in entries.items() if one != Groups()})

    def recut(self, spec: Spec, **cut: Any) -> Spec:
        """Another cut makes other groups, so the merges, order and hiding of the old ones go."""
        if spec.segments and spec.segments.by == self.column.name:
            spec = spec.with_(segments=spec.segments.with_(period="auto"))
        return self.with_(spec, **dict(Groups()) | cut)

    def merged(self, spec: Spec, names: Sequence[str], title: str | None = None) -> Spec:
        """These groups as one. Taking the name of another group merges with that too."""
        if not (title := tidy(listed(names, 3) if title is None else title)):
            raise ChoiceError("A group needs a name.")
        merge = dict(self.groups.merge)
        joining = dict.fromkeys([*names, *[title] * (title in self.found.names)])
        members = [member for name in joining for member in merge.pop(name, (name,))]
        if members != [title]:
            merge[title] = tuple(members)

        def follow(old: Sequence[str | float]) -> list[str | float]:
            return list(dict.fromkeys(title if name in joining else name for name in old))

        was_hidden = set(joining) <= set(self.hidden)
        hide = follow([name for name in self.hidden if was_hidden or name not in joining])
        spec = self._filter_by_answers(spec)
        return self.with_(spec, merge=merge, order=follow(self.groups.order), hide=hide)

    def split(self, spec: Spec, name: str) -> Spec:
        merge = dict(self.groups.merge)
        members = merge.pop(name)
        order = [one for old in self.groups.order for one in (members if old == name else (old,))]
        hide = [old for old in self.hidden if old != name]
        return self.with_(self._filter_by_answers(spec), merge=merge, order=order, hide=hide)

    def moved(self, spec: Spec, name: str, step: int) -> Spec:
        order = list(self.found.names)
        order.insert(order.index(name) + step, order.pop(order.index(name)))
        return self.with_(spec, order=order)

    def shown(self, spec: Spec, name: str, show: bool) -> Spec:
        hide = [*(old for old in self.hidden if old != name), *[name] * (not show)]
        if len(hide) >= len(self.found.names):
            raise ChoiceError("At least one group must be shown.")
        return self.with_(spec, hide=hide)

    def _filter_by_answers(self, spec: Spec) -> Spec:
        """A filter that names a merged group keeps the same people once that name is gone."""
        wanted = spec.filters.get(self.column.name)
        if wanted is None or isinstance(wanted, Range):
            return spec
        answers = [own for one in wanted for own in self.groups.merge.get(str(one), (one,))]
        return spec.with_(filters=spec.filters | {self.column.name: answers})
