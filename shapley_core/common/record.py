"""The base of everything that a saved analysis holds."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from shapley_core.errors import ChoiceError

Part = TypeVar("Part", bound="Record")


class Record(BaseModel):
    """An immutable, validated value that can be written as JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def build(cls, **fields: Any) -> Self:
        """Make a record from a user's input, with a plain refusal where it is not valid."""
        try:
            return cls(**fields)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"])
            raise ChoiceError(f"The setting “{where}” is not valid. {first['msg']}.") from None

    def with_(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.build(**(dict(self) | changes))

    def merged(self, changes: Mapping[str, Any]) -> Self:
        """As `with_`, but a mapping adds to what is there: {"recodes": {"Q1": {"reverse": True}}}
        keeps the other recodes, and the rest of Q1's."""
        return self.build(**_merged(self, changes))

    def part(self, kind: type[Part]) -> Part:
        """The fields that this record has from one of its base classes."""
        return kind.model_construct(**{name: getattr(self, name) for name in kind.model_fields})


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, Record | Mapping) and isinstance(new, Mapping)):
        return new
    fields = dict(old)
    return fields | {key: _merged(fields.get(key), value) for key, value in new.items()}
