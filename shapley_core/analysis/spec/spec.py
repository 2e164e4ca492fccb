"""The one record of everything that was asked."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

from pydantic import model_validator

from shapley_core.analysis.spec.modelling import Modelling
from shapley_core.analysis.spec.presentation import Presentation
from shapley_core.analysis.spec.segments import Segments
from shapley_core.survey.prepare.preparation import Preparation
from shapley_core.survey.prepare.recodes import Recode
from shapley_core.survey.prepare.stacking import BRAND

# The Spec's fields that hold one column, several, and a value for each of several.
_ONE = ("outcome", "weight", "respondent")
_MANY = ("drivers", "controls", "categorical", "not_actionable", "real_drivers", "other_outcomes")
_KEYED = ("recodes", "groups", "weight_use", "filters", "labels", "routed", "better", "what_if")
_OF_DRIVERS = (
    "drivers",
    "themes",
    "not_actionable",
    "real_drivers",
    "routed",
    "better",
    "what_if",
    "scenarios",
)


class FitSpec(Preparation, Modelling):
    """The two parts of a Spec that the shares depend on."""

    def recode(self, name: str) -> Recode:
        return self.recodes.get(name, Recode())


class Spec(FitSpec, Presentation):
    """Everything asked of one analysis: its preparation, its model and its presentation.

    >>> spec = Spec(outcome="NPS", drivers=["Price", "Staff"])
    >>> spec.with_(labels={"Staff": "Our people"}).fitted == spec.fitted
    True
    """

    segments: Segments | None = None

    @model_validator(mode="before")
    @classmethod
    def _lift_labels(cls, fields: Any) -> Any:
        """A label given inside a recode is presentation, so it moves to `labels`."""
        if not isinstance(fields, dict) or not isinstance(fields.get("recodes"), Mapping):
            return fields
        recodes, labels = {}, {}
        for name, recode in fields["recodes"].items():
            given = dict(recode) if isinstance(recode, Recode | Mapping) else {}
            if label := given.pop("label", None):
                labels[name] = label
                if Recode.build(**given) == Recode():
                    continue
            recodes[name] = given if label else recode
        if labels:
            fields = fields | {"labels": {**fields.get("labels", {}), **labels}}
        return fields | {"recodes": recodes}

    @model_validator(mode="before")
    @classmethod
    def _hold_brand(cls, fields: Any) -> Any:
        """Unless `controls` is given, a stacked grid holds its brand constant."""
        if not isinstance(fields, dict) or "controls" in fields or not fields.get("stack"):
            return fields
        drivers = fields.get("drivers")
        is_driver = isinstance(drivers, Collection) and BRAND in drivers
        return fields if is_driver else fields | {"controls": (BRAND,)}

    def with_brand_held(self) -> Self:
        """Big brands lead on every attribute, so a stacked grid compares within brands."""
        taken = (self.outcome, *self.drivers, *self.controls)
        return self if BRAND in taken else self.with_(controls=(*self.controls, BRAND))

    @property
    def preparation(self) -> Preparation:
        return self.part(Preparation)

    @property
    def fitted(self) -> FitSpec:
        return self.part(FitSpec)

    def recoded(self, name: str, **changes: Any) -> Self:
        """A copy in which one column's recode has these changes."""
        recodes = self.recodes | {name: self.recode(name).with_(**changes)}
        return self.with_(recodes={key: one for key, one in recodes.items() if one != Recode()})

    def labelled(self, name: str, label: str | None) -> Self:
        """A copy in which a column has this label, or its own wording again."""
        labels = self.labels | {name: (label or "").strip()}
        return self.with_(labels={key: text for key, text in labels.items() if text})

    @property
    def columns(self) -> list[str]:
        """Every column that a choice refers to, in the survey as stacked."""
        names = (
            *(getattr(self, field) for field in _ONE),
            *(name for field in (*_MANY, *_KEYED) for name in getattr(self, field)),
            self.segments.by if self.segments else None,
            self.focus.column if self.focus else None,
            *(item for items in self.averages.values() for item in items),
        )
        return [name for name in dict.fromkeys(names) if name is not None]

    def renamed(self, names: Mapping[str, str | None]) -> Self:
        """A copy with these columns under other names. None drops every choice about a column,
        and any average that it is part of."""

        def those(old: Iterable[str]) -> list[str]:
            return [new for name in old if (new := names.get(name, name)) is not None]

        averages = {name: those(items) for name, items in self.averages.items()}
        broken = {name for name, items in self.averages.items() if len(averages[name]) < len(items)}
        names = {**names, **dict.fromkeys(broken)}
        by = those([self.segments.by] if self.segments else [])
        column = those([self.focus.column] if self.focus else [])

        def keyed(entries: Mapping[str, Any]) -> dict[str, Any]:
            return {new: value for name, value in entries.items() for new in those([name])}

        scenarios = {name: keyed(targets) for name, targets in self.scenarios.items()}
        return self.with_(
            focus=self.focus.with_(column=column[0]) if self.focus and column else None,
            scenarios={name: targets for name, targets in scenarios.items() if targets},
            **{field: keyed(getattr(self, field)) for field in _KEYED},
            **{field: names.get(getattr(self, field), getattr(self, field)) for field in _ONE},
            **{field: those(getattr(self, field)) for field in _MANY},
            averages={name: items for name, items in averages.items() if name not in broken},
            themes={theme: kept for theme, items in self.themes.items() if (kept := those(items))},
            segments=self.segments.with_(by=by[0]) if self.segments and by else None,
        )

    def without(self, drivers: Collection[str]) -> Self:
        """A copy in which these are no longer drivers. Their recodes stay."""
        gone = self.renamed(dict.fromkeys(drivers))
        return self.with_(**{field: getattr(gone, field) for field in _OF_DRIVERS})
